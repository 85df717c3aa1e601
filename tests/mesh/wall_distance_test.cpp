#include "mesh/search/wall_distance.hpp"

#include <random>

#include "mesh/search/triangle_tree.hpp"
#include "mesh_samples/samples.hpp"
#include "support/catch.hpp"

namespace spindrift::test {
namespace {

template <class Exact>
void checkDistances(const HostMesh& mesh, const Exact& exact) {
  const MeshGeometry geometry = computeGeometry(mesh);
  const std::vector<double> found = wallDistance(mesh, geometry);
  for (Index cell = 0; cell < mesh.cellCount(); ++cell) {
    REQUIRE(found[cell] == Approx(exact(geometry.cellCentres[cell])).epsilon(1e-12));
  }
}

HostMesh withoutWalls(HostMesh mesh) {
  for (Patch& patch : mesh.patches) patch.type = "patch";
  return mesh;
}

}  // namespace

TEST_CASE("Skewed cells have their true distance to the nearest of two walls") {
  HostMesh mesh = withoutWalls(polyhedralBox({7, 6, 5}, GENERATE(1U, 2U)));
  checkDistances(mesh, [](const Vec3& /*at*/) { return farFromWalls; });
  mesh.patches[0].type = mesh.patches[3].type = "wall";
  checkDistances(mesh, [](const Vec3& at) { return std::min(at[0], 1 - at[1]); });
}

TEST_CASE("The tree finds the nearest triangle of a rough, slanted tube as a search of all does") {
  std::mt19937 random(GENERATE(1U, 2U));
  const double roughness = GENERATE(0.0, 0.05), offset = GENERATE(0.0, 1e4);
  const auto [rings, unit] = GENERATE(std::pair(10, 1.0), std::pair(200, 1e-25));
  const auto jitter = [&] { return std::uniform_real_distribution<>(-1, 1)(random); };
  const auto onTube = [&, unit = unit, step = 10.0 / rings](int around, int ring) {
    const double along = step * ring;
    const double angle = M_PI * around / 12, radius = 1 + roughness * jitter();
    return unit * Vec3{offset + radius * std::cos(angle) + 0.1 * along, radius * std::sin(angle),
                       0.3 * along};
  };
  std::vector<Triangle> triangles(5, {onTube(0, 0), onTube(0, 0), onTube(0, 0)});
  for (int around = 0; around < 24; ++around) {
    for (int along = 0; along < rings; ++along) {
      triangles.push_back(
          {onTube(around, along), onTube(around + 1, along), onTube(around, along + 1)});
    }
  }
  const TriangleTree tree(triangles);
  std::size_t guess = 0;
  for (int trial = 0; trial < 200; ++trial) {
    const Vec3 point = unit * Vec3{offset + 2 * jitter(), 2 * jitter(), 1.5 + 3 * jitter()};
    double nearest = 1e30;
    for (const Triangle& each : triangles) nearest = distanceSquared(each, point, nearest);
    CHECK(tree.distanceSquared(point, 1e30, guess) == Approx(nearest).epsilon(1e-12));
  }
}

TEST_CASE("A wall function's distance is to its own face, or to one that touches it") {
  HostMesh mesh = withoutWalls(uniformBox({2, 16, 1}));
  mesh.patches[0].type = mesh.patches[2].type = "wall";
  const MeshGeometry geometry = computeGeometry(mesh);
  const std::vector<double> found = nearWallDistance(mesh, geometry);
  for (Index face = mesh.patches[0].start; face < mesh.patches[1].start; ++face) {
    const double y = geometry.faceCentres[face][1];
    CHECK(found[face - mesh.interiorFaceCount()] == Approx(y < 1.0 / 16 ? y : 0.25));
  }
}

TEST_CASE("The distance to a wall's edge is taken through a periodic patch if that is shorter") {
  HostMesh mesh = withPeriodic(withoutWalls(uniformBox({8, 8, 1})), 0);
  const Index firstOfFloor = mesh.patches[2].start;
  REQUIRE(computeGeometry(mesh).faceCentres[firstOfFloor][0] == Approx(1.0 / 16));
  mesh.patches.insert(mesh.patches.begin() + 2, {"strip", "wall", {}, {}, firstOfFloor, 1});
  ++mesh.patches[3].start;
  --mesh.patches[3].size;
  checkDistances(mesh, [](const Vec3& at) {
    return std::hypot(std::min(std::max(at[0] - 0.125, 0.0), 1 - at[0]), at[1]);
  });
}

}  // namespace spindrift::test
