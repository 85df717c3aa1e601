#pragma once

// How a case names parts of a mesh.

#include <functional>
#include <vector>

#include "case/case.hpp"
#include "case/sections/entry.hpp"

namespace spindrift::config {

using Shape = std::function<bool(const Vec3&)>;

/// The entry's box, sphere or cylinder, or else all space.
Shape readShape(const Entry& entry);

/// From that shape, and 0 within it.
using Distance = std::function<double(const Vec3&)>;
Distance readDistance(const Entry& entry);
/// From all that lies within a margin of the same shape.
Distance widened(Distance distance, double margin);

/// Reports what is wrong with a selection of cells, as far as that can be told without a mesh.
void checkSelection(const Entry& entry, const CaseSpec& spec);

/// Whether each cell is in a selection. `markPlain` answers for a zone, a file or a shape.
std::vector<bool> markSelection(const Entry& entry, Index cellCount,
                                const std::function<std::vector<bool>(const Entry&)>& markPlain);

/// What a cellSet file lists, of so many cells. Throws InputError.
std::vector<Index> readCellLabels(const std::filesystem::path& file, Index cellCount);

/// A map with the keys of a plane.
CutPlane readCutPlane(const Entry& entry);

/// The members of a section whose names become those of groups in history.h5.
std::vector<Entry> namedMembers(const Entry& section);

}  // namespace spindrift::config
