#pragma once

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <string>

#include "mesh_samples/expectations.hpp"

namespace spindrift::test {

inline std::string readText(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

inline void writeText(const std::filesystem::path& path, const std::string& text) {
  std::ofstream(path, std::ios::binary) << text;
}

/// Equal to the last bit.
inline void checkSameMesh(const HostMesh& found, const HostMesh& expected) {
  CHECK(std::equal(found.points.begin(), found.points.end(), expected.points.begin(),
                   expected.points.end(),
                   [](const Vec3& a, const Vec3& b) { return norm(a - b) == 0; }));
  CHECK(found.faceOffsets == expected.faceOffsets);
  CHECK(found.facePoints == expected.facePoints);
  CHECK(found.owner == expected.owner);
  CHECK(found.neighbour == expected.neighbour);
  CHECK(found.globalCellIds == expected.globalCellIds);
  CHECK(std::equal(found.patches.begin(), found.patches.end(), expected.patches.begin(),
                   expected.patches.end(), [](const Patch& a, const Patch& b) {
                     return a.name == b.name && a.type == b.type && a.groups == b.groups &&
                            a.partner == b.partner && a.start == b.start && a.size == b.size;
                   }));
  CHECK(std::equal(found.cellZones.begin(), found.cellZones.end(), expected.cellZones.begin(),
                   expected.cellZones.end(), [](const Zone& a, const Zone& b) {
                     return a.name == b.name && a.members == b.members;
                   }));
}

}  // namespace spindrift::test
