#include "reference/core/shape.h"

#include "reference/numeric/word.h"

namespace assay {

std::size_t element_count(const Shape& shape) {
  Bits count = 1;
  for (const std::int64_t extent : shape) count = std::min(count * extent, Bits{1} << 62);
  return static_cast<std::size_t>(count);
}

Index index_of(std::size_t lane, const Shape& shape) {
  Index index(shape.size());
  for (std::size_t axis = shape.size(); axis-- > 0;) {
    index[axis] = static_cast<std::int64_t>(lane % shape[axis]);
    lane /= shape[axis];
  }
  return index;
}

}  // namespace assay
