#include "post/wall_resolution.hpp"

#include <algorithm>
#include <cmath>

#include "post/stored_results.hpp"

namespace spindrift {

// y+ = y u_tau / nu, with u_tau^2 = (nu + nut) |dU/dn|, as the field yPlus has it.
std::vector<WallResolution> measureWalls(const std::filesystem::path& results,
                                         std::optional<double> time, double nu) {
  const std::vector<std::string> stored = listState(results, time).fields;
  const bool hasNu = std::binary_search(stored.begin(), stored.end(), "nu");
  const bool hasNut = std::binary_search(stored.begin(), stored.end(), "nut");
  if (!hasNu && nu <= 0) return {};
  std::vector<std::string> names = {"U"};
  if (hasNu) names.emplace_back("nu");
  if (hasNut) names.emplace_back("nut");
  const auto [mesh, geometry, field] = readSolutions(results, names, time);
  const std::size_t width = field.components;

  std::vector<WallResolution> walls;
  for (const Patch& patch : mesh.patches) {
    if (patch.type != "wall" || patch.size == 0) continue;
    WallResolution wall{patch.name, HUGE_VAL, 0, 0};
    double wholeArea = 0;
    for (Index face = patch.start; face < patch.start + patch.size; ++face) {
      const Index cell = mesh.owner[face];
      const double* inside = &field.cells[cell * width];
      const double* onWall = &field.boundary[(face - mesh.neighbour.size()) * width];
      const double area = norm(geometry.faceAreas[face]);
      const double y =
          dot(geometry.faceCentres[face] - geometry.cellCentres[cell], geometry.faceAreas[face]) /
          area;
      const double jump =
          norm(Vec3{onWall[0] - inside[0], onWall[1] - inside[1], onWall[2] - inside[2]});
      const double own = hasNu ? onWall[3] : nu, eddies = hasNut ? onWall[width - 1] : 0;
      const double yPlus = std::sqrt((own + eddies) * jump * y) / own;
      wall.least = std::min(wall.least, yPlus);
      wall.most = std::max(wall.most, yPlus);
      wall.mean += area * yPlus;
      wholeArea += area;
    }
    wall.mean /= wholeArea;
    walls.push_back(wall);
  }
  return walls;
}

}  // namespace spindrift
