// A second opinion on tfl.resize_nearest_neighbor, from the host's floats.
#include <algorithm>
#include <cmath>

#include "oracle/formulas/resize.h"

namespace assay::opinion::tfl::resize_nearest_neighbor {
namespace {

Integers nearest_along(const Resize& resize, std::size_t axis) {
  Integers sources;
  for (std::int64_t i = 0; i < resize.shape[axis]; ++i) {
    const float centre = static_cast<float>(2 * i + (resize.has_half_pixels ? 1 : 0)) / 2;
    const float position = centre * resize.scale(axis);
    const float whole = resize.aligns_corners ? std::round(position) : std::floor(position);
    sources.push_back(std::min(static_cast<std::int64_t>(whole), resize.x.shape[axis] - 1));
  }
  return sources;
}

Opinion answer(const Question& question) {
  if (!question.has_operands(2)) return rejected("it takes x and the size");
  if (const Refusal refusal = check_moved_types(question, {1})) return *refusal;
  if (const Refusal refusal = check_image(question)) return *refusal;
  const Resize resize(question);
  const Operand& x = resize.x;
  if (const Refusal refusal = check_same_quantization(x, question.declared_outputs))
    return *refusal;
  if (const Refusal refusal = resize.check_extents()) return *refusal;
  Output result{resize.shape, {}};
  if (lane_count(result.shape) == 0) return computed(std::move(result));
  const Integers rows = nearest_along(resize, 1);
  const Integers columns = nearest_along(resize, 2);
  for (std::int64_t image = 0; image < x.shape[0]; ++image) {
    for (const std::int64_t row : rows) {
      for (const std::int64_t column : columns)
        append_elements(result, x, ((image * x.shape[1] + row) * x.shape[2] + column) * x.shape[3],
                        x.shape[3]);
    }
  }
  return computed(std::move(result));
}

}  // namespace

Methods methods() { return {{answer}}; }

}  // namespace assay::opinion::tfl::resize_nearest_neighbor
