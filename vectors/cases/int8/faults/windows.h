// Faults in where a window lies.
#pragma once

#include "reference/patterns/window.h"
#include "vectors/cases/int8/faults/kinds.h"

namespace assay::int8 {

using WindowOf = Window (*)(const Case& valid);

void add_window_faults(Catalogue& catalogue, WindowOf window_of);

// Writes the padding into x, as lanes of this value.
void pad_with(Case& test, const Window& window, std::int64_t value);

}  // namespace assay::int8
