#include "oracle/formulas/window.h"

#include <algorithm>

namespace assay::opinion {

std::int64_t Slide::outputs() const {
  return (input - (is_padded ? 1 : reach()) + stride) / stride;
}

std::int64_t Slide::start(std::int64_t output) const {
  const std::int64_t covered = (outputs() - 1) * stride + reach();
  return output * stride - std::max<std::int64_t>(covered - input, 0) / 2;
}

Window Window::over(const Shape& image, std::int64_t filter_h, std::int64_t filter_w,
                    const AttributeLookup& attributes) {
  const bool is_padded = attributes.text("padding") == "SAME";
  return {{image[1], filter_h, attributes.integer("stride_h"), 1, is_padded},
          {image[2], filter_w, attributes.integer("stride_w"), 1, is_padded}};
}

Refusal Window::check() const {
  for (const Slide& slide : {down, across}) {
    if (slide.filter < 1 || slide.stride < 1 || slide.dilation < 1)
      return rejected("a stride, dilation or filter size is not positive");
    if (slide.outputs() < 0) return rejected("an output size is negative");
  }
  return std::nullopt;
}

}  // namespace assay::opinion
