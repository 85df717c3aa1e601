#pragma once

#include <deque>

#include "parallel/device/kokkos.hpp"
#include "parallel/device/mixed.hpp"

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

    template <class View>
    View as(Index count) const {
      return View(reinterpret_cast<typename View::value_type*>(buffer.memory.data() + first),
                  count);
    }
  };

 public:
  /// The contents of a lent array are undefined.
  template <class View>
  class Lease {
   public:
    Lease(const Loan& loan, Index count) : loan_(loan), view_(loan.as<View>(count)) {}
    Lease(const Loan& loan, const View& view) : loan_(loan), view_(view) {}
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

  Lease<MixedArray> array(Index count, Precision precision) {
    return mixed<Array<double>, Array<float>>(count, precision);
  }

  template <int C>
  Lease<MixedBlock<C>> block(Index count, Precision precision) {
    return mixed<Block<C>, BlockOf<float, C>>(count, precision);
  }

  /// Lets a CPU's system have the pages of the buffers that are not lent, until their next use.
  void rest() const;

 private:
  template <class Wide, class Narrow>
  Lease<Mixed<Wide, Narrow>> mixed(Index count, Precision precision) {
    const GlobalIndex values = count * static_cast<GlobalIndex>(componentCount<Wide>);
    const bool isSingle = precision == Precision::Mixed;
    const Loan loan = lend(isSingle ? (values + 1) / 2 : values);
    using Either = Mixed<Wide, Narrow>;
    return {loan, isSingle ? Either(loan.as<Narrow>(count)) : Either(loan.as<Wide>(count))};
  }

  Loan lend(GlobalIndex doubles);
  Buffer& addBuffer(double size);

  std::deque<Buffer> buffers_ = std::deque<Buffer>(1);  // The first serves the empty arrays.
};

}  // namespace spindrift
