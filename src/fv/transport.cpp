#include "fv/transport.hpp"

#include "fv/convection.hpp"
#include "fv/normal_correction.hpp"

namespace spindrift::fv {
namespace {

// Whichever of the three results is empty is left out. Boundary faces carry their own value under
// every scheme.
template <int C>
struct PrepareFaces {
  Transported<C> field;
  FaceCells cells;
  FaceOffsets offsets;
  Block<3> area, correction;
  Array<double> linear, conductance;
  Index firstBoundaryFace;
  double psi;
  bool transposedStress;
  Array<double> weights, diffusivity;
  Block<C> explicitFlux;

  SPINDRIFT_INLINE void operator()(Rows faces) const {
    const ConvectionSettings& convection = field.convection;
    const auto owners = cells.owners[faces], neighbours = cells.neighbours[faces];
    const Real flux = load(field.flux, faces), interior = below(faces, firstBoundaryFace);
    ConvectedFaces<C> face{load(linear, faces), flux >= 0.0 ? interior : Real{}, {}, {}};

    // Each side's share of the face's diffusivity.
    Real own = Real{} + field.diffusivity.base, other = own;
    if (diffusivity.size() > 0) {
      own += field.diffusivity.scale * load(field.diffusivity.field, owners)[0];
      other += field.diffusivity.scale * load(field.diffusivity.field, neighbours)[0];
    }
    own *= face.linear;
    other *= 1.0 - face.linear;
    if (diffusivity.size() > 0) store(diffusivity, faces, own + other);

    Real weight = face.linear + upwindShare(convection) * (face.upwind - face.linear);
    if (convection.usesGradient() || explicitFlux.size() > 0) {
      const auto ownSlope = load(field.gradient, owners);
      const auto otherSlope = load(field.gradient, neighbours);
      face.jump = load(field.x, neighbours) - load(field.x, owners);
      face.gradient = choose(flux >= 0.0, ownSlope, otherSlope);

      Vec<Real, C> outflow{};
      if (convection.extrapolates()) {
        const auto reach =
            choose(flux >= 0.0, load(offsets.toFace, faces), -load(offsets.fromFace, faces));
        outflow = (interior * flux) * extrapolation(convection, face, reach);
      } else if (convection.usesGradient()) {
        weight = limitedWeight(convection, face, offsets.span(faces));
      }
      if (correction.size() > 0) {
        auto slope = along(face.linear * ownSlope + (1.0 - face.linear) * otherSlope,
                           load(correction, faces));
        if (psi < 1) slope = limitCorrection(slope, load(conductance, faces) * face.jump, psi);
        outflow -= (own + other) * slope;
      }
      if constexpr (C == 3) {
        if (transposedStress) {
          outflow -= transposedPart(own * ownSlope + other * otherSlope, load(area, faces));
        }
      }
      if (explicitFlux.size() > 0) store(explicitFlux, faces, outflow);
    }
    if (weights.size() > 0) store(weights, faces, weight);
  }
};

template <int C>
void prepareFaces(const Grid& grid, const Schemes& schemes, const Transported<C>& field,
                  const Array<double>& weights, const Array<double>& diffusivity,
                  const Block<C>& explicitFlux) {
  if (weights.size() + diffusivity.size() + explicitFlux.size() == 0) return;
  forEachPack(
      "fv::prepareFaces", grid.sizes.faces,
      PrepareFaces<C>{field, grid.faceCells, grid.offsets, grid.area, grid.correction, grid.weight,
                      grid.conductance, grid.sizes.firstBoundaryFace, schemes.correctionLimit(),
                      schemes.transposedStress, weights, diffusivity, explicitFlux});
}

// As in OpenFOAM, a limiter that is not in its V form judges a vector by its square.
template <int C>
void weighBySquare(const Grid& grid, const Schemes& schemes, const Transported<C>& field,
                   const Array<double>& weights, ScratchPool& scratch) {
  const auto squareLease = scratch.block<1>(grid.sizes.values);
  const auto slope = scratch.block<3>(grid.sizes.values);
  const Block<1> square = *squareLease;
  const Block<C> x = field.x;
  forEachPack(
      "fv::square", grid.sizes.values,
      SPINDRIFT_KERNEL(Rows at) { store(square, at, {dot(load(x, at), load(x, at))}); });
  gradient<1>(grid, square, *slope, schemes.gradient);
  prepareFaces<1>(grid, schemes, {square, *slope, field.flux, {}, field.convection}, weights, {},
                  {});
}

}  // namespace

template <int C>
Transport<C>::Transport(const Grid& grid, const Schemes& schemes, const Transported<C>& field,
                        ScratchPool& scratch)
    : grid_(grid),
      field_(field),
      weights_(scratch.array(
          field.convection.scheme == ConvectionScheme::Linear ? 0 : grid.sizes.faces)),
      diffusivity_(scratch.array(field.diffusivity.field.size() > 0 ? grid.sizes.faces : 0)),
      explicitFlux_(scratch.block<C>(
          hasExplicitFlux(grid, schemes, field.convection) ? grid.sizes.faces : 0)) {
  const ConvectionSettings& convection = field.convection;
  const bool bySquare = C > 1 && convection.usesGradient() && !convection.extrapolates() &&
                        !convection.isVectorForm();
  if (bySquare) weighBySquare(grid, schemes, field, *weights_, scratch);
  prepareFaces<C>(grid, schemes, field, bySquare ? Array<double>() : *weights_, *diffusivity_,
                  *explicitFlux_);
}

template class Transport<1>;
template class Transport<3>;

}  // namespace spindrift::fv
