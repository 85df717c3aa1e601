#include <fmt/format.h>

#include <cmath>
#include <cstdint>

#include "mesh/host/cell_sides.hpp"
#include "mesh/host/checks.hpp"
#include "mesh/host/links.hpp"
#include "mesh/host/offenders.hpp"
#include "mesh/host/wedge.hpp"

namespace spindrift {
namespace {

constexpr double maxOpenness = 1e-6;     // |sum S| / sum |S| over a cell's faces.
constexpr double minAreaShare = 1e-14;   // |S| / sum |S|.
constexpr double minSpacing = 1e-10;     // Distance across a face, over its cell's thickness.
constexpr double maxEmptyOffset = 0.01;  // Of a 2D cell's front from its back, over its width.
constexpr double maxEmptyTilt = 1e-4;    // Sine of the angle between an empty face and its axis.

class GeometryChecker {
 public:
  GeometryChecker(const HostMesh& mesh, const MeshGeometry& geometry, const Location& source)
      : mesh_(mesh), geometry_(geometry), source_(source) {}

  // Each stage means something only on a mesh that passed those before it.
  std::vector<Problem> run() {
    checkPoints();
    if (problems_.empty()) checkCells();
    if (problems_.empty()) checkFaces();
    if (problems_.empty()) checkEmptyPatches();
    if (problems_.empty()) problems_ = checkWedge(mesh_, geometry_, source_);
    return std::move(problems_);
  }

 private:
  // faultOf(i) is the list that i belongs on, or null.
  template <class FaultOf>
  static void addOffenders(Index count, const FaultOf& faultOf) {
    for (const Index i : findAll(count, faultOf)) faultOf(i)->add(i);
  }

  std::string cellPlace(Index cell) const { return "at " + describe(geometry_.cellCentres[cell]); }

  std::string facePlace(Index face) const {
    return fmt::format("of cell {} at {}", mesh_.globalCellIds[mesh_.owner[face]],
                       describe(geometry_.faceCentres[face]));
  }

  void checkPoints() {
    Offenders offenders(mesh_, "point");
    for (std::size_t point = 0; point < mesh_.points.size(); ++point) {
      const Vec3& x = mesh_.points[point];
      if (!std::isfinite(x[0] + x[1] + x[2])) offenders.add(static_cast<Index>(point));
    }
    offenders.report(problems_, source_, "coordinates that are not finite",
                     [&](Index point) { return "at " + describe(mesh_.points[point]); });
  }

  void checkCells() {
    std::vector<Vec3> gaps = largeVector<Vec3>(mesh_.cellCount());
    surfaces_ = largeVector<double>(mesh_.cellCount());
    visitCellSides(mesh_, [&](Index cell, Index face, double outward) {
      gaps[cell] += outward * geometry_.faceAreas[face];
      surfaces_[cell] += norm(geometry_.faceAreas[face]);
    });

    Offenders open(mesh_, "cell");
    Offenders inverted(mesh_, "cell");
    addOffenders(mesh_.cellCount(), [&](Index cell) -> Offenders* {
      const double volume = geometry_.cellVolumes[cell];
      if (norm(gaps[cell]) > maxOpenness * surfaces_[cell]) return &open;
      return volume > 0 && std::isfinite(volume) ? nullptr : &inverted;
    });
    open.report(
        problems_, source_, "open, with faces that do not enclose a volume",
        [&](Index cell) { return cellPlace(cell); },
        "a face is missing, or its points do not run anticlockwise seen from outside its owner");
    inverted.report(
        problems_, source_, "inverted or flat, without a positive volume",
        [&](Index cell) {
          return fmt::format("{} has volume {:.3g}", cellPlace(cell), geometry_.cellVolumes[cell]);
        },
        "look for points that have crossed, or a mesh that was mirrored");
  }

  void checkFaces() {
    Offenders collapsed(mesh_, "face");
    Offenders coincident(mesh_, "face");
    Offenders throughCentre(mesh_, "face");
    Offenders tangled(mesh_, "face");
    const std::vector<Vec3> behindShared = centresBehindSharedFaces(mesh_, geometry_);
    addOffenders(mesh_.faceCount(), [&](Index face) -> Offenders* {
      const Index owner = mesh_.owner[face];
      const bool interior = face < mesh_.interiorFaceCount();
      const Index shared = face - mesh_.firstSharedFace();
      const Vec3& S = geometry_.faceAreas[face];
      const double area = norm(S);
      if (area <= minAreaShare * surfaces_[owner]) return &collapsed;
      Vec3 beyond = shared >= 0 ? behindShared[shared] : geometry_.faceCentres[face];
      if (interior) beyond = geometry_.cellCentres[mesh_.neighbour[face]];
      const Vec3 d = beyond - geometry_.cellCentres[owner];
      const double least = minSpacing * geometry_.cellVolumes[owner] / surfaces_[owner];
      if (dot(S, d) > least * area) return nullptr;
      if (interior || shared >= 0) return norm(d) <= least ? &coincident : &tangled;
      return dot(S, d) >= -least * area ? &throughCentre : &tangled;
    });
    const auto place = [&](Index face) { return facePlace(face); };
    collapsed.report(problems_, source_, "no area", place,
                     "remove collapsed faces, or move their points apart");
    coincident.report(problems_, source_, "the cell centres on both sides coincide", place,
                      "split the cell that wraps around the other");
    throughCentre.report(problems_, source_, "the boundary passes through a cell's centre", place,
                         "split the concave cell");
    tangled.report(problems_, source_, "tangled cells, with a face that points back at its owner",
                   place, "non-orthogonality must stay below 90 degrees: smooth or refine there");
  }

  // Returns, by cell, a bit for each of the six sides on which it has an empty face.
  std::vector<std::uint8_t> findEmptySides() {
    std::vector<std::uint8_t> sides(mesh_.cellCount());
    for (const Patch& patch : mesh_.patches) {
      if (patch.role() != PatchRole::Empty) continue;
      Offenders tilted(mesh_, "face");
      for (Index face = patch.start; face < patch.start + patch.size; ++face) {
        const Vec3& S = geometry_.faceAreas[face];
        const int axis = nearestAxis(S);
        if (std::hypot(S[(axis + 1) % 3], S[(axis + 2) % 3]) > maxEmptyTilt * norm(S)) {
          tilted.add(face);
        }
        sides[mesh_.owner[face]] |= 1U << (2 * axis + (S[axis] > 0 ? 1 : 0));
      }
      tilted.report(
          problems_, source_, fmt::format("empty patch '{}' is not normal to an axis", patch.name),
          [&](Index face) { return facePlace(face); },
          "a 2D mesh lies between two planes of constant x, y or z; otherwise use symmetry");
    }
    return sides;
  }

  // Those in flat layers across the axis, with another layer or an empty face on either side.
  std::vector<bool> findLayeredCells(int axis) const {
    std::vector<bool> layered(mesh_.cellCount(), true);
    const auto visit = [&](Index face, bool mayEndLayer) {
      const Vec3& S = geometry_.faceAreas[face];
      const double across = std::hypot(S[(axis + 1) % 3], S[(axis + 2) % 3]);
      if (std::abs(S[axis]) <= maxEmptyTilt * norm(S) ||
          (mayEndLayer && across <= maxEmptyTilt * norm(S)))
        return;
      layered[mesh_.owner[face]] = false;
      if (face < mesh_.interiorFaceCount()) layered[mesh_.neighbour[face]] = false;
    };
    for (Index face = 0; face < mesh_.faceCount(); ++face) visit(face, true);
    for (const Patch& patch : mesh_.patches) {
      for (Index face = patch.start; face < patch.start + patch.size; ++face)
        visit(face, patch.role() == PatchRole::Empty);
    }
    return layered;
  }

  void checkEmptyPatches() {
    const std::vector<std::uint8_t> sides = findEmptySides();
    if (!problems_.empty()) return;
    const std::array<bool, 3> solved = solvedDirections(mesh_, geometry_);
    if (!solved[0] && !solved[1] && !solved[2]) {
      problems_.push_back({source_,
                           "empty patches are normal to x, y and z, which leaves nothing to solve",
                           {"only the front and back of a 2D mesh are empty"}});
      return;
    }
    for (int axis = 0; axis < 3; ++axis) {
      if (solved[axis]) continue;
      const unsigned both = 3U << (2 * axis);
      Offenders thick(mesh_, "cell");
      const std::vector<bool> layered = findLayeredCells(axis);
      for (Index cell = 0; cell < mesh_.cellCount(); ++cell) {
        if ((sides[cell] & both) != both && !layered[cell]) thick.add(cell);
      }
      thick.report(
          problems_, source_,
          fmt::format("empty patches are normal to {}, but not on both sides of every cell",
                      "xyz"[axis]),
          [&](Index cell) { return cellPlace(cell); },
          "make the mesh one cell thick with front and back empty, or use symmetry instead");
      if (problems_.empty()) checkExtrusion(axis);
    }
  }

  // Seen along the axis, the sides of a cell whose back lies behind its front have no area.
  void checkExtrusion(int axis) {
    std::vector<double> ofSides(mesh_.cellCount()), ofEnds(mesh_.cellCount());
    for (Index face = 0; face < mesh_.faceCount(); ++face) {
      const Vec3& S = geometry_.faceAreas[face];
      const bool isEnd = std::hypot(S[(axis + 1) % 3], S[(axis + 2) % 3]) <= maxEmptyTilt * norm(S);
      std::vector<double>& sums = isEnd ? ofEnds : ofSides;
      sums[mesh_.owner[face]] += std::abs(S[axis]);
      if (face < mesh_.interiorFaceCount()) sums[mesh_.neighbour[face]] += std::abs(S[axis]);
    }
    Offenders sheared(mesh_, "cell");
    for (Index cell = 0; cell < mesh_.cellCount(); ++cell) {
      if (ofSides[cell] > maxEmptyOffset * ofEnds[cell]) sheared.add(cell);
    }
    sheared.report(
        problems_, source_,
        fmt::format(
            "the front and the back of this 2D mesh differ, so its edges do not lie along {}",
            "xyz"[axis]),
        [&](Index cell) { return cellPlace(cell); },
        "give both the same vertices, edges and gradings; edgeGrading lists a direction's four "
        "edges going round the block");
  }

  const HostMesh& mesh_;
  const MeshGeometry& geometry_;
  const Location& source_;
  std::vector<double> surfaces_;  // By cell: the sum of its faces' areas.
  std::vector<Problem> problems_;
};

}  // namespace

std::vector<Problem> checkGeometry(const HostMesh& mesh, const MeshGeometry& geometry,
                                   const Location& source) {
  return GeometryChecker(mesh, geometry, source).run();
}

}  // namespace spindrift
