#pragma once

#include "fv/operators/transport.hpp"

namespace spindrift {

/// A property as the equations read it: one number, or one for each cell, ghost and boundary face.
struct MaterialValue {
  MaterialValue(double everywhere = 0) : uniform(everywhere) {}

  /// Room for a property's values. It starts at 1, so that padding is safe to divide by.
  static MaterialValue varying(const std::string& label, const Grid& grid, bool hasJumps = false) {
    MaterialValue value;
    value.field = allocate<Block<1>>(label, grid.sizes.values);
    fillFromHost(component(value.field), [](Index /*at*/) { return 1.0; });
    value.jumps = hasJumps;
    return value;
  }

  SPINDRIFT_INLINE bool varies() const { return field.extent(0) > 0; }
  SPINDRIFT_INLINE double operator()(Index at) const { return varies() ? field(at, 0) : uniform; }

  SPINDRIFT_INLINE Real operator()(Rows at) const {
    return varies() ? load(field, at)[0] : Real{} + uniform;
  }

  /// share * this + scale * eddies
  fv::CellDiffusivity plus(double scale, const Block<1>& eddies, double share = 1) const {
    return {share * uniform, scale, eddies, share, field, jumps};
  }

  double uniform;
  Block<1> field;
  bool jumps = false;  ///< From one material to the next.
};

using Viscosity = MaterialValue;

}  // namespace spindrift
