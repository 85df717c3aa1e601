#pragma once

// The terms of a transport equation, integrated over a cell. Each is a small struct of views that
// says what a cell and a face add to a row; assemble() runs any sum of them as one kernel.

#include <type_traits>

#include "fv/grid/grid.hpp"

namespace spindrift::fv {

/// N rows of  diagonal x_P + sum over faces of (neighbour x_N) = source.
template <int N, int C>
struct Row {
  Pack<double, N> diagonal{};
  Pack<double, N> neighbour{};  ///< Of the face in hand.
  Vec<Pack<double, N>, C> source{};
  Pack<double, N> lumped{};  ///< The part of the diagonal that faces added on the cell's behalf.
};

/// A term adds `sign` times itself to the left-hand side.
struct Term {
  template <int N, int C>
  SPINDRIFT_INLINE void addCell(Lanes<N> /*cells*/, double /*sign*/, Row<N, C>& /*row*/) const {}
  template <int N, int C>
  SPINDRIFT_INLINE void addFace(const Side<N>& /*side*/, double /*sign*/,
                                Row<N, C>& /*row*/) const {}

  /// Whether its coefficients come from single precision.
  static bool isRounded() { return false; }

  /// What it reads, for the profile.
  static double bytes() { return 0; }
};

template <class Left, class Right, int RightSign>
struct Combination : Term {
  Left left;
  Right right;

  template <int N, int C>
  SPINDRIFT_INLINE void addCell(Lanes<N> cells, double sign, Row<N, C>& row) const {
    left.addCell(cells, sign, row);
    right.addCell(cells, RightSign * sign, row);
  }
  template <int N, int C>
  SPINDRIFT_INLINE void addFace(const Side<N>& side, double sign, Row<N, C>& row) const {
    left.addFace(side, sign, row);
    right.addFace(side, RightSign * sign, row);
  }
  bool isRounded() const { return left.isRounded() || right.isRounded(); }
  double bytes() const { return bytesOf(left, right); }
};

template <class Left, class Right>
using IfTerms = std::enable_if_t<std::is_base_of_v<Term, Left> && std::is_base_of_v<Term, Right>>;

template <class Left, class Right, class = IfTerms<Left, Right>>
Combination<Left, Right, 1> operator+(const Left& left, const Right& right) {
  return {{}, left, right};
}

template <class Left, class Right, class = IfTerms<Left, Right>>
Combination<Left, Right, -1> operator-(const Left& left, const Right& right) {
  return {{}, left, right};
}

template <int C>
struct TimeDerivative : Term {
  Array<double> volume;
  double newRate;
  double pastRate;
  Block<C> past;

  template <int N>
  SPINDRIFT_INLINE void addCell(Lanes<N> cells, double sign, Row<N, C>& row) const {
    const Pack<double, N> V = sign * load(volume, cells);
    row.diagonal += newRate * V;
    row.source += (pastRate * V) * load(past, cells);
  }
  double bytes() const { return bytesOf(volume, past); }
};

/// V (newRate x - pastRate past). A time scheme is nothing but these numbers and that field.
template <int C>
TimeDerivative<C> ddt(const Grid& grid, double newRate, double pastRate, const Block<C>& past) {
  return {{}, grid.volume, newRate, pastRate, past};
}

template <int C>
struct NetOutflow : Term {
  MixedBlock<C> flux;

  template <int N>
  SPINDRIFT_INLINE void addFace(const Side<N>& side, double sign, Row<N, C>& row) const {
    if (flux.size() > 0) row.source -= (sign * side.outward) * load(flux, side.face);
  }
  double bytes() const { return bytesOf(flux); }
};

/// The sum of a known flux, which may be empty.
template <int C>
NetOutflow<C> netOutflow(const MixedBlock<C>& flux) {
  return {{}, flux};
}

inline NetOutflow<1> div(const Array<double>& flux) { return netOutflow<1>(asBlock(flux)); }

/// By cell and per volume: a gain for each of C components, and last the rate at which x is lost.
template <int C>
using GainAndLoss = Block<C + 1>;

/// Takes rate * x off a cell's gain: implicitly, unless that would weaken the diagonal.
template <class Number, int N>
SPINDRIFT_INLINE void addLoss(Vec<Number, N>& source, Number rate, const Vec<Number, N - 1>& x) {
  source[N - 1] += larger(rate, Number{});
  for (int c = 0; c < N - 1; ++c) source[c] -= smaller(rate, Number{}) * x[c];
}

template <int C>
struct Source : Term {
  Array<double> volume;
  GainAndLoss<C> values;

  template <int N>
  SPINDRIFT_INLINE void addCell(Lanes<N> cells, double sign, Row<N, C>& row) const {
    if (values.extent(0) == 0) return;
    const auto integral = (sign * load(volume, cells)) * load(values, cells);
    for (int c = 0; c < C; ++c) row.source[c] -= integral[c];
    row.diagonal -= integral[C];
  }
  double bytes() const { return bytesOf(values); }
};

/// V (gain - rate x), or nothing if the values are empty.
template <int C>
Source<C> source(const Grid& grid, const GainAndLoss<C>& values) {
  return {{}, grid.volume, values};
}

/// One number, or one for each face.
struct Diffusivity {
  double uniform = 0;
  Array<double> byFace = {};

  template <class Faces>
  SPINDRIFT_INLINE auto operator()(Faces faces) const -> decltype(load(byFace, faces)) {
    return byFace.data() != nullptr ? load(byFace, faces)
                                    : decltype(load(byFace, faces)){} + uniform;
  }
};

template <int C>
struct Laplacian : Term {
  Diffusivity gamma;
  Array<double> conductance;
  Block<C> correction;

  template <int N>
  SPINDRIFT_INLINE void addFace(const Side<N>& side, double sign, Row<N, C>& row) const {
    const Pack<double, N> diffusivity = sign * gamma(side.face);
    const Pack<double, N> coefficient = diffusivity * load(conductance, side.face);
    row.diagonal -= coefficient;
    row.neighbour += coefficient;
    if (correction.extent(0) > 0) {
      row.source -= (diffusivity * side.outward) * load(correction, side.face);
    }
  }
  double bytes() const { return bytesOf(gamma.byFace, conductance, correction); }
};

/// The sum of gamma S . grad x. `correction` is the explicit part of S . grad x, or empty.
template <int C>
Laplacian<C> laplacian(const Grid& grid, const Diffusivity& gamma, const Block<C>& correction) {
  return {{}, gamma, grid.conductance, correction};
}

}  // namespace spindrift::fv
