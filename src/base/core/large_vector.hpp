#pragma once

#include <vector>

namespace spindrift {

/// Asks the system to back memory that is not yet touched with huge pages.
void preferHugePages(void* address, std::size_t bytes);

/// Reserves room for an array as long as the mesh. With ordinary pages, first touching such arrays
/// takes longer than computing them.
template <class T>
void reserveLarge(std::vector<T>& array, std::size_t size) {
  array.reserve(size);
  preferHugePages(array.data(), size * sizeof(T));
}

/// Has all threads take the page faults of memory whose contents do not matter.
void touchPages(void* address, std::size_t bytes);

/// As the vector's constructor: of zeros, or of one value.
template <class T, class... Value>
std::vector<T> largeVector(std::size_t size, const Value&... value) {
  std::vector<T> array;
  reserveLarge(array, size);
  touchPages(array.data(), size * sizeof(T));
  array.resize(size, value...);
  return array;
}

}  // namespace spindrift
