#pragma once

#include <deque>

#include "device/kokkos.hpp"

namespace spindrift {

/// Work arrays that are lent for a scope and then reused. The pool only grows, so once a step has
/// run, the same step allocates nothing.
class ScratchPool {
  struct Buffer {
    Array<double> memory;
    bool lent = false;
  };

 public:
  /// The contents of a lent array are undefined.
  template <class View>
  class Lease {
   public:
    Lease(Buffer& buffer, Index count) : buffer_(buffer), view_(buffer.memory.data(), count) {
      buffer_.lent = true;
    }
    Lease(const Lease&) = delete;
    Lease& operator=(const Lease&) = delete;
    ~Lease() { buffer_.lent = false; }

    const View& operator*() const { return view_; }

   private:
    Buffer& buffer_;
    View view_;
  };

  Lease<Array<double>> array(Index count) { return {freeBuffer(count), count}; }

  template <int C>
  Lease<Block<C>> block(Index count) {
    return {freeBuffer(static_cast<GlobalIndex>(count) * C), count};
  }

 private:
  Buffer& freeBuffer(GlobalIndex doubles);

  std::deque<Buffer> buffers_;
};

}  // namespace spindrift
