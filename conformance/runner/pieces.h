// Cuts an elementwise case that a backend cannot hold.
#pragma once

#include <optional>
#include <utility>

#include "reference/core/case.h"

namespace assay {

// The two halves along the result's outermost axis that has any. Operands that are stretched along
// it stay whole, so the pieces still broadcast. Nothing if the case cannot be cut.
std::optional<std::pair<Golden, Golden>> halves_of(const Golden& golden);

}  // namespace assay
