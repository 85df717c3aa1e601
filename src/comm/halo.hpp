#pragma once

#include <vector>

#include "comm/communicator.hpp"
#include "device/launch.hpp"

namespace spindrift {

/// Ghost cells: copies of the cells behind periodic faces, stored after a field's own cells so that
/// kernels treat those faces as interior ones.
class Halo {
 public:
  Halo() = default;

  /// Ghost g is stored at firstGhost + g and mirrors cell sources[g].
  Halo(Index firstGhost, const std::vector<Index>& sources);

  Index size() const { return static_cast<Index>(sources_.size()); }
  std::vector<Index> sources() const;

  /// Brings the ghosts of an Array or a Block up to date.
  template <class View>
  void exchange(const View& values) const {
    const Array<Index> sources = sources_;
    const Index firstGhost = firstGhost_;
    forEach(
        "comm::exchange", size(), SPINDRIFT_KERNEL(Index ghost) {
          store(values, Lanes<1>{firstGhost + ghost}, load(values, Lanes<1>{sources(ghost)}));
        });
  }

 private:
  Index firstGhost_ = 0;
  Array<Index> sources_;
};

}  // namespace spindrift
