#include "case/binding/mesh_defaults.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "case/binding/motion_samples.hpp"
#include "case/binding/patch_conditions.hpp"
#include "case/binding/patch_samples.hpp"
#include "case/sections/solver_sections.hpp"
#include "mesh/host/checks.hpp"

namespace spindrift::config {
namespace {

// A steady run's iterations repeat the correction anyway.
int advisedCorrectors(double angle, bool isSteady) {
  return (angle > 70 ? 1 : 0) + (angle > 35 && !isSteady ? 1 : 0);
}

void settleCorrectors(const Entry& correctors, Case& loaded) {
  FlowSettings& flow = loaded.flow;
  if (!correctors.says("auto") || !isCorrected(flow.schemes.laplacian)) return;
  if (flow.projects() && !flow.frozen) return;
  const double angle = measureQuality(loaded.mesh, loaded.geometry).maxNonOrthogonality;
  flow.nonOrthogonalCorrectors = advisedCorrectors(angle, flow.isSteady());
  if (flow.nonOrthogonalCorrectors == 0) return;
  loaded.notes.push_back(fmt::format(
      "the mesh is up to {:.0f} degrees from orthogonal, so solver.non_orthogonal_correctors is {}",
      angle, flow.nonOrthogonalCorrectors));
}

// Whether a tenth of the cells or more are no hexahedra.
bool isUnstructured(const HostMesh& mesh) {
  std::vector<int> faces(mesh.cellCount());
  for (const auto* cells : {&mesh.owner, &mesh.neighbour}) {
    for (const Index cell : *cells) ++faces[cell];
  }
  const GlobalIndex hexahedra = std::count(faces.begin(), faces.end(), 6);
  return 10 * mesh.ranks.sum(hexahedra) <= 9 * mesh.wholeSizes().cells;
}

// Central differences conserve energy only on orthogonal cells. On sheared ones, viscosity has to
// damp what they add, which it does not beyond a cell Reynolds number |U| h / nu of about 100.
bool isShearedAndUndamped(const Case& loaded) {
  const HostMesh& mesh = loaded.mesh;
  if (!loaded.flow.isAccurate() || !loaded.flow.turbulence.isLaminar() || loaded.flow.nu == 0)
    return false;
  // |U| h, with h twice the distance from the face to its cell's centre.
  double fastest = fastestMotion(loaded).timesCellSize;
  for (const std::size_t i : physicalPatches(mesh)) {
    for (Index face = mesh.patches[i].start; face < mesh.patches[i].start + mesh.patches[i].size;
         ++face) {
      const double h = 2 * norm(loaded.geometry.faceCentres[face] -
                                loaded.geometry.cellCentres[mesh.owner[face]]);
      for (const double time : {loaded.time.start, loaded.time.end}) {
        const Vec3 U = givenVelocity(loaded.conditions.U[i], loaded.geometry, face, time);
        fastest = std::max(fastest, norm(U) * h);
      }
    }
  }
  return mesh.ranks.largest(fastest) > 100 * loaded.flow.nu &&
         measureQuality(mesh, loaded.geometry).meanNonOrthogonality > 10;
}

// A smaller mesh lies in the cache, or waits for its launches. A layered fluid stays at rest only
// while its forces cancel to the last digits.
void settlePrecision(const Entry& precision, Case& loaded) {
  constexpr GlobalIndex leastCells = 100000;
  FlowSettings& flow = loaded.flow;
  if (!precision.says("auto") || flow.acceleration == Acceleration::None || flow.buoyancy ||
      loaded.mesh.wholeSizes().cells < leastCells)
    return;
  flow.precision = Precision::Mixed;
  loaded.notes.emplace_back("the mesh is large, so solver.precision is mixed");
}

bool hasTurningWalls(const Case& loaded) {
  const auto any = [](const auto& all, const auto& holds) {
    return std::any_of(all.begin(), all.end(), holds);
  };
  const auto isFrame = [](const SourceSettings& source) {
    return source.kind.as<RotatingFrame>() != nullptr;
  };
  const auto turns = [](const MotionSettings& motion) {
    const std::optional<RigidLaw>& law = motion.law;
    return (law && (law->omega != 0 || law->angle || !law->angles.empty())) ||
           (motion.body && !motion.body->axes.empty());
  };
  const auto variesAlongWall = [&](const Condition& U) {
    return U.type == ConditionType::WallVelocity &&
           any(U.value, [](const Expression& part) { return part.dependsOnPosition(); });
  };
  return any(loaded.flow.sources, isFrame) || any(loaded.flow.motions, turns) ||
         any(loaded.conditions.U, variesAlongWall);
}

// With one viscosity, the transposed stress is zero but for its error, and on a wall it is zero
// unless that turns. Where it does, only the term in the equation makes the torques balance.
void settleStress(const Entry& schemes, Case& loaded) {
  bool& isIncluded = loaded.flow.schemes.transposedStress;
  if (schemes["transposed_stress"] || isIncluded || !loaded.flow.isAccurate()) return;
  isIncluded = hasTurningWalls(loaded);
  schemes.read("transposed_stress", isIncluded);
}

// The direct solver needs the matrix of a plain box, and the same one in every step.
void settlePressureSolver(const Entry& preconditioner, Case& loaded) {
  LinearSettings& linear = loaded.flow.linearP;
  if (loaded.joints.interfaces.empty() && loaded.flow.motions.empty()) return;
  if (linear.preconditioning() == Preconditioning::Direct)
    preconditioner.error("direct cannot go with an interface or a moving mesh",
                         {"use auto or amg"});
  if (linear.preconditioning() == Preconditioning::Auto)
    linear.preconditioner = Preconditioning::Amg;
}

}  // namespace

void settleByMesh(const Entry& root, Case& loaded) {
  settlePressureSolver(root["linear"]["p"]["preconditioner"], loaded);
  settlePrecision(root["solver"]["precision"], loaded);
  settleCorrectors(root["solver"]["non_orthogonal_correctors"], loaded);
  settleStress(root["schemes"], loaded);
  fillConvection(root, isUnstructured(loaded.mesh) || isShearedAndUndamped(loaded), loaded.flow);
}

}  // namespace spindrift::config
