// Counting lanes, and NumPy's rule for two shapes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "oracle/opinion/opinion.h"
#include "oracle/opinion/refusal.h"

namespace assay::opinion {

// No extent is negative. Saturates, because the other extents of an empty tensor may be anything.
std::int64_t lane_count(const Shape& shape);

// For a result that can outgrow its operands. The limit is that of a tensor in a case.
Refusal check_size(const Shape& result);

Shape aligned_right(Shape shape, std::size_t rank);

std::optional<Shape> broadcast_shape(const Shape& a, const Shape& b);

}  // namespace assay::opinion
