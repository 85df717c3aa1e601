#include "mesh/host/slab.hpp"

#include <algorithm>
#include <limits>
#include <unordered_map>
#include <utility>

#include "base/core/errors.hpp"
#include "mesh/host/census.hpp"

namespace spindrift {
namespace {

constexpr GlobalIndex none = -1;

// A face as it travels, within a stream of numbers: these five, then its points.
class FaceRecord {
 public:
  explicit FaceRecord(const GlobalIndex* first = nullptr) : first_(first) {}

  GlobalIndex id() const { return first_[0]; }
  GlobalIndex owner() const { return first_[1]; }
  GlobalIndex neighbour() const { return first_[2]; }
  GlobalIndex sharedWith() const { return first_[3]; }  // A rank, or none.
  const GlobalIndex* begin() const { return first_ + 5; }
  const GlobalIndex* end() const { return begin() + first_[4]; }

 private:
  const GlobalIndex* first_;
};

std::vector<FaceRecord> recordsIn(const Mail<GlobalIndex>& mail) {
  std::size_t numbers = 0;
  for (const std::vector<GlobalIndex>& stream : mail) numbers += stream.size();
  std::vector<FaceRecord> records;
  records.reserve(numbers / 8);  // As many triangles.
  for (const std::vector<GlobalIndex>& stream : mail) {
    for (const GlobalIndex* next = stream.data(); next != stream.data() + stream.size();) {
      next = records.emplace_back(next).end();
    }
  }
  if (numbers - 5 * records.size() > std::numeric_limits<Index>::max()) {
    throw InputError({}, "a rank's share of the mesh has over 2^31 corners of faces",
                     {"use more ranks"});
  }
  return records;
}

std::size_t cornersOf(const std::vector<FaceRecord>& records) {
  std::size_t corners = 0;
  for (const FaceRecord& face : records) corners += face.end() - face.begin();
  return corners;
}

Mail<GlobalIndex> sendFacesToCells(const MeshSlab& slab, const Blocks& cells, const Blocks& faces,
                                   const std::vector<int>& rankOfCell) {
  const std::vector<int> ownerRanks = Directory(cells, slab.owner).fetch(rankOfCell);
  const std::vector<int> neighbourRanks = Directory(cells, slab.neighbour).fetch(rankOfCell);
  auto mail = slab.ranks.emptyMail<GlobalIndex>();
  std::vector<std::size_t> sizes(mail.size());
  for (Index face = 0; face < slab.faceCount(); ++face) {
    const Index size = 5 + slab.faceOffsets[face + 1] - slab.faceOffsets[face];
    sizes[ownerRanks[face]] += size;
    if (face < slab.interiorFaceCount() && neighbourRanks[face] != ownerRanks[face])
      sizes[neighbourRanks[face]] += size;
  }
  for (std::size_t rank = 0; rank < mail.size(); ++rank) mail[rank].reserve(sizes[rank]);
  for (Index face = 0; face < slab.faceCount(); ++face) {
    const bool interior = face < slab.interiorFaceCount();
    const auto first = slab.facePoints.begin() + slab.faceOffsets[face];
    const auto last = slab.facePoints.begin() + slab.faceOffsets[face + 1];
    const auto send = [&](int rank, GlobalIndex sharedWith) {
      mail[rank].insert(mail[rank].end(),
                        {faces.first() + face, slab.owner[face],
                         interior ? slab.neighbour[face] : none, sharedWith, last - first});
      mail[rank].insert(mail[rank].end(), first, last);
    };
    const bool shared = interior && neighbourRanks[face] != ownerRanks[face];
    send(ownerRanks[face], shared ? neighbourRanks[face] : none);
    if (shared) send(neighbourRanks[face], ownerRanks[face]);
  }
  return slab.ranks.deliver(std::move(mail));
}

using LocalNumbers = std::unordered_map<GlobalIndex, Index>;

void addFaces(std::vector<FaceRecord> records, const LocalNumbers& cells, HostMesh& mesh) {
  const auto shared = std::stable_partition(
      records.begin(), records.end(), [](FaceRecord face) { return face.sharedWith() == none; });
  mesh.globalFaceIds.reserve(records.size());
  mesh.facePoints.reserve(cornersOf(records));
  for (auto* byFace : {&mesh.faceOffsets, &mesh.owner, &mesh.neighbour})
    byFace->reserve(records.size() + 1);
  std::for_each(records.begin(), shared,
                [&](FaceRecord face) { mesh.globalFaceIds.push_back(face.id()); });
  fitPatches(mesh.globalFaceIds, mesh.sizesOfAllShares.interiorFaces, mesh.patches);

  LocalNumbers points(2 * cells.size());
  std::vector<Index> corners;
  for (const FaceRecord& face : records) {
    corners.clear();
    for (const GlobalIndex point : face) {
      const auto [entry, isNew] = points.try_emplace(point, static_cast<Index>(points.size()));
      if (isNew) mesh.globalPointIds.push_back(point);
      corners.push_back(entry->second);
    }
    const bool flipped = face.sharedWith() != none && cells.count(face.owner()) == 0;
    if (flipped) std::reverse(corners.begin() + (corners.empty() ? 0 : 1), corners.end());
    mesh.addFace(corners, cells.at(flipped ? face.neighbour() : face.owner()));
    if (face.sharedWith() != none) {
      mesh.globalFaceIds.push_back(face.id());
      mesh.sharedFaces.push_back({static_cast<int>(face.sharedWith()), flipped,
                                  flipped ? face.owner() : face.neighbour()});
    } else if (face.neighbour() != none) {
      mesh.neighbour.push_back(cells.at(face.neighbour()));
    }
  }
}

// A point that no face uses stays where it is, so that collect() finds it again.
void addPoints(const MeshSlab& slab, const Blocks& blocks, HostMesh& mesh) {
  const Directory directory(blocks, mesh.globalPointIds);
  mesh.points = directory.fetch(slab.points);
  std::vector<bool> used(slab.points.size());
  for (const Index point : flattened(directory.named())) used[point] = true;
  for (GlobalIndex point = 0; point < blocks.count(); ++point) {
    if (used[point]) continue;
    mesh.points.push_back(slab.points[point]);
    mesh.globalPointIds.push_back(blocks.first() + point);
  }
}

Zone distributeZone(const MeshSlab::Zone& zone, const Blocks& blocks,
                    const std::vector<int>& rankOfCell, const LocalNumbers& cells) {
  const std::vector<int> ranks = Directory(blocks, zone.members).fetch(rankOfCell);
  auto mail = blocks.ranks().emptyMail<GlobalIndex>();
  for (std::size_t i = 0; i < ranks.size(); ++i) mail[ranks[i]].push_back(zone.members[i]);
  Zone own{zone.name, {}};
  for (const GlobalIndex cell : flattened(blocks.ranks().deliver(std::move(mail)))) {
    own.members.push_back(cells.at(cell));
  }
  return own;
}

MeshSlab::Zone collectZone(const Zone& zone, const HostMesh& share) {
  const Blocks cells = Blocks::even(share.ranks, share.wholeSizes().cells);
  auto mail = share.ranks.emptyMail<GlobalIndex>();
  for (const Index member : zone.members) {
    mail[cells.rankOf(share.globalCellIds[member])].push_back(share.globalCellIds[member]);
  }
  MeshSlab::Zone part{zone.name, flattened(share.ranks.deliver(std::move(mail)))};
  std::sort(part.members.begin(), part.members.end());
  return part;
}

Mail<GlobalIndex> sendFacesToBlocks(const HostMesh& share, const Blocks& faces) {
  auto mail = share.ranks.emptyMail<GlobalIndex>();
  for (Index face = 0; face < share.faceCount(); ++face) {
    if (share.isFlipped(face)) continue;
    GlobalIndex neighbour = none;
    if (face < share.interiorFaceCount()) neighbour = share.globalCellIds[share.neighbour[face]];
    if (face >= share.firstSharedFace()) {
      neighbour = share.sharedFaces[face - share.firstSharedFace()].otherCell;
    }
    std::vector<GlobalIndex>& stream = mail[faces.rankOf(share.globalFace(face))];
    stream.insert(stream.end(), {share.globalFace(face), share.globalCellIds[share.owner[face]],
                                 neighbour, none, share.pointsOf(face).size()});
    for (const Index point : share.pointsOf(face)) stream.push_back(share.globalPoint(point));
  }
  return share.ranks.deliver(std::move(mail));
}

}  // namespace

void fitPatches(const std::vector<GlobalIndex>& faces, GlobalIndex wholeInteriorFaces,
                std::vector<Patch>& patches) {
  const auto facesBelow = [&](GlobalIndex limit) {
    return static_cast<Index>(std::lower_bound(faces.begin(), faces.end(), limit) - faces.begin());
  };
  GlobalIndex next = wholeInteriorFaces;
  for (Patch& patch : patches) {
    const GlobalIndex wholeSize = patch.wholeSize();
    patch.start = facesBelow(next);
    next += wholeSize;
    patch.size = facesBelow(next) - patch.start;
    patch.elsewhere = wholeSize - patch.size;
  }
}

MeshSlab slabFromFirstRank(const HostMesh& whole, const Communicator& ranks) {
  MeshSlab slab{ranks,
                ranks.sum<GlobalIndex>(whole.cellCount()),
                whole.points,
                whole.faceOffsets,
                {whole.facePoints.begin(), whole.facePoints.end()},
                {whole.owner.begin(), whole.owner.end()},
                {whole.neighbour.begin(), whole.neighbour.end()},
                whole.patches};
  slab.patches.resize(ranks.largest(whole.patches.size()));
  for (Patch& patch : slab.patches) {
    std::vector<std::string> words = {patch.name, patch.type, patch.partner};
    words.insert(words.end(), patch.groups.begin(), patch.groups.end());
    words = ranks.join(ranks.isFirst() ? words : std::vector<std::string>());
    patch = {words[0],
             words[1],
             {words.begin() + 3, words.end()},
             words[2],
             patch.start,
             patch.size,
             ranks.sum<GlobalIndex>(patch.size) - patch.size};
  }
  for (const Zone& zone : whole.cellZones) {
    slab.cellZones.push_back({zone.name, {zone.members.begin(), zone.members.end()}});
  }
  slab.cellZones.resize(ranks.largest(whole.cellZones.size()));
  for (MeshSlab::Zone& zone : slab.cellZones) zone.name = ranks.join(zone.name);
  return slab;
}

HostMesh distribute(const MeshSlab& slab, const std::vector<int>& rankOfCell) {
  const Communicator& ranks = slab.ranks;
  const Blocks cells = Blocks::even(ranks, slab.cells);
  const Blocks faces = Blocks::ofCounts(ranks, slab.owner.size());
  const Blocks points = Blocks::ofCounts(ranks, slab.points.size());
  HostMesh mesh;
  mesh.ranks = ranks;
  mesh.sizesOfAllShares = {cells.total(), faces.total(),
                           ranks.sum<GlobalIndex>(slab.interiorFaceCount()), points.total()};
  mesh.patches = slab.patches;

  // Mail arrives by rank, so cells and faces arrive in the input's order.
  auto mail = ranks.emptyMail<GlobalIndex>();
  for (GlobalIndex i = 0; i < cells.count(); ++i) mail[rankOfCell[i]].push_back(cells.first() + i);
  mesh.globalCellIds = flattened(ranks.deliver(std::move(mail)));
  LocalNumbers localCells(mesh.cellCount());
  for (Index cell = 0; cell < mesh.cellCount(); ++cell) localCells[mesh.globalCellIds[cell]] = cell;

  addFaces(recordsIn(sendFacesToCells(slab, cells, faces, rankOfCell)), localCells, mesh);
  addPoints(slab, points, mesh);
  for (const MeshSlab::Zone& zone : slab.cellZones) {
    mesh.cellZones.push_back(distributeZone(zone, cells, rankOfCell, localCells));
  }
  return mesh;
}

HostMesh distribute(const MeshSlab& slab) {
  return distribute(
      slab, std::vector<int>(Blocks::even(slab.ranks, slab.cells).count(), slab.ranks.rank()));
}

MeshSlab collect(const HostMesh& share) {
  const MeshSizes sizes = share.wholeSizes();
  const Blocks faces = Blocks::even(share.ranks, sizes.faces);
  MeshSlab slab{share.ranks, sizes.cells};
  slab.points =
      Directory(Blocks::even(share.ranks, sizes.points), share.globalPointIds).store(share.points);
  slab.patches = share.patches;
  fitPatches(faces.items(), sizes.interiorFaces, slab.patches);
  for (const Zone& zone : share.cellZones) slab.cellZones.push_back(collectZone(zone, share));

  const Mail<GlobalIndex> mail = sendFacesToBlocks(share, faces);
  std::vector<FaceRecord> inOrder(faces.count());
  for (const FaceRecord& face : recordsIn(mail)) inOrder[face.id() - faces.first()] = face;
  slab.facePoints.reserve(cornersOf(inOrder));
  slab.faceOffsets.reserve(inOrder.size() + 1);
  for (auto* byFace : {&slab.owner, &slab.neighbour}) byFace->reserve(inOrder.size());
  for (const FaceRecord& face : inOrder) {
    slab.facePoints.insert(slab.facePoints.end(), face.begin(), face.end());
    slab.faceOffsets.push_back(static_cast<Index>(slab.facePoints.size()));
    slab.owner.push_back(face.owner());
    if (face.neighbour() != none) slab.neighbour.push_back(face.neighbour());
  }
  return slab;
}

double bytesToRedistribute(const HostMesh& share) {
  constexpr double word = sizeof(GlobalIndex), mapEntry = 5 * word;  // A node, and its bucket.
  const double faces = share.faceCount(), corners = share.faceOffsets.back();
  const auto points = static_cast<double>(share.points.size());
  const double slab = word * (3 * points + corners + 2 * faces) + sizeof(Index) * faces;
  const double records = word * (6 * faces + corners);
  return slab + records + mapEntry * (share.cellCount() + points) + hostBytesOf(share, {});
}

}  // namespace spindrift
