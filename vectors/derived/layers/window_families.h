// Windows that convolutions and pools are both tried on.
#pragma once

#include <functional>

#include "reference/patterns/window.h"
#include "vectors/cases/int8/drawing.h"

namespace assay::int8 {

// Makes an ordinary case of the op, with this window.
using MakeWindowed = std::function<Case(Draw& draw, const Window& window)>;

// The families windows, skipped-inputs, long-axes and wide-windows.
Families window_families(const MakeWindowed& make, bool dilates);

Window three_by_three();

}  // namespace assay::int8
