#include "config/initial_pressure.hpp"

namespace spindrift::config {
namespace {

// A running mean, so that a uniform pressure comes out exactly.
struct AreaMean {
  double mean = 0;
  double area = 0;

  void add(double value, double moreArea) {
    area += moreArea;
    if (area > 0) mean += (value - mean) * (moreArea / area);
  }
};

}  // namespace

double meanFixedPressure(const Case& loaded) {
  AreaMean own;
  for (std::size_t i = 0; i < loaded.mesh.patches.size(); ++i) {
    const Patch& patch = loaded.mesh.patches[i];
    const Condition& p = loaded.conditions.p[i];
    if (p.type != ConditionType::FixedValue) continue;
    for (Index face = patch.start; face < patch.start + patch.size; ++face) {
      const Vec3& centre = loaded.geometry.faceCentres[face];
      own.add(p.value.empty() ? 0 : p.value[0](centre, loaded.time.start),
              norm(loaded.geometry.faceAreas[face]));
    }
  }
  AreaMean all;
  for (const AreaMean& part : loaded.mesh.ranks.gather(own)) all.add(part.mean, part.area);
  return all.mean;
}

}  // namespace spindrift::config
