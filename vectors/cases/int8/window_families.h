// Windows that convolutions and pools are both tried on.
#pragma once

#include <functional>

#include "reference/patterns/window.h"
#include "vectors/cases/int8/drawing.h"
#include "vectors/cases/traits.h"

namespace assay::int8 {

// Makes an ordinary case of the op, with this window.
using MakeWindowed = std::function<Case(Draw& draw, const Window& window)>;

// The families windows, skipped-inputs, long-axes and wide-windows.
Families window_families(const MakeWindowed& make, bool dilates);

// Each breaks one of a window's constraints, in a case whose filter is 3 x 3.
std::vector<Spoiler> bad_windows();
Window three_by_three();

std::vector<std::string_view> window_phrases();
TraitSet window_traits(const Window& window);

}  // namespace assay::int8
