#pragma once

#include "settings/flow.hpp"

namespace spindrift {

/// The lengths of a grid's arrays, and which terms it gives rise to.
struct GridShape {
  double cells, values, faces;
  bool needsCorrection;
  bool isSkewed;
};

/// The most doubles that a step has on loan from its scratch pool at once.
double workArraySize(const FlowSettings& settings, const GridShape& grid);

}  // namespace spindrift
