#include "oracle/formulas/shapes.h"

#include <algorithm>

namespace assay::opinion {

std::int64_t lane_count(const Shape& shape) {
  std::int64_t count = 1;
  for (const std::int64_t extent : shape) {
    if (__builtin_mul_overflow(count, extent, &count)) count = INT64_MAX;
  }
  return count;
}

Refusal check_size(const Shape& result) {
  if (lane_count(result) > 1 << 27) return beyond_limits("the result has more than 2^27 elements");
  return std::nullopt;
}

Shape aligned_right(Shape shape, std::size_t rank) {
  shape.insert(shape.begin(), rank - shape.size(), 1);
  return shape;
}

std::optional<Shape> broadcast_shape(const Shape& a, const Shape& b) {
  const std::size_t rank = std::max(a.size(), b.size());
  Shape shape = aligned_right(a, rank);
  const Shape other = aligned_right(b, rank);
  for (std::size_t axis = 0; axis < rank; ++axis) {
    if (shape[axis] == 1) shape[axis] = other[axis];
    if (other[axis] != 1 && other[axis] != shape[axis]) return std::nullopt;
  }
  return shape;
}

}  // namespace assay::opinion
