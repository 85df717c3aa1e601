// Spindrift with two source terms more: the drag of leaves, and the vapour that they give off.

#include "cli/command_line.hpp"
#include "physics/custom_source.hpp"

using spindrift::SourceCell;
using spindrift::SourceParameters;
using spindrift::SourceTerm;

// -cd a |U| U, where the leaf area by volume, a, falls from the ground to nothing at the top.
struct LeafDrag {
  double atGround, height;

  explicit LeafDrag(const SourceParameters& given)
      : atGround(given.at("cd") * given.at("leaf_area")), height(given.at("height")) {}

  SPINDRIFT_INLINE SourceTerm<3> operator()(const SourceCell<3>& cell) const {
    return {{}, atGround * (1 - cell.centre[1] / height) * spindrift::norm(cell.U)};
  }
};

// The air tends to saturation, the faster the stronger the wind.
struct Transpiration {
  double transfer;

  explicit Transpiration(const SourceParameters& given) : transfer(given.at("transfer")) {}

  SPINDRIFT_INLINE SourceTerm<1> operator()(const SourceCell<1>& cell) const {
    const double rate = transfer * spindrift::norm(cell.U);
    return {{rate}, rate};
  }
};

int main(int argc, char** argv) {
  return spindrift::spindriftMain(
      argc, argv,
      {{"leaf_drag", spindrift::customSource<3, LeafDrag>({"cd", "leaf_area", "height"})},
       {"transpiration", spindrift::customSource<1, Transpiration>({"transfer"})}});
}
