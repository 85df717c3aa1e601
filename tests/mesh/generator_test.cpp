#include "mesh/generate/generator.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "mesh/generate/block_shape.hpp"
#include "mesh/generate/grading.hpp"
#include "mesh/host/ordering.hpp"
#include "mesh_samples/expectations.hpp"

namespace spindrift::test {
namespace {

template <class Spec>
std::string refusal(const Spec& spec) {
  return refusalOf([&] { generateMesh(spec); });
}

bool isUpperTriangular(const HostMesh& mesh) {
  std::vector<std::pair<Index, Index>> faces;
  for (Index face = 0; face < mesh.interiorFaceCount(); ++face) {
    if (mesh.owner[face] >= mesh.neighbour[face]) return false;
    faces.emplace_back(mesh.owner[face], mesh.neighbour[face]);
  }
  return std::is_sorted(faces.begin(), faces.end());
}

// Unit cubes side by side, of 2 x 3 x 4 cells each.
MultiBlockSpec cubes(const Ijk& count) {
  const Lattice lattice{count};
  MultiBlockSpec spec;
  forEachIjk({}, lattice.points(), [&](const Ijk& at) {
    spec.vertices.push_back({1.0 * at[0], 1.0 * at[1], 1.0 * at[2]});
  });
  forEachIjk({}, count, [&](const Ijk& at) {
    HexBlock& block = spec.blocks.emplace_back();
    const auto bottom = lattice.sidePoints(at, 4);
    const auto top = lattice.sidePoints(at, 5);
    block.vertices = {bottom[0], bottom[3], bottom[2], bottom[1], top[0], top[1], top[2], top[3]};
    block.cells = {2, 3, 4};
    block.where = {"case.yaml", 10 + lattice.cell(at)};
  });
  return spec;
}

// The same cells, described from the next corner around the third axis or with the axes cycled.
HexBlock turned(const HexBlock& block, bool cycleAxes) {
  const auto [a, b, c, d, e, f, g, h] = block.vertices;
  const auto [nx, ny, nz] = block.cells;
  auto [x, y, z] = block.grading;
  if (cycleAxes) return {{a, d, h, e, b, c, g, f}, {ny, nz, nx}, {y, z, x}};
  for (GradingSection& section : x) section.ratio = 1 / section.ratio;
  return {{b, c, d, a, f, g, h, e}, {ny, nx, nz}, {y, x, z}};
}

// A cylinder of radius 1 and height 1: a square core in a ring of four blocks.
MultiBlockSpec oGrid(Index around) {
  MultiBlockSpec spec;
  const auto at = [](double radius, double quarters, double z) {
    return Vec3{radius * std::cos(quarters * M_PI / 2), radius * std::sin(quarters * M_PI / 2), z};
  };
  for (int vertex = 0; vertex < 16; ++vertex) {
    spec.vertices.push_back(at(vertex % 8 < 4 ? 0.5 : 1, vertex % 4, vertex < 8 ? 0 : 1));
  }
  spec.blocks = {{{0, 1, 2, 3, 8, 9, 10, 11}, {around, around, 2}, {}, "core"}};
  spec.patches = {{"wall", {}}};
  for (Index a = 0; a < 4; ++a) {
    const Index b = (a + 1) % 4;
    spec.blocks.push_back({{a, a + 4, b + 4, b, a + 8, a + 12, b + 12, b + 8},
                           {5, around, 2},
                           {Grading{{1, 1, 0.5}}},
                           "ring"});
    spec.edges.push_back({a + 4, b + 4, EdgeShape::Arc, {at(1, a + 0.3, 0)}});
    spec.edges.push_back({b + 12, a + 12, EdgeShape::Arc, {at(1, a + 0.5, 1)}});
    spec.patches[0].faces.push_back({a + 4, b + 12, b + 4, a + 12});
  }
  return spec;
}

}  // namespace

TEST_CASE("A grading gives each section its share of length and cells, in geometric steps") {
  const std::vector<double> places = divideEdge(6, {{7, 1, 4}, {13, 1, 1.0 / 9}}, {});
  const std::vector<double> expected = {0, 1, 3, 7, 16, 19, 20};
  REQUIRE(places.size() == expected.size());
  for (std::size_t i = 0; i < places.size(); ++i) CHECK(20 * places[i] == Approx(expected[i]));

  // Shares of 3.3, 4.4 and 3.3 round to 10 cells, so the largest section takes the eleventh.
  const std::vector<double> rounded = divideEdge(11, {{1, 3, 1}, {2, 4, 1}, {1, 3, 1}}, {});
  CHECK(rounded[3] == Approx(0.25));
  CHECK(rounded[8] == Approx(0.75));
  CHECK(divideEdge(4, {{1, 1, 1 + 1e-15}}, {})[1] == Approx(0.25).epsilon(1e-14));
}

TEST_CASE("A box numbers its cells with x fastest, and names its patches") {
  BoxSpec box{{-1, 0, 2}, {1, 3, 6}, {2, 3, 4}};
  box.periodic = {true, false, false};
  box.patches = {{"walls", {2, 3}}, {"in", {0}}};
  const HostMesh mesh = generateMesh(box);
  REQUIRE(faultsOf(mesh).empty());
  CHECK(isUpperTriangular(mesh));
  CHECK(norm(computeGeometry(mesh).cellCentres[1 + 2 * (2 + 3 * 1)] - Vec3{0.5, 2.5, 3.5}) < 1e-14);

  std::string patches;
  for (const Patch& patch : mesh.patches) {
    patches += fmt::format("{} {} {} {}; ", patch.name, patch.size, patch.type, patch.partner);
  }
  CHECK(patches ==
        "walls 16 patch ; in 12 cyclic xmax; xmax 12 cyclic in; zmin 6 patch ; zmax 6 patch ; ");
}

TEST_CASE("A box that makes no mesh is refused") {
  const auto refused = [](auto change, const std::string& cause) {
    BoxSpec box;
    box.cells = {4, 4, 4};
    change(box);
    checkMentions(refusal(box), {cause});
  };
  refused([](BoxSpec& box) { box.cells[1] = 0; }, "at least 1 cell");
  refused([](BoxSpec& box) { box.cells = {600, 600, 600}; }, "216000000 cells");
  refused([](BoxSpec& box) { box.cells.fill(2147483647); }, "too many");
  refused([](BoxSpec& box) { box.max[2] = 0; }, "z runs from 0 to 0");
  refused([](BoxSpec& box) { box.min[0] = NAN; }, "finite");
  refused([](BoxSpec& box) { box.grading[0] = {{1, 1, -2}}; }, "positive, not -2");
  refused([](BoxSpec& box) { box.grading[0] = {{1, 1, 1e-300}}; }, "so steep");
  refused([](BoxSpec& box) { box.grading[0] = {{1, 1, 1}, {1, 99, 1}}; }, "without a cell");
  refused([](BoxSpec& box) { box.patches = {{"a", {1}}, {"b", {1}}}; }, "xmax is listed twice");
  refused([](BoxSpec& box) { box.patches = {{"xmin", {1}}}; }, "two patches are named 'xmin'");
  refused([](BoxSpec& box) { box.patches = {{"a", {}}}; }, "at least one side");
  refused(
      [](BoxSpec& box) {
        box.periodic[0] = true;
        box.patches = {{"a", {0, 1}}};
      },
      "xmin is periodic");
}

TEST_CASE("A box of 400 cubed is within the limits") {
  CHECK_NOTHROW(LatticeSizes().add({400, 400, 400}, {}));
}

TEST_CASE("Graded blocks merge into the same mesh however each one is turned") {
  MultiBlockSpec spec = cubes({2, 2, 2});
  for (HexBlock& block : spec.blocks) block.grading = {{{{1, 1, 2}}, {{1, 1, 0.3}}, {{1, 1, 5}}}};
  const std::vector<Vec3> expected = computeGeometry(generateMesh(spec)).cellCentres;
  std::mt19937 random(1);
  for (int trial = 0; trial < 50; ++trial) {
    for (HexBlock& block : spec.blocks) {
      for (int turn = 0; turn < 5; ++turn) block = turned(block, random() % 2 == 0);
    }
    const HostMesh mesh = generateMesh(spec);
    REQUIRE(faultsOf(mesh).empty());
    CHECK(isUpperTriangular(mesh));
    CHECK(mesh.points.size() == 5 * 7 * 9);
    CHECK(mesh.boundaryFaceCount() == 2 * (4 * 6 + 6 * 8 + 8 * 4));
    const std::vector<Vec3> centres = computeGeometry(mesh).cellCentres;
    CHECK(std::is_permutation(centres.begin(), centres.end(), expected.begin(), expected.end(),
                              [](const Vec3& a, const Vec3& b) { return norm(a - b) < 1e-13; }));
  }
}

TEST_CASE("Blocks that touch without sharing vertices stay apart") {
  MultiBlockSpec spec = cubes({2, 1, 1});
  for (const int corner : {0, 3, 4, 7}) {
    Index& vertex = spec.blocks[1].vertices[corner];
    spec.vertices.push_back(spec.vertices[vertex]);
    vertex = static_cast<Index>(spec.vertices.size()) - 1;
  }
  const HostMesh mesh = generateMesh(spec);
  CHECK(labelRegions(mesh, computeGeometry(mesh)).back() == 1);
}

TEST_CASE("An O-grid fills the regular polygon in its circle, and keeps its block order") {
  const HostMesh mesh = generateMesh(oGrid(8));
  REQUIRE(faultsOf(mesh).empty());
  CHECK(isUpperTriangular(mesh));
  CHECK(measureQuality(mesh, computeGeometry(mesh)).totalVolume ==
        Approx(16 * std::sin(M_PI / 16)).epsilon(1e-13));
  REQUIRE(mesh.patches.size() == 2);
  CHECK(mesh.patches[0].size == 32 * 2);
  CHECK(mesh.patches[1].name == "defaultFaces");
  REQUIRE(mesh.cellZones.size() == 2);
  CHECK(mesh.cellZones[1].members.front() == 8 * 8 * 2);
  CHECK(mesh.cellZones[1].members.size() == 4 * 5 * 8 * 2);
  const std::vector<Index> order = localityOrder(mesh);
  CHECK(std::is_sorted(order.begin(), order.end()));
}

TEST_CASE("Curves follow their definitions") {
  const Curve arc({0, 1, EdgeShape::Arc, {{-1, 0, 0}}}, {1, 0, 0}, {0, -1, 0});
  CHECK(norm(arc.at(1.0 / 3) - Vec3{0, 1, 0}) < 1e-14);

  const Curve line({0, 1, EdgeShape::PolyLine, {{1, 0, 0}}}, {0, 0, 0}, {1, 3, 0});
  CHECK(norm(line.at(0.5) - Vec3{1, 1, 0}) < 1e-14);

  // Halfway along a segment, Catmull-Rom weights four points by (-1, 9, 9, -1) / 16.
  const Curve spline({0, 1, EdgeShape::Spline, {{0, 1, 0}, {1, 1, 0}}}, {0, 0, 0}, {1, 0, 0});
  CHECK(norm(spline.at(1.0 / 3) - Vec3{0, 1, 0}) < 1e-14);
  CHECK(norm(spline.at(0.5) - Vec3{0.5, 1.125, 0}) < 1e-14);
  CHECK(norm(spline.at(1.0 / 6) - Vec3{-0.0625, 0.5625, 0}) < 1e-14);
}

TEST_CASE("A curved edge's departure from its chord fades linearly across the block") {
  MultiBlockSpec spec = cubes({1, 1, 1});
  spec.edges = {{0, 1, EdgeShape::PolyLine, {{0.5, -0.6, 0}}}};
  const Vec3 point = generateMesh(spec).points[Lattice{{2, 3, 4}}.point({1, 1, 1})];
  CHECK(norm(point - Vec3{0.5, 1.0 / 3 - 0.6 * (2.0 / 3) * 0.75, 0.25}) < 1e-14);
}

TEST_CASE("Blocks that do not fit together are refused") {
  using Spec = MultiBlockSpec;
  const auto refused = [](auto change, std::initializer_list<std::string> parts) {
    Spec spec = cubes({2, 1, 1});
    change(spec);
    checkMentions(refusal(spec), parts);
  };
  refused([](Spec& spec) { spec.blocks.clear(); }, {"at least one block"});
  refused([](Spec& spec) { spec.blocks[1].vertices[2] = 12; }, {"case.yaml:11", "no vertex 12"});
  refused([](Spec& spec) { spec.blocks[0].vertices[2] = 0; }, {"vertex 0 twice"});
  refused(
      [](Spec& spec) {
        spec.blocks = {{{6, 7, 10, 9, 0, 1, 4, 3}}};
      },
      {"inside out", "try [0, 1, 4, 3, 6, 7, 10, 9]"});
  refused([](Spec& spec) { spec.blocks[1].cells[1] = 5; }, {"case.yaml:11", "into 3 and 5 cells"});
  refused([](Spec& spec) { spec.blocks[1].grading[2] = {{1, 1, 2}}; }, {"grade it differently"});
  refused([](Spec& spec) { spec.blocks[1] = spec.blocks[0]; }, {"block 1 overlaps block 0"});
  refused([](Spec& spec) { spec.patches = {{"a", {{0, 1, 2, 3}}}}; }, {"no face of a block"});
  refused([](Spec& spec) { spec.patches = {{"a", {{1, 4, 7, 10}}}}; }, {"between blocks 0 and 1"});
  refused(
      [](Spec& spec) {
        spec.patches = {{"a", {{0, 1, 4, 3}}}, {"b", {{3, 4, 1, 0}}}};
      },
      {"listed twice, in patches 'a' and 'b'"});
  refused(
      [](Spec& spec) {
        spec.edges = {{0, 4}};
      },
      {"no block has an edge between vertices 0 and 4"});
  refused([](Spec& spec) { spec.edges = {{0, 1}}; }, {"exactly one point, not 0"});
  refused([](Spec& spec) { spec.edges = {{0, 1, EdgeShape::Arc, {{0.5, 0, 0}}}}; }, {"in line"});
  refused([](Spec& spec) { spec.edges = {{0, 1, EdgeShape::Spline, {{0, 0, 0}}}}; }, {"distinct"});
  refused(
      [](Spec& spec) {
        spec.edges = {{0, 1, EdgeShape::Spline}, {1, 0, EdgeShape::Spline}};
      },
      {"curved twice"});
}

}  // namespace spindrift::test
