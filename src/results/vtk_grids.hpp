#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <map>
#include <string>
#include <vector>

#include "mesh/host_mesh.hpp"
#include "results/records.hpp"

namespace spindrift {

/// The mesh as VTK's unstructured grids: grid 0 holds the cells, and grid i + 1 patch i.
///
/// A .vtu file cannot refer to another's mesh. So the grids are encoded once, into a nameless file
/// that costs no memory, and copied from there into each state.
class VtkGrids {
 public:
  VtkGrids(const HostMesh& mesh, const std::filesystem::path& folder);

  /// Writes one grid and its part of each field as a .vtu file.
  void write(std::size_t grid, const std::map<std::string, StoredField>& fields, std::ostream& out);

 private:
  struct Grid {
    std::int64_t points = 0;
    std::int64_t cells = 0;
    std::int64_t firstValue = 0;  ///< Among the cells, or among the boundary faces.
    std::int64_t start = 0;       ///< Of its bytes in the store.
    std::int64_t bytes = 0;
    std::string xml = {};  ///< Its Points and Cells elements.
  };

  void storeCells(const HostMesh& mesh);
  void storePatch(const HostMesh& mesh, const Patch& patch, std::vector<Index>& localPoint);
  void beginGrid(const std::vector<Vec3>& points, Index cells, Index firstValue);
  template <class T>
  void storeArray(const char* name, const std::vector<T>& values);
  template <class ListOf>
  void storeLists(const char* name, const char* endsName, const ListOf& listOf);

  std::fstream store_;
  std::vector<Grid> grids_;
};

/// The start of a VTK XML file, up to and including its VTKFile tag.
std::string vtkHeading(const char* type);

}  // namespace spindrift
