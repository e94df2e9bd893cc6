#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace assay {

using Shape = std::vector<std::int64_t>;
using Index = std::vector<std::int64_t>;

inline constexpr std::size_t kMaxRank = 64;
inline constexpr std::int64_t kMaxExtent = INT32_MAX;

// Saturates at 2^62, far past any limit.
std::size_t element_count(const Shape& shape);

// Row-major, both ways.
Index index_of(std::size_t lane, const Shape& shape);
inline std::size_t lane_of(const Index& index, const Shape& shape) {
  std::int64_t lane = 0;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) lane = lane * shape[axis] + index[axis];
  return lane;
}

// To the next index in row-major order, and from the last to the first.
inline void go_to_next(Index& index, const Shape& shape) {
  for (std::size_t axis = shape.size(); axis-- > 0;) {
    if (++index[axis] < shape[axis]) break;
    index[axis] = 0;
  }
}

// Calls visit(lane, index) in row-major order.
template <typename Visit>
void for_each_index(const Shape& shape, Visit visit) {
  Index index(shape.size(), 0);
  const std::size_t count = element_count(shape);
  for (std::size_t lane = 0; lane < count; ++lane) {
    visit(lane, index);
    go_to_next(index, shape);
  }
}

}  // namespace assay
