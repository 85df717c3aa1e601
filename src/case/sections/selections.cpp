#include "case/sections/selections.hpp"

#include <algorithm>
#include <cmath>

#include "case/sections/kind_reader.hpp"
#include "mesh/search/triangle_tree.hpp"
#include "openfoam/files/foam_file.hpp"

namespace spindrift::config {

Distance readDistance(const Entry& entry) {
  const auto point = [](const Entry& shape, const char* key) {
    return shape.required(key, "[0, 0, 0]").point().value_or(Vec3{});
  };
  const auto radiusOf = [](const Entry& shape) {
    return shape.required("radius", "0.1").number(Range::Positive).value_or(0);
  };
  if (const Entry shape = entry["box"].withKeys({"min", "max"})) {
    const Box box{point(shape, "min"), point(shape, "max")};
    return [box](const Vec3& at) { return std::sqrt(distanceSquared(box, at)); };
  }
  if (const Entry shape = entry["sphere"].withKeys({"centre", "radius"})) {
    return [centre = point(shape, "centre"), radius = radiusOf(shape)](const Vec3& at) {
      return std::max(norm(at - centre) - radius, 0.0);
    };
  }
  if (const Entry shape = entry["cylinder"].withKeys({"from", "to", "radius"})) {
    const Vec3 from = point(shape, "from"), axis = point(shape, "to") - from;
    return [from, axis, radius = radiusOf(shape)](const Vec3& at) {
      const double along = dot(at - from, axis) / dot(axis, axis);
      return std::hypot(std::max({-along, along - 1, 0.0}) * norm(axis),
                        std::max(norm(at - from - along * axis) - radius, 0.0));
    };
  }
  return [](const Vec3& /*at*/) { return 0.0; };
}

Distance widened(Distance distance, double margin) {
  return [distance = std::move(distance), margin](const Vec3& at) {
    return std::max(distance(at) - margin, 0.0);
  };
}

Shape readShape(const Entry& entry) {
  return [distance = readDistance(entry)](const Vec3& at) { return distance(at) == 0; };
}

void checkSelection(const Entry& entry, const CaseSpec& spec) {
  if (entry.countOf(cellSelectionKeys()) > 1)
    entry.error("give one of zone, box, sphere, cylinder, file, any, all and not");
  if (entry["not"]) checkSelection(entry["not"].withKeys(cellSelectionKeys()), spec);
  for (const char* list : {"any", "all"}) {
    for (const Entry& part : entry[list].items())
      checkSelection(part.withKeys(cellSelectionKeys()), spec);
  }
  entry["zone"].text();
  entry["file"].path(spec.folder);
  readShape(entry);
}

std::vector<bool> markSelection(const Entry& entry, Index cellCount,
                                const std::function<std::vector<bool>(const Entry&)>& markPlain) {
  const auto markPart = [&](const Entry& part) {
    return markSelection(part.withKeys(cellSelectionKeys()), cellCount, markPlain);
  };
  const bool inAll = bool(entry["all"]);
  std::vector<bool> marks(cellCount, inAll);
  if (entry["not"]) {
    marks = markPart(entry["not"]);
    marks.flip();
    return marks;
  }
  if (!inAll && !entry["any"]) return markPlain(entry);
  for (const Entry& part : entry[inAll ? "all" : "any"].items()) {
    const std::vector<bool> more = markPart(part);
    for (Index cell = 0; cell < cellCount; ++cell) {
      if (more[cell] != inAll) marks[cell] = more[cell];
    }
  }
  return marks;
}

std::vector<Index> readCellLabels(const std::filesystem::path& file, Index cellCount) {
  return readFoamFile(sourceOf(file), [&](FoamFile& set) {
    std::vector<Index> cells;
    set.appendLabels(cells, {"cell", 0, cellCount - 1}, 1);
    return cells;
  });
}

CutPlane readCutPlane(const Entry& entry) {
  CutPlane plane;
  Keys keys;
  plane.describe(keys);
  readKeys(entry.withKeys(keys.names()), keys);
  return plane;
}

std::vector<Entry> namedMembers(const Entry& section) {
  std::vector<Entry> members;
  for (const Entry& member : section.members()) {
    const std::string& name = member.key();
    if (name.empty() || name == "." ||
        name.find_first_of(std::string("/\0", 2)) != std::string::npos) {
      member.error("a name cannot be empty or a dot, or hold a '/'");
    } else {
      members.push_back(member);
    }
  }
  return members;
}

}  // namespace spindrift::config
