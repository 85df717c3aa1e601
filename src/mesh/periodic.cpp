#include "mesh/periodic.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace spindrift {
namespace {

constexpr double positionTolerance = 1e-3;  // Of a face's radius.
constexpr double areaTolerance = 1e-2;

// A unit vector along no row of any likely mesh, so that few faces share a projection on it.
constexpr Vec3 sweepDirection = {0.4082482905, 0.5641895835, 0.7176513409};

const Patch& partnerOf(const HostMesh& mesh, const Patch& patch, const Location& source) {
  const auto partner =
      std::find_if(mesh.patches.begin(), mesh.patches.end(),
                   [&](const Patch& other) { return other.name == patch.partner; });
  if (partner == mesh.patches.end() || &*partner == &patch) {
    std::vector<std::string> others;
    for (const Patch& other : mesh.patches) {
      if (&other != &patch) others.push_back(other.name);
    }
    Problem problem{source, fmt::format("periodic patch '{}' needs another patch as its partner, "
                                        "not '{}'",
                                        patch.name, patch.partner)};
    throw InputError({problem.choices(patch.partner, "patches", others)});
  }
  if (partner->role() != PatchRole::Periodic || partner->partner != patch.name) {
    throw InputError(source,
                     fmt::format("periodic patch '{}' has the partner '{}', but not the reverse",
                                 patch.name, partner->name),
                     {"make both periodic, each with the other as its partner"});
  }
  if (partner->size != patch.size) {
    throw InputError(source,
                     fmt::format("periodic patches '{}' and '{}' have {} and {} faces", patch.name,
                                 partner->name, patch.size, partner->size),
                     {"both sides need the same surface mesh"});
  }
  return *partner;
}

// The shift between the mean face centres, summed as departures from one shift to keep its digits.
Vec3 meanTranslation(const std::vector<Vec3>& centres, const Patch& from, const Patch& to) {
  const Vec3 first = centres[to.start] - centres[from.start];
  Vec3 sum = {};
  for (Index i = 1; i < from.size; ++i) {
    sum += centres[to.start + i] - centres[from.start + i] - first;
  }
  return first + sum / from.size;
}

double faceRadius(const HostMesh& mesh, const Vec3& centre, Index face) {
  double radius = 0;
  for (const Index point : mesh.pointsOf(face)) {
    radius = std::max(radius, norm(mesh.points[point] - centre));
  }
  return radius;
}

// Finds a patch's faces by position, through their sorted projections on one direction.
class FaceFinder {
 public:
  FaceFinder(const std::vector<Vec3>& centres, const Patch& patch) : centres_(centres) {
    sorted_.reserve(patch.size);
    for (Index face = patch.start; face < patch.start + patch.size; ++face) {
      sorted_.emplace_back(dot(centres[face], sweepDirection), face);
    }
    std::sort(sorted_.begin(), sorted_.end());
  }

  // The face nearest to `target`, or -1 if none is within `reach`.
  Index nearest(const Vec3& target, double reach) const {
    const double along = dot(target, sweepDirection);
    Index found = -1;
    for (auto entry = std::lower_bound(sorted_.begin(), sorted_.end(), Entry{along - reach, 0});
         entry != sorted_.end() && entry->first <= along + reach; ++entry) {
      const double distance = norm(centres_[entry->second] - target);
      if (distance > reach) continue;
      reach = distance;
      found = entry->second;
    }
    return found;
  }

 private:
  using Entry = std::pair<double, Index>;

  const std::vector<Vec3>& centres_;
  std::vector<Entry> sorted_;
};

void pairPatches(const HostMesh& mesh, const MeshGeometry& geometry, const Patch& patch,
                 const Patch& partner, const Location& source, std::vector<PeriodicPair>& pairs) {
  const Vec3 translation = meanTranslation(geometry.faceCentres, patch, partner);
  const FaceFinder finder(geometry.faceCentres, partner);
  std::vector<bool> taken(partner.size);
  for (Index face = patch.start; face < patch.start + patch.size; ++face) {
    const Vec3& centre = geometry.faceCentres[face];
    const Vec3& S = geometry.faceAreas[face];
    const Index match =
        finder.nearest(centre + translation, positionTolerance * faceRadius(mesh, centre, face));
    if (match < 0 || taken[match - partner.start] ||
        norm(S + geometry.faceAreas[match]) > areaTolerance * norm(S)) {
      throw InputError(
          source,
          fmt::format("periodic patches '{}' and '{}' are not translations of each other",
                      patch.name, partner.name),
          {fmt::format("face {} at {} has no opposite face of its size at {}", face,
                       describe(centre), describe(centre + translation)),
           "both sides need the same surface mesh; rotational periodicity is not supported"});
    }
    taken[match - partner.start] = true;
    pairs.push_back({face, match, translation});
  }
}

}  // namespace

std::vector<PeriodicPair> pairPeriodicFaces(const HostMesh& mesh, const MeshGeometry& geometry,
                                            const Location& source) {
  std::vector<PeriodicPair> pairs;
  for (const Patch& patch : mesh.patches) {
    if (patch.role() != PatchRole::Periodic) continue;
    const Patch& partner = partnerOf(mesh, patch, source);
    if (patch.size > 0 && patch.start < partner.start) {
      pairPatches(mesh, geometry, patch, partner, source, pairs);
    }
  }
  return pairs;
}

}  // namespace spindrift
