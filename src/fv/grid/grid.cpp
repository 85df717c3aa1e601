#include "fv/grid/grid.hpp"

#include <algorithm>
#include <atomic>
#include <numeric>

#include "fv/grid/face_metrics.hpp"
#include "mesh/host/wedge.hpp"

namespace spindrift {
namespace {

// Faces this close to orthogonal, in radians, are orthogonal but for rounding.
constexpr double negligibleAngle = 1e-9;

// Allocates the array the first time.
template <class View, class ValueAt>
void refill(View& view, const char* label, Index count, const ValueAt& valueAt) {
  if (view.size() > 0) return fillFromHost(view, valueAt);
  view = tabulateOnDevice<View>(label, count, valueAt);
}

void setBoundary(Grid& grid, const MeshGeometry& geometry, const FaceMetrics& metrics) {
  BoundaryFaces& faces = grid.boundary;
  const auto input = [&](Index b) { return grid.origin.inputFace[faces.firstFace + b]; };
  refill(faces.normal, "grid::boundaryNormal", faces.count,
         [&](Index b) { return metrics(input(b)).area / norm(metrics(input(b)).area); });
  refill(faces.distance, "grid::boundaryDistance", faces.count,
         [&](Index b) { return norm(metrics(input(b)).area) / metrics(input(b)).conductance; });
  refill(grid.boundaryCentre, "grid::boundaryCentre", faces.count,
         [&](Index b) { return geometry.faceCentres[input(b).face()]; });
}

void setWedge(Grid& grid, const HostMesh& mesh, const MeshGeometry& geometry) {
  const std::vector<WedgeSides> sides = wedgeSides(mesh);
  if (sides.empty()) return;
  refill(grid.boundary.midPlane, "grid::midPlane", grid.boundary.count, [&](Index b) {
    const Index face = grid.origin.inputFace[grid.boundary.firstFace + b].face();
    const auto [first, second] = sides[mesh.owner[face]].faces;
    if (face != first && face != second) return Vec3{};
    const Vec3 &front = geometry.faceAreas[first], &back = geometry.faceAreas[second];
    const Vec3 across = front / norm(front) - back / norm(back);
    return across / norm(across);
  });
}

void setFaceMetrics(Grid& grid, const std::vector<OrientedFace>& faces, const FaceMetrics& metrics,
                    LaplacianScheme scheme) {
  const Index count = grid.sizes.faces;
  const auto metric = [&](Index face) { return metrics(faces[face]); };
  refill(grid.area, "grid::area", count, [&](Index f) { return metric(f).area; });
  refill(grid.weight, "grid::weight", count, [&](Index f) { return metric(f).weight; });
  refill(grid.conductance, "grid::conductance", count,
         [&](Index f) { return metric(f).conductance; });

  if (!isCorrected(scheme)) return;
  std::atomic<bool> askew = false;
  forEachIndex(count, [&](Index face) {
    if (askew) return;
    const FaceMetric m = metric(face);
    if (norm(m.correction) > negligibleAngle * norm(m.area)) askew = true;
  });
  if (!grid.communicator.any(askew) && !grid.needsCorrection()) return;
  refill(grid.correction, "grid::correction", count, [&](Index f) { return metric(f).correction; });
}

// The correction is |S| tan(theta) long.
void measureSines(Grid& grid) {
  if (grid.sine.size() == 0) grid.sine = allocate<Array<double>>("grid::sine", grid.sizes.faces);
  const Array<double> sine = grid.sine;
  const Block<3> area = grid.area, correction = grid.correction;
  forEachPack(
      "grid::sines", grid.sizes.faces, SPINDRIFT_KERNEL(Rows faces) {
        const auto S = load(area, faces), k = load(correction, faces);
        store(sine, faces,
              dot(S, S) > 0.0 ? squareRoot(dot(k, k) / (dot(k, k) + dot(S, S))) : Real{});
      });
}

void placeCentres(Grid& grid, const FaceMetrics& metrics) {
  const GridSizes& sizes = grid.sizes;
  const std::vector<OrientedFace>& faces = grid.origin.inputFace;
  const std::vector<Index> owners = grid.faceCells.owners.unpacked(),
                           neighbours = grid.faceCells.neighbours.unpacked();
  const auto ofCell = [&](Index cell) { return metrics.flattened(grid.origin.cellCentres[cell]); };
  const auto ofFace = [&](Index face) {
    return faces[face].exists() ? ofCell(owners[face]) + metrics(faces[face]).toFace : Vec3{};
  };
  std::vector<Vec3> outside(sizes.values - sizes.cells);
  forEachIndex(sizes.faces, [&](Index face) {
    const Index place = neighbours[face] - sizes.cells;
    if (faces[face].exists() && place >= 0)
      outside[place] = ofFace(face) + metrics(faces[face]).fromFace;
  });
  refill(grid.centres.ofFaces, "grid::faceCentres", sizes.faces, ofFace);
  refill(grid.centres.ofValues, "grid::valueCentres", sizes.values,
         [&](Index at) { return at < sizes.cells ? ofCell(at) : outside[at - sizes.cells]; });
}

void updateOrigin(GridOrigin& origin, const HostMesh& mesh, const MeshGeometry& geometry,
                  const FaceMetrics& metrics) {
  origin.cellCentres = tabulate<Vec3>(origin.inputCell.size(), [&](Index cell) {
    return geometry.cellCentres[origin.inputCell[cell]];
  });
  Index face = mesh.interiorFaceCount();
  for (GridOrigin::FaceValue& value : origin.boundaryValues) {
    if (value.other != value.own) value.weight = metrics({face, false}).weight;
    ++face;
  }
}

}  // namespace

Grid::Grid(const HostMesh& mesh, const MeshJoints& joints) : GridTopology(mesh, joints) {
  boundary.count = sizes.boundaryFaces;
  boundary.firstFace = sizes.firstBoundaryFace;
  boundary.firstValue = sizes.firstBoundaryValue;
  const std::vector<Index> owners = faceCells.owners.unpacked();
  const auto first = owners.begin() + boundary.firstFace;
  boundary.cell = toDevice("grid::boundaryCell", std::vector<Index>(first, first + boundary.count));
}

Grid::Grid(const HostMesh& mesh, const MeshGeometry& geometry, const MeshJoints& joints,
           LaplacianScheme scheme, bool withCentres, bool accurate)
    : Grid(mesh, joints) {
  scheme_ = scheme;
  withCentres_ = withCentres;
  accurate_ = accurate;
  update(mesh, geometry, joints);
}

void Grid::update(const HostMesh& mesh, const MeshGeometry& geometry, const MeshJoints& joints) {
  const FaceMetrics metrics(mesh, geometry, joints, scheme_);
  std::copy_n(metrics.solved().begin(), 3, solved.components);
  bySlot = {};
  updateOrigin(origin, mesh, geometry, metrics);
  setBoundary(*this, geometry, metrics);
  if (withCentres_ || accurate_) placeCentres(*this, metrics);
  setWedge(*this, mesh, geometry);
  setFaceMetrics(*this, origin.inputFace, metrics, scheme_);
  refill(volume, "grid::volume", sizes.paddedCells, [&](Index cell) {
    return cell < sizes.cells ? geometry.cellVolumes[origin.inputCell[cell]] : 1;
  });
  totalVolume = communicator.sum(
      std::accumulate(geometry.cellVolumes.begin(), geometry.cellVolumes.end(), 0.0));
  if (!accurate_) return;
  if (needsCorrection()) measureSines(*this);
  skewness = {};
  skewness = measureSkewness(*this, mesh, geometry);
  if (!withCentres_ && !skewness.exists()) centres = {};
}

std::vector<Vec3> vectorsToHost(const Block<3>& vectors) {
  const std::vector<double> components = toHost(vectors);
  const std::size_t count = vectors.extent(0);
  std::vector<Vec3> result(count);
  for (std::size_t i = 0; i < count; ++i) {
    result[i] = {components[i], components[count + i], components[2 * count + i]};
  }
  return result;
}

}  // namespace spindrift
