#include "base/core/threads.hpp"

#include <stdexcept>

#include "mesh/host/cell_shapes.hpp"
#include "mesh/host/ordering.hpp"
#include "mesh/search/wall_distance.hpp"
#include "mesh_samples/samples.hpp"
#include "support/catch.hpp"

namespace spindrift::test {
namespace {

template <class Work>
auto onThreads(int count, const Work& work) {
  struct Restore {
    ~Restore() { setSetUpThreads(1); }
  } const restore;
  setSetUpThreads(count);
  return work();
}

TEST_CASE("Loops on lent threads may nest and throw") {
  lendThreads([](const std::function<void()>& work) {
    auto other = std::async(std::launch::async, work);
    work();
  });
  const auto countTo = [](Index count) { return sumOver<Index>(count, [](Index) { return 1; }); };
  const auto counts = onThreads(2, [&] {
    CHECK_THROWS_AS(forEachIndex(100'000,
                                 [](Index i) {
                                   if (i == 70'000) throw std::out_of_range("late");
                                 }),
                    std::out_of_range);
    return byStretch(
        5, [&](Index, Index) { return countTo(10'000); }, 1);
  });
  lendThreads(nullptr);
  CHECK(counts == std::vector<Index>(5, 10'000));
}

TEST_CASE("Loops on threads meet every index once, in order where they say so") {
  const int threads = GENERATE(1, 3, 7);
  const Index count = GENERATE(0, 1, 4096, 100'003);
  const auto thirds =
      onThreads(threads, [&] { return findAll(count, [](Index i) { return i % 3 == 0; }); });
  CHECK(thirds == tabulate<Index>((count + 2) / 3, [](Index i) { return 3 * i; }));
  CHECK(onThreads(threads, [&] {
          return sumOver<GlobalIndex>(count, [](Index i) { return i; });
        }) == GlobalIndex{count} * (count - 1) / 2);
  std::vector<int> met(count);
  onThreads(threads, [&] {
    forEachShare(count, [&](Share share) {
      for (Index i = 0; i < count; ++i) {
        if (share.has(i)) ++met[i];
      }
    });
  });
  CHECK(met == std::vector<int>(count, 1));
}

TEST_CASE("An error on another thread reaches the caller") {
  const auto fail = [](Index i) {
    if (i % 4096 == 9) throw std::range_error("planted");
  };
  CHECK_THROWS_AS(onThreads(3, [&] { forEachIndex(100'000, fail); }), std::range_error);
}

TEST_CASE("Geometry and wall distance do not depend on the threads") {
  HostMesh mesh = uniformBox({40, 36, 34});
  for (Vec3& x : mesh.points) x += 0.05 * Vec3{std::sin(7 * x[1]), x[0] * x[2], std::cos(5 * x[0])};
  for (Patch& patch : mesh.patches) patch.type = "wall";
  const auto measure = [&] {
    const MeshGeometry geometry = computeGeometry(mesh);
    return std::tuple(geometry.cellVolumes, wallDistance(mesh, geometry),
                      nearWallDistance(mesh, geometry), FacesByCell(mesh).faces);
  };
  const bool same = onThreads(1, measure) == onThreads(3, measure);
  CHECK(same);
}

TEST_CASE("The order of a shuffled mesh does not depend on the threads") {
  const HostMesh mesh = shuffled(uniformBox({44, 42, 40}), 1);
  const auto order = [&] { return localityOrder(mesh); };
  const std::vector<Index> alone = onThreads(1, order);
  CHECK_FALSE(std::is_sorted(alone.begin(), alone.end()));
  CHECK((onThreads(4, order) == alone));
}

}  // namespace
}  // namespace spindrift::test
