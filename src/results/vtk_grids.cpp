// Follows "VTK File Formats: XML File Formats" in VTK's documentation, with raw appended data:
// each array is its size in bytes, as a UInt64, and then those bytes.
#include "results/vtk_grids.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <type_traits>

#include "results/cell_shapes.hpp"
#include "results/files.hpp"
#include "results/hdf5.hpp"
#include "results/text.hpp"

namespace spindrift {
namespace {

constexpr std::int64_t bufferBytes = 1 << 18;

template <class T>
std::string arrayTag(const std::string& name, std::int64_t offset, int components = 1) {
  const char* type = "Float64";
  if constexpr (std::is_same_v<T, VtkShape>) type = "UInt8";
  if constexpr (std::is_same_v<T, std::int32_t>) type = "Int32";
  if constexpr (std::is_same_v<T, std::int64_t>) type = "Int64";
  return fmt::format(
      R"(<DataArray type="{}" Name="{}" NumberOfComponents="{}" format="appended" offset="{}"/>{})",
      type, escapeXml(name), std::is_same_v<T, Vec3> ? 3 : components, offset, '\n');
}

template <class T>
void writeRaw(std::ostream& out, const T* values, std::size_t count) {
  out.write(reinterpret_cast<const char*>(values), static_cast<std::streamsize>(count * sizeof(T)));
}

template <class T>
std::int64_t arrayBytes(std::size_t count) {
  return static_cast<std::int64_t>(sizeof(std::uint64_t) + count * sizeof(T));
}

template <class T>
void writeArray(std::ostream& out, const T* values, std::size_t count) {
  const std::uint64_t bytes = count * sizeof(T);
  writeRaw(out, &bytes, 1);
  writeRaw(out, values, count);
}

}  // namespace

std::string vtkHeading(const char* type) {
  return fmt::format(
      "<?xml version=\"1.0\"?>\n<!-- Spindrift results, format_version {} -->\n"
      "<VTKFile type=\"{}\" version=\"1.0\" byte_order=\"{}\" header_type=\"UInt64\">\n",
      resultsFormatVersion, type,
      __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? "BigEndian" : "LittleEndian");
}

template <class T>
void VtkGrids::storeArray(const char* name, const std::vector<T>& values) {
  Grid& grid = grids_.back();
  grid.xml += arrayTag<T>(name, grid.bytes);
  grid.bytes += arrayBytes<T>(values.size());
  writeArray(store_, values.data(), values.size());
}

/// Stores a list of indices for each cell, and where each ends, without holding them all at once.
/// A cell without a list ends at -1.
template <class ListOf>
void VtkGrids::storeLists(const char* name, const char* endsName, const ListOf& listOf) {
  Grid& grid = grids_.back();
  grid.xml += arrayTag<Index>(name, grid.bytes);
  writeArray<Index>(store_, nullptr, 0);

  std::vector<std::int64_t> ends(grid.cells);
  std::vector<Index> buffer;
  std::int64_t count = 0;
  for (Index cell = 0; cell < grid.cells; ++cell) {
    const std::vector<Index>& list = listOf(cell);
    buffer.insert(buffer.end(), list.begin(), list.end());
    count += static_cast<std::int64_t>(list.size());
    ends[cell] = list.empty() ? -1 : count;
    if (buffer.size() * sizeof(Index) >= bufferBytes || cell + 1 == grid.cells) {
      writeRaw(store_, buffer.data(), buffer.size());
      buffer.clear();
    }
  }
  const std::uint64_t bytes = count * sizeof(Index);
  store_.seekp(grid.start + grid.bytes);
  writeRaw(store_, &bytes, 1);
  store_.seekp(0, std::ios::end);
  grid.bytes += arrayBytes<Index>(count);
  storeArray(endsName, ends);
}

VtkGrids::VtkGrids(const HostMesh& mesh, const std::filesystem::path& folder) {
  const auto file = (folder / "grids").concat(partialSuffix);
  store_.open(file, std::ios::in | std::ios::out | std::ios::trunc | std::ios::binary);
  if (!store_) throw writeFailure(folder);
  std::filesystem::remove(file);

  storeCells(mesh);
  std::vector<Index> localPoint(mesh.points.size(), -1);
  for (const Patch& patch : mesh.patches) storePatch(mesh, patch, localPoint);
  if (!store_.flush()) throw writeFailure(folder);
}

void VtkGrids::beginGrid(const std::vector<Vec3>& points, Index cells, Index firstValue) {
  const std::int64_t start = grids_.empty() ? 0 : grids_.back().start + grids_.back().bytes;
  grids_.push_back({static_cast<std::int64_t>(points.size()), cells, firstValue, start});
  grids_.back().xml = "<Points>\n";
  storeArray("points", points);
  grids_.back().xml += "</Points>\n<Cells>\n";
}

void VtkGrids::storeCells(const HostMesh& mesh) {
  beginGrid(mesh.points, mesh.cellCount(), 0);
  CellShapes cells(mesh);
  std::vector<VtkShape> shapes(mesh.cellCount());
  std::vector<Index> points;
  storeLists("connectivity", "offsets", [&](Index cell) -> const std::vector<Index>& {
    shapes[cell] = cells.recognise(cell, points);
    return points;
  });
  storeArray("types", shapes);

  if (std::find(shapes.begin(), shapes.end(), VtkShape::Polyhedron) != shapes.end()) {
    const std::vector<Index> none;
    storeLists("faces", "faceoffsets", [&](Index cell) -> const std::vector<Index>& {
      return shapes[cell] == VtkShape::Polyhedron ? cells.faceStream(cell) : none;
    });
  }
}

/// `localPoint` is -1 for every point, before and after.
void VtkGrids::storePatch(const HostMesh& mesh, const Patch& patch,
                          std::vector<Index>& localPoint) {
  const Index* offsets = mesh.faceOffsets.data() + patch.start;
  std::vector<Vec3> points;
  std::vector<Index> connectivity;
  for (Index i = offsets[0]; i < offsets[patch.size]; ++i) {
    Index& local = localPoint[mesh.facePoints[i]];
    if (local < 0) {
      local = static_cast<Index>(points.size());
      points.push_back(mesh.points[mesh.facePoints[i]]);
    }
    connectivity.push_back(local);
  }
  for (Index i = offsets[0]; i < offsets[patch.size]; ++i) localPoint[mesh.facePoints[i]] = -1;

  std::vector<Index> ends(patch.size);
  std::vector<VtkShape> shapes(patch.size, VtkShape::Polygon);
  for (Index face = 0; face < patch.size; ++face) {
    ends[face] = offsets[face + 1] - offsets[0];
    if (offsets[face + 1] - offsets[face] == 3) shapes[face] = VtkShape::Triangle;
    if (offsets[face + 1] - offsets[face] == 4) shapes[face] = VtkShape::Quad;
  }
  beginGrid(points, patch.size, patch.start - mesh.interiorFaceCount());
  storeArray("connectivity", connectivity);
  storeArray("offsets", ends);
  storeArray("types", shapes);
}

void VtkGrids::write(std::size_t grid, const std::map<std::string, StoredField>& fields,
                     std::ostream& out) {
  const Grid& stored = grids_.at(grid);
  out << vtkHeading("UnstructuredGrid") << "<UnstructuredGrid>\n"
      << fmt::format("<Piece NumberOfPoints=\"{}\" NumberOfCells=\"{}\">\n", stored.points,
                     stored.cells)
      << stored.xml << "</Cells>\n<CellData>\n";
  std::int64_t offset = stored.bytes;
  for (const auto& [name, field] : fields) {
    out << arrayTag<double>(name, offset, field.components);
    offset += arrayBytes<double>(stored.cells * field.components);
  }
  out << "</CellData>\n</Piece>\n</UnstructuredGrid>\n<AppendedData encoding=\"raw\">\n_";

  std::vector<char> buffer(std::min(stored.bytes, bufferBytes));
  store_.seekg(stored.start);
  for (std::int64_t left = stored.bytes; left > 0; left -= bufferBytes) {
    const std::int64_t bytes = std::min(left, bufferBytes);
    if (!store_.read(buffer.data(), bytes)) out.setstate(std::ios::failbit);
    out.write(buffer.data(), bytes);
  }
  for (const auto& [name, field] : fields) {
    const std::vector<double>& values = grid == 0 ? field.cells : field.boundary;
    if (static_cast<std::int64_t>(values.size()) <
        (stored.firstValue + stored.cells) * field.components) {
      throw std::logic_error(fmt::format("the field '{}' does not fit the mesh", name));
    }
    writeArray(out, values.data() + stored.firstValue * field.components,
               stored.cells * field.components);
  }
  out << "\n</AppendedData>\n</VTKFile>\n";
}

}  // namespace spindrift
