#include "config/initial_pressure.hpp"

namespace spindrift::config {

double meanFixedPressure(const Case& loaded) {
  double mean = 0;
  double totalArea = 0;
  for (std::size_t i = 0; i < loaded.mesh.patches.size(); ++i) {
    const Patch& patch = loaded.mesh.patches[i];
    const Condition& p = loaded.conditions.p[i];
    if (p.type != ConditionType::FixedValue) continue;
    for (Index face = patch.start; face < patch.start + patch.size; ++face) {
      const Vec3& centre = loaded.geometry.faceCentres[face];
      const double value = p.value.empty() ? 0 : p.value[0](centre, loaded.time.start);
      const double area = norm(loaded.geometry.faceAreas[face]);
      // A running mean, so that a uniform pressure comes out exactly.
      totalArea += area;
      mean += (value - mean) * (area / totalArea);
    }
  }
  return mean;
}

}  // namespace spindrift::config
