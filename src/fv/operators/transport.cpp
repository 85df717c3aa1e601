#include "fv/operators/transport.hpp"

#include "fv/operators/convection.hpp"
#include "fv/operators/normal_correction.hpp"

namespace spindrift::fv {
namespace {

// The whole diffusion may be 1 + sin(theta) times its implicit part, and with an extrapolated
// correction anything over 4/3 is unstable. From 9 to 24 degrees, the implicit part therefore comes
// to gain sin(theta) of itself, which the explicit part gives back.
SPINDRIFT_INLINE Real overweight(Real sine) {
  return sine * smaller(larger(4.0 * sine - 0.6, Real{}), Real{} + 1.0);
}

// Whichever result is empty is left out. Boundary faces carry their own value under every scheme.
template <int C>
struct PrepareFaces {
  Transported<C> field;
  FaceCells cells;
  Centres centres;
  Block<3> area, correction;
  Array<double> linear, conductance, sine;
  SparseBlock<3> offsets;
  Index firstBoundaryFace;
  double psi;
  bool transposedStress;
  double dilatation;
  bool weighed;  // The couplings hold the convection's part already.
  MixedArray couplings;
  MixedBlock<C> explicitFlux;

  SPINDRIFT_INLINE void operator()(Rows faces) const {
    const ConvectionSettings& convection = field.convection;
    const auto owners = cells.owners[faces], neighbours = cells.neighbours[faces];
    const Real flux = load(field.flux, faces), interior = below(faces, firstBoundaryFace);
    ConvectedFaces<C> face{load(linear, faces), flux >= 0.0 ? interior : Real{}, {}, {}};

    // Each side's share of the face's diffusivity.
    Real own = field.diffusivity.at(owners), other = field.diffusivity.at(neighbours);
    if (field.diffusivity.harmonic) {
      const Real crossed = face.linear * own + (1.0 - face.linear) * other;
      own = other = interior > 0.0 ? (crossed > 0.0 ? own * other / crossed : Real{}) : other;
    }
    own *= face.linear;
    other *= 1.0 - face.linear;

    Real weight = face.linear + upwindShare(convection) * (face.upwind - face.linear);
    Real size = load(conductance, faces);
    if (convection.usesGradient() || explicitFlux.size() > 0) {
      const auto ownSlope = load(field.gradient, owners);
      const auto otherSlope = load(field.gradient, neighbours);
      if (convection.usesGradient() || psi < 1 || sine.size() > 0) {
        face.jump = load(field.x, neighbours) - load(field.x, owners);
      }
      face.gradient = choose(flux >= 0.0, ownSlope, otherSlope);
      if (field.convectedGradient.size() > 0) {
        face.gradient = choose(flux >= 0.0, load(field.convectedGradient, owners),
                               load(field.convectedGradient, neighbours));
      }

      Vec<Real, C> outflow{};
      if (convection.usesGradient()) {
        const auto from = load(centres.ofValues, owners), to = load(centres.ofValues, neighbours);
        if (convection.extrapolates()) {
          const auto reach = load(centres.ofFaces, faces) - choose(flux >= 0.0, from, to);
          outflow = extrapolation(convection, face, reach);
          if (C == 1 && convection.scheme == ConvectionScheme::WallUpwind) {
            const Real x = flux >= 0.0 ? load(field.x, owners)[0] : load(field.x, neighbours)[0];
            // What leaves beyond the cell's own value is damped by as much implicit diffusion.
            const Real excess = wallRatio(outflow[0]) - 1.0;
            const Real lean = (2.0 * face.upwind - 1.0) * interior * larger(excess, Real{});
            weight += lean;
            outflow[0] = excess * x + lean * face.jump[0];
          }
          outflow = (interior * flux) * outflow;
        } else {
          weight = limitedWeight(convection, face, to - from);
        }
      }
      const auto meanSlope = face.linear * ownSlope + (1.0 - face.linear) * otherSlope;
      if (convection.interpolates() && offsets.has(faces)) {
        const Real range = face.linear - face.upwind;
        const Real linearShare = range != 0.0 ? (weight - face.upwind) / range : Real{};
        outflow += (interior * linearShare * flux) * along(meanSlope, offsets(faces));
      }
      if (correction.size() > 0) {
        auto slope = along(meanSlope, load(correction, faces));
        if (psi < 1) slope = limitCorrection(slope, size * face.jump, psi);
        if (sine.size() > 0) {
          const Real excess = size * overweight(load(sine, faces));
          slope -= excess * face.jump;
          size += excess;
        }
        outflow -= (own + other) * slope;
      }
      if constexpr (C == 3) {
        if (transposedStress) {
          outflow -=
              transposedPart(own * ownSlope + other * otherSlope, load(area, faces), dilatation);
        }
      }
      if (explicitFlux.size() > 0) store(explicitFlux, faces, outflow);
    }
    if (couplings.size() == 0) return;
    const Real convected = weighed ? load(couplings, faces) : weight * flux;
    store(couplings, faces, convected + (own + other) * size);
  }
};

template <int C>
void prepareFaces(const Grid& grid, const Schemes& schemes, const Transported<C>& field,
                  bool weighed, const MixedArray& couplings, const MixedBlock<C>& explicitFlux) {
  if (couplings.size() + explicitFlux.size() == 0) return;
  noteFootprint("fv::prepareFaces", grid.faceCells, grid.weight, grid.conductance, grid.correction,
                field.flux, field.gradient, field.diffusivity.field, field.diffusivity.other,
                couplings, explicitFlux);
  if (field.convection.usesGradient())
    noteFootprint("fv::prepareFaces", field.x, grid.centres.ofValues);
  if (field.convection.extrapolates()) noteFootprint("fv::prepareFaces", grid.centres.ofFaces);
  if (C == 3 && schemes.transposedStress) noteFootprint("fv::prepareFaces", grid.area);
  forEachPack("fv::prepareFaces", grid.sizes.faces,
              PrepareFaces<C>{field, grid.faceCells, grid.centres, grid.area, grid.correction,
                              grid.weight, grid.conductance, grid.sine, grid.skewness.offset,
                              grid.sizes.firstBoundaryFace, schemes.correctionLimit(),
                              schemes.transposedStress, schemes.dilatation, weighed, couplings,
                              explicitFlux});
}

// A free value is carried at the face's centre, and a given one diffuses from the normal's
// foot.
template <int C>
void offsetBoundary(const Grid& grid, const Transported<C>& field,
                    const MixedBlock<C>& explicitFlux) {
  const ConditionView<C> conditions = field.field->conditions.view();
  const SparseBlock<3> offsets = grid.skewness.offset;
  const Array<double> conductance = grid.conductance;
  forEach(
      "fv::offsetBoundary", grid.boundary.count, SPINDRIFT_KERNEL(Index b) {
        const Lanes<1> face{conditions.faces.firstFace + b}, cell{conditions.faces.cell(b)};
        const double carried = field.convection.scheme == ConvectionScheme::Upwind
                                   ? 0
                                   : (1 - conditions.fraction(b)) * load(field.flux, face);
        const double gamma = field.diffusivity.at(conditions.faces.firstValue + b);
        store(explicitFlux, face,
              load(explicitFlux, face) +
                  carried * along(load(field.gradient, cell), offsets(face)) -
                  (gamma * load(conductance, face)) * conditions.toFoot(b));
      });
}

// As in OpenFOAM, a limiter that is not in its V form judges a vector by its square.
template <int C>
void weighBySquare(const Grid& grid, const Schemes& schemes, const Transported<C>& field,
                   const MixedArray& couplings, ScratchPool& scratch) {
  const auto squareLease = scratch.block<1>(grid.sizes.values);
  const auto slope = scratch.block<3>(grid.sizes.values);
  const Block<1> square = *squareLease;
  const Block<C> x = field.x;
  forEachPack(
      "fv::square", grid.sizes.values,
      SPINDRIFT_KERNEL(Rows at) { store(square, at, {dot(load(x, at), load(x, at))}); });
  gradient<1>(grid, square, *slope, schemes.gradient);
  prepareFaces<1>(grid, schemes, {square, *slope, field.flux, {}, field.convection}, false,
                  couplings, {});
}

}  // namespace

template <int C>
Transport<C>::Transport(const Grid& grid, const Schemes& schemes, const Transported<C>& field,
                        ScratchPool& scratch)
    : grid_(grid),
      field_(field),
      couplings_(scratch.array(field.convection.scheme != ConvectionScheme::Linear ||
                                       field.diffusivity.varies() || grid.sine.size() > 0 ||
                                       (C == 3 && schemes.blend)
                                   ? grid.sizes.faces
                                   : 0,
                               field.precision)),
      explicitFlux_(
          scratch.block<C>(hasExplicitFlux(grid, schemes, field.convection) ? grid.sizes.faces : 0,
                           field.precision)) {
  const ConvectionSettings& convection = field.convection;
  const bool bySquare = C > 1 && convection.usesGradient() && !convection.extrapolates() &&
                        !convection.isVectorForm();
  if (bySquare) weighBySquare(grid, schemes, field, *couplings_, scratch);
  const auto own =
      scratch.block<3 * C>(convection.hasOwnGradient ? grid.sizes.values : 0, field.precision);
  if (convection.hasOwnGradient) {
    gradient<C>(grid, *field.field, *own, convection.gradient);
    field_.convectedGradient = *own;
  }
  prepareFaces<C>(grid, schemes, field_, bySquare, *couplings_, *explicitFlux_);
  if (grid.skewness.exists()) offsetBoundary<C>(grid, field_, *explicitFlux_);
}

// Both arrays are linear in a scheme's weight and correction, and the rest of them is the same.
template <int C>
void Transport<C>::blend(const Schemes& schemes, const ConvectionBlend& blend, double step,
                         const Block<1>& shares, ScratchPool& scratch) const {
  Transported<C> field = field_;
  field.convectedGradient = {};
  field.convection = blend.second;
  const Transport second(grid_, schemes, field, scratch);
  const MixedArray couplings = *couplings_, otherCouplings = *second.couplings_;
  const Array<double> flux = field.flux;
  const MixedBlock<C> outflow = *explicitFlux_, otherOutflow = *second.explicitFlux_;
  const FaceCells cells = grid_.faceCells;
  const Block<3> area = grid_.area, centres = grid_.centres.ofValues;
  const Array<double> weight = grid_.weight;
  const double low = blend.lowCourant, range = blend.highCourant - low;
  forEachPack(
      "fv::blendSchemes", grid_.sizes.faces, SPINDRIFT_KERNEL(Rows faces) {
        Real share{};
        if (shares.size() > 0) {
          share = cells.interpolate(faces, shares, load(weight, faces))[0];
        } else {
          const auto S = load(area, faces), span = cells.jump(faces, centres);
          const Real swept = squareRoot(dot(S, S) * dot(span, span));
          const Real courant = swept > 0.0 ? step * magnitude(load(flux, faces)) / swept : Real{};
          share = smaller(larger((courant - low) * (1 / range), Real{}), Real{} + 1.0);
        }
        store(couplings, faces,
              (1.0 - share) * load(couplings, faces) + share * load(otherCouplings, faces));
        store(outflow, faces,
              (1.0 - share) * load(outflow, faces) + share * load(otherOutflow, faces));
      });
}

template class Transport<1>;
template class Transport<3>;

}  // namespace spindrift::fv
