#pragma once

namespace spindrift {

/// In mixed precision, values that are made anew in each iteration are kept in single precision.
/// The unknowns stay in double.
enum class Precision { Double, Mixed };

}  // namespace spindrift
