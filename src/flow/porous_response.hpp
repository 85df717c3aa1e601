#pragma once

#include "flow/coupling.hpp"
#include "physics/sources.hpp"

namespace spindrift {

/// Adds the porous zones' drag to an equation that has been relaxed without it.
void addUnrelaxedDrag(const Grid& grid, const Sources& sources, const Field<3>& U,
                      const fv::Equation<3>& momentum, ScratchPool& scratch);

/// Takes the drag -R U into the coupling whole, so that rAU becomes the tensor T = (A I + R)^-1:
///   U = T (H - grad p).
/// A strong resistance across the flow then does not slow the iterations along it.
class PorousResponse {
 public:
  /// The grid must outlive it.
  explicit PorousResponse(const Grid& grid);

  /// Takes R from the present velocity.
  void update(const Sources& sources, const Field<3>& U) const;

  /// Sets T from the split, whose HbyA becomes T H.
  void absorb(const MomentumSplit& split) const;

  /// rAU_f = n . T_f . n
  void setFaceResponse(const Array<double>& rAUf) const;

  /// Sets `result` to `correction`, which may be empty, plus what else S . T_f . grad p / rAU_f
  /// holds.
  void addCrossFlow(const Block<1>& correction, const Array<double>& rAUf, const Block<3>& gradP,
                    const Block<1>& result) const;

  void correctVelocity(const Field<3>& U, const Block<3>& gradP, const MomentumSplit& split) const;

 private:
  const Grid& grid_;
  Block<9> resistance_;
  Block<9> response_;
};

}  // namespace spindrift
