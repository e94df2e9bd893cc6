#include "oracle/formulas/resize.h"

#include <algorithm>

namespace assay::opinion {

Resize::Resize(const Question& question)
    : x(question.input(0)),
      shape(x.shape),
      aligns_corners(question.attributes.integer("align_corners") != 0),
      has_half_pixels(question.attributes.integer("half_pixel_centers") != 0) {
  std::ranges::copy(lanes_of<std::int32_t>(question.input(1)), shape.begin() + 1);
}

Refusal Resize::check_extents() const {
  for (const std::int64_t extent : {x.shape[1], x.shape[2], shape[1], shape[2]}) {
    if (extent == 0 || extent > 1 << 20)
      return undefined("a height or width is not from 1 to 2^20");
  }
  return check_size(shape);
}

float Resize::scale(std::size_t axis) const {
  const std::int64_t ends = aligns_corners && shape[axis] > 1 ? 1 : 0;
  return static_cast<float>(x.shape[axis] - ends) / static_cast<float>(shape[axis] - ends);
}

Refusal check_image(const Question& question) {
  if (question.input(0).shape.size() != 4 || question.input(1).shape != Shape{2})
    return rejected("x does not have rank 4, or the size is not two numbers");
  if (std::ranges::min(lanes_of<std::int32_t>(question.input(1))) < 1)
    return rejected("the size is not positive");
  return std::nullopt;
}

}  // namespace assay::opinion
