#include "linalg/separable/tensor_layout.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace spindrift {
namespace {

using Frame = std::array<Vec3, 3>;

// Mesh files round their points, which tilts the lines between thin cells.
constexpr double mostTilt = 0.02;

// Whether, at a sample of the rows, the lines to the neighbours meet at right angles. This spares
// most other meshes the listing of all their couplings.
bool looksLikeBox(const Pattern& pattern, const std::vector<Vec3>& centres) {
  const UsedSlots slots = pattern.usedSlots();
  const std::vector<Index> columns = pattern.columns().unpacked();
  for (Index row = 0; row < pattern.rows(); row += pattern.rows() / 1000 + 1) {
    std::vector<Vec3> lines;
    visitSlotsOfRow(slots.starts, row, [&](Index slot) {
      if (slots.used[slot] && columns[slot] < pattern.rows())
        lines.push_back(centres[columns[slot]] - centres[row]);
    });
    for (const Vec3& line : lines) {
      const double across = std::min(std::abs(dot(line, lines[0])), norm(cross(line, lines[0])));
      if (across > 2.1 * mostTilt * norm(line) * norm(lines[0])) return false;
    }
  }
  return true;
}

// From the lines that leave the first row that has any, completed by the coordinate axes.
Frame findFrame(const HostGraph& graph, const std::vector<Vec3>& centres,
                const Communicator& ranks) {
  std::vector<Vec3> lines;
  for (Index row = 0; row < graph.rows() && lines.empty(); ++row) {
    for (Index entry = graph.offsets[row]; entry < graph.offsets[row + 1]; ++entry) {
      if (graph.columns[entry] != row)
        lines.push_back(centres[graph.columns[entry]] - centres[row]);
    }
  }
  lines = ranks.join(lines);
  lines.insert(lines.end(), {Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}});
  Frame frame{};
  int found = 0;
  for (Vec3 line : lines) {
    const double length = norm(line);
    for (int i = 0; i < found; ++i) line -= dot(line, frame[i]) * frame[i];
    if (found < 3 && norm(line) > 0.5 * length) frame[found++] = line / norm(line);
  }
  // A box along the coordinates keeps their order, and exactly their directions.
  Frame aligned{};
  for (const Vec3& axis : frame) {
    for (int c = 0; c < 3; ++c) {
      if (std::abs(axis[c]) > 1 - 1e-8) aligned[c][c] = 1;
    }
  }
  return aligned[0][0] + aligned[1][1] + aligned[2][2] == 3 ? aligned : frame;
}

// The least distance between coupled rows along each axis, unless some are along none.
std::optional<Vec3> findSpacing(const HostGraph& graph, const std::vector<Vec3>& centres,
                                const Frame& frame, const Communicator& ranks) {
  Vec3 spacing{HUGE_VAL, HUGE_VAL, HUGE_VAL};
  bool tilted = false;
  for (Index row = 0; row < graph.rows() && !tilted; ++row) {
    for (Index entry = graph.offsets[row]; entry < graph.offsets[row + 1]; ++entry) {
      if (graph.columns[entry] == row) continue;
      const Vec3 line = centres[graph.columns[entry]] - centres[row];
      const double least = (1 - 0.5 * mostTilt * mostTilt) * norm(line);
      int axis = 0;
      while (axis < 3 && !(std::abs(dot(line, frame[axis])) > least)) ++axis;
      tilted = tilted || axis == 3;
      if (axis < 3) spacing[axis] = std::min(spacing[axis], least);
    }
  }
  ranks.combine(spacing.components, 3, mpi::Combine::Smallest);
  return ranks.any(tilted) ? std::nullopt : std::optional(spacing);
}

// One coordinate from each cluster, rising. It gives up past the longest edge.
template <class CoordinateOf>
std::vector<double> clusters(std::size_t count, double width, const CoordinateOf& coordinateOf) {
  std::set<double> found;
  for (std::size_t i = 0; i < count && found.size() <= TensorLayout::longestEdge; ++i) {
    const double coordinate = coordinateOf(i);
    const auto near = found.lower_bound(coordinate - width);
    if (near == found.end() || *near > coordinate + width) found.insert(coordinate);
  }
  return {found.begin(), found.end()};
}

bool placeAlong(int axis, const Vec3& direction, double spacing, const std::vector<Vec3>& centres,
                const Communicator& ranks, TensorLayout& layout) {
  const auto coordinate = [&](std::size_t i) { return dot(centres[i], direction); };
  const double width = 0.2 * spacing;
  const std::vector<double> all = ranks.join(clusters(centres.size(), width, coordinate));
  const std::vector<double> planes =
      clusters(all.size(), width, [&](std::size_t i) { return all[i]; });
  layout.size[axis] = static_cast<Index>(planes.size());
  for (std::size_t i = 0; i < centres.size(); ++i) {
    const auto plane =
        std::lower_bound(planes.begin(), planes.end() - 1, coordinate(i) - 2 * width);
    layout.places[i][axis] = static_cast<std::uint16_t>(plane - planes.begin());
  }
  return layout.size[axis] <= TensorLayout::longestEdge;
}

// Also finds which axes are periodic.
bool isCoupledAsBox(const HostGraph& graph, const Communicator& ranks, TensorLayout& layout) {
  bool sound = true;
  for (Index row = 0; row < graph.rows(); ++row) {
    for (Index entry = graph.offsets[row]; entry < graph.offsets[row + 1]; ++entry) {
      const auto [axis, face] = layout.between(row, graph.columns[entry]);
      sound = sound && axis < 3;
      if (axis >= 0 && axis < 3 && face == layout.size[axis] - 1) layout.periodic[axis] = true;
    }
  }
  for (bool& periodic : layout.periodic) periodic = ranks.any(periodic);
  return !ranks.any(!sound);
}

void orderAxes(TensorLayout& layout) {
  const auto merit = [&](int axis) {
    return std::pair(layout.size[axis] > 1 && !layout.periodic[axis], layout.size[axis]);
  };
  const auto exchange = [&](int a, int b) {
    std::swap(layout.size[a], layout.size[b]);
    std::swap(layout.periodic[a], layout.periodic[b]);
    for (TensorLayout::Place& place : layout.places) std::swap(place[a], place[b]);
  };
  if (merit(0) > merit(1) && merit(0) > merit(2)) exchange(0, 1);
  if (merit(1) > merit(2)) exchange(1, 2);
  // The first axis is padded to whole tiles, so it should not be a short one.
  if (4 * layout.size[0] <= layout.size[1]) exchange(0, 1);
}

}  // namespace

TensorLayout::Link TensorLayout::between(Index row, Index column) const {
  Link link{-1, 0};
  for (int axis = 0; axis < 3; ++axis) {
    const auto [low, high] = std::minmax(places[row][axis], places[column][axis]);
    if (low == high) continue;
    const bool next = high == low + 1;
    if (link.axis >= 0 || !(next || high - low == size[axis] - 1)) return {3, 0};
    link = {axis, next ? low : high};
  }
  return link;
}

std::optional<TensorLayout> findTensorLayout(const Pattern& pattern,
                                             const std::vector<Vec3>& ownCentres) {
  const Communicator& ranks = pattern.communicator();
  if (ranks.any(static_cast<Index>(ownCentres.size()) != pattern.rows() ||
                !looksLikeBox(pattern, ownCentres)))
    return std::nullopt;
  const HostGraph graph = pattern.hostEntries().graph;
  const std::vector<Vec3> ghosts = pattern.halo().plan().exchange(ownCentres);
  std::vector<Vec3> centres;
  reserveLarge(centres, ownCentres.size() + ghosts.size());
  centres.insert(centres.end(), ownCentres.begin(), ownCentres.end());
  centres.insert(centres.end(), ghosts.begin(), ghosts.end());

  const Frame frame = findFrame(graph, centres, ranks);
  const std::optional<Vec3> spacing = findSpacing(graph, centres, frame, ranks);
  if (!spacing) return std::nullopt;
  TensorLayout layout{{}, {}, std::vector<TensorLayout::Place>(centres.size())};
  GlobalIndex crossings = 1;
  for (int axis = 0; axis < 3; ++axis) {
    if (!placeAlong(axis, frame[axis], (*spacing)[axis], centres, ranks, layout))
      return std::nullopt;
    crossings *= layout.size[axis];
  }
  if (crossings != pattern.globalRows() || !isCoupledAsBox(graph, ranks, layout))
    return std::nullopt;
  orderAxes(layout);
  return layout;
}

}  // namespace spindrift
