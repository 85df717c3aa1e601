#pragma once

#include <vector>

#include "core/errors.hpp"
#include "expression/expression.hpp"
#include "settings/choice.hpp"

namespace spindrift {

/// What a patch is, physically. A kind chooses every field's condition.
enum class BoundaryKind { Wall, Inlet, Outlet, Symmetry, Slip, Empty, Periodic };
inline constexpr Choice<BoundaryKind> boundaryKinds[] = {
    {"wall", BoundaryKind::Wall},         {"inlet", BoundaryKind::Inlet},
    {"outlet", BoundaryKind::Outlet},     {"symmetry", BoundaryKind::Symmetry},
    {"slip", BoundaryKind::Slip},         {"empty", BoundaryKind::Empty},
    {"periodic", BoundaryKind::Periodic},
};

enum class ConditionType {
  FixedValue,
  FixedGradient,  ///< Along the outward normal.
  WallVelocity,   ///< A fixed value without its normal part, so that a faceted wall stays tight.
  Slip,           ///< No normal component, and no gradient of the others.
};

/// One field's condition on one patch. Empty and periodic patches ignore theirs.
struct Condition {
  ConditionType type = ConditionType::FixedGradient;
  std::vector<Expression> value = {};  ///< The value or gradient by component; empty means zero.
  Location where = {};
};

}  // namespace spindrift
