// The tensors of a variadic input, side by side along one axis of the output.
#pragma once

#include <memory>

#include "reference/lane/layout.h"

namespace assay::frame {

// Each tensor has the output's extents before that axis.
std::unique_ptr<Layout> joined(const Case& valid, const Shape& result, std::size_t axis);

}  // namespace assay::frame
