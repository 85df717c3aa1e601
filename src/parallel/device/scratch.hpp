#pragma once

#include <deque>

#include "parallel/device/kokkos.hpp"

namespace spindrift {

/// Work arrays that are lent for a scope and then reused. Each buffer is a stack, so that a large
/// one also serves several small arrays. The pool only grows, and a request takes the first buffer
/// with room, so once a step has run, the same step allocates nothing.
class ScratchPool {
  struct Buffer {
    Array<double> memory;
    GlobalIndex top = 0;
    int leases = 0;
  };

  struct Loan {
    Buffer& buffer;
    GlobalIndex first;
    GlobalIndex end;

    void giveBack() const;
  };

 public:
  /// The contents of a lent array are undefined.
  template <class View>
  class Lease {
   public:
    Lease(const Loan& loan, Index count)
        : loan_(loan),
          view_(
              reinterpret_cast<typename View::value_type*>(loan.buffer.memory.data() + loan.first),
              count) {}
    Lease(const Lease&) = delete;
    Lease& operator=(const Lease&) = delete;
    ~Lease() { loan_.giveBack(); }

    const View& operator*() const { return view_; }

   private:
    Loan loan_;
    View view_;
  };

  ScratchPool() = default;
  /// With one buffer for so many doubles on loan at once, which wastes less than growing does.
  explicit ScratchPool(double expected);

  /// With it, arrays by cell, by value and by face can take each other's place.
  static double withSpareRoom(double size) { return 1.125 * size; }

  template <class T = double>
  Lease<Array<T>> array(Index count) {
    return {lend(static_cast<GlobalIndex>((count * sizeof(T) + 7) / sizeof(double))), count};
  }

  template <int C>
  Lease<Block<C>> block(Index count) {
    return {lend(static_cast<GlobalIndex>(count) * C), count};
  }

  /// Lets a CPU's system have the pages of the buffers that are not lent, until their next use.
  void rest() const;

 private:
  Loan lend(GlobalIndex doubles);
  Buffer& addBuffer(double size);

  std::deque<Buffer> buffers_ = std::deque<Buffer>(1);  // The first serves the empty arrays.
};

}  // namespace spindrift
