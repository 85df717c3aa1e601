#pragma once

// How kernels get from cells to faces and back. These are small handles, copied into each kernel.

#include "base/core/rotation.hpp"
#include "parallel/device/mixed.hpp"
#include "parallel/device/packed_indices.hpp"
#include "parallel/device/slices.hpp"

namespace spindrift {

/// One face of each of N cells, seen from those cells. On a boundary the neighbour is the face's
/// own value, so kernels need no case for it.
template <int N>
struct Side {
  using Number = Pack<double, N>;

  Lanes<N> cell;
  Gather<N> face;
  Gather<N> neighbour;
  Number outward;  ///< 1 where the face's area vector leaves the cell, -1 where it enters.

  /// The neighbour's share of a face value, given the owners' shares.
  SPINDRIFT_INLINE Number neighbourShare(const Array<double>& weights) const {
    const Number weight = load(weights, face);
    return outward > 0.0 ? 1.0 - weight : weight;
  }
};

/// A cell's face slots are its matrix row.
struct CellFaces {
  Slices slices;
  PackedIndices faces;
  PackedIndices neighbours;

  template <int N>
  SPINDRIFT_INLINE SlotRange<N> slots(Lanes<N> cells) const {
    return slices.slots(cells);
  }

  template <int N>
  SPINDRIFT_INLINE Side<N> side(Lanes<N> cells, Lanes<N> slot) const {
    const Gather<N> neighbour = neighbours[slot];
    const Pack<double, N> one = Pack<double, N>{} + 1.0;
    return {cells, faces[slot], neighbour, numbers(neighbour) > numbers(cells) ? one : -one};
  }

  double bytes() const { return bytesOf(slices.starts, faces, neighbours); }
};

struct FaceCells {
  PackedIndices owners;
  PackedIndices neighbours;

  /// weight * x_owner + (1 - weight) * x_neighbour
  template <class Values>
  SPINDRIFT_INLINE auto interpolate(Rows faces, const Values& x, Real weight) const {
    return weight * load(x, owners[faces]) + (1.0 - weight) * load(x, neighbours[faces]);
  }

  /// x_neighbour - x_owner
  template <int C>
  SPINDRIFT_INLINE Vec<Real, C> jump(Rows faces, const Block<C>& x) const {
    return load(x, neighbours[faces]) - load(x, owners[faces]);
  }

  double bytes() const { return bytesOf(owners, neighbours); }
};

/// Where the faces and the values lie, without the empty directions. A ghost lies where its face
/// sees it, and a boundary value on the normal through its cell's centre.
struct Centres {
  Block<3> ofFaces;
  Block<3> ofValues;

  /// From the cells' centres to their faces'. It is zero in padding.
  template <int N>
  SPINDRIFT_INLINE Vec<Pack<double, N>, 3> reach(const Side<N>& side) const {
    return below(side.face, static_cast<Index>(ofFaces.extent(0)) - 1) *
           (load(ofFaces, side.face) - load(ofValues, side.cell));
  }
};

/// A vector for each slot, in single precision. The three components of a column of slots lie
/// together, so that a kernel reads them as one stream.
struct SlotVectors {
  Array<float> values;

  SPINDRIFT_INLINE bool exist() const { return values.extent(0) > 0; }

  template <int N>
  SPINDRIFT_INLINE static Lanes<N> placeOf(Lanes<N> slot, int c) {
    const auto at = static_cast<unsigned>(slot.first);
    return {static_cast<Index>((3 * (at / sliceWidth) + c) * sliceWidth + at % sliceWidth)};
  }

  SPINDRIFT_INLINE Vec<Real, 3> operator()(Rows slot) const {
    Vec<Real, 3> vector;
    for (int c = 0; c < 3; ++c)
      vector[c] = convert<double, doubleLanes>(load(values, placeOf(slot, c)));
    return vector;
  }

  SPINDRIFT_INLINE void set(Rows slot, const Vec<Real, 3>& vector) const {
    for (int c = 0; c < 3; ++c)
      store(values, placeOf(slot, c), convert<float, doubleLanes>(vector[c]));
  }
};

/// What gradients read of the geometry, as they would otherwise gather it from the faces.
struct SlotGeometry {
  SlotVectors sharedAreas;  ///< The outward S, times the neighbour's share in the face's value.
  SlotVectors reaches;      ///< To where a limiter tries the gradient.
};

/// One of the two sides of an axisymmetric mesh. The cell beyond it is its own cell, turned by R:
/// mirrored in the plane midway between the sides, and then in this one. So
///   (x + R x) / 2 = x - (n . x) n + (m . x) passage.
struct WedgeFace {
  Vec3 normal;    ///< n
  Vec3 midPlane;  ///< m, that plane's normal. Zero on other faces.

  SPINDRIFT_INLINE Vec3 passage() const { return 2 * dot(normal, midPlane) * normal - midPlane; }

  SPINDRIFT_INLINE Rotation rotation() const {
    Rotation R;
    for (int i = 0; i < 3; ++i) {
      R.rows[i] += 2.0 * (passage()[i] * midPlane - normal[i] * normal);
    }
    return R;
  }
};

/// The faces of all physical patches, in one list.
struct BoundaryFaces {
  Index count = 0;
  Index firstFace = 0;
  Index firstValue = 0;
  Array<Index> cell;
  Block<3> normal;
  Array<double> distance;  ///< From the cell's centre, along the normal.
  Block<3> midPlane;       ///< Empty without a wedge.

  SPINDRIFT_INLINE bool hasWedge() const { return midPlane.extent(0) > 0; }
  SPINDRIFT_INLINE WedgeFace wedge(Index b) const {
    return {load(normal, Lanes<1>{b}), load(midPlane, Lanes<1>{b})};
  }

  template <int C>
  SPINDRIFT_INLINE Vec<double, C> normalGradient(Index b, const Block<C>& x) const {
    return (load(x, Lanes<1>{firstValue + b}) - load(x, Lanes<1>{cell(b)})) / distance(b);
  }
};

/// The cells that touch the boundary, each with its boundary faces.
struct BoundaryCells {
  Index count = 0;
  Array<Index> offsets;
  Array<Index> faces;
  Array<Index> offsetsByCell;  ///< The same offsets, for all cells and the padding.
};

}  // namespace spindrift
