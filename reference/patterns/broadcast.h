// NumPy's broadcasting: shapes align on the right, and an extent of 1 stretches.
#pragma once

#include <optional>

#include "reference/core/attributes.h"
#include "reference/core/shape.h"

namespace assay::frame {

// Nothing if two extents differ and neither is 1.
std::optional<Shape> broadcast_shape(const Shape& a, const Shape& b);

// The lane of an operand that the result's `index` reads.
inline std::size_t broadcast_lane(const Index& index, const Shape& operand) {
  const std::size_t absent_axes = index.size() - operand.size();
  std::int64_t lane = 0;
  for (std::size_t axis = 0; axis < operand.size(); ++axis) {
    lane = lane * operand[axis] + (operand[axis] == 1 ? 0 : index[absent_axes + axis]);
  }
  return lane;
}

// How far the operand moves for one step along each axis of the result.
Integers broadcast_steps(const Shape& operand, std::size_t result_rank);

// The loops that a kernel needs once it merges neighbouring axes that stretch the same operand.
std::int64_t broadcast_runs(const Shape& a, const Shape& b);

}  // namespace assay::frame
