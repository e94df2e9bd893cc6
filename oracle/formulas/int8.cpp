#include "oracle/formulas/int8.h"

#include "oracle/formulas/by_eigen.h"

namespace assay::opinion {

Refusal check_int8_by_axis(const Operand& x, const Shape& shape) {
  if (x.scales.size() <= 1) return check_int8({&x});
  if (x.axis < 0 || x.axis >= std::ssize(shape) || shape[x.axis] != std::ssize(x.scales))
    return undefined("the scales do not fit their axis");
  for (std::size_t i = 0; i < x.scales.size(); ++i) {
    const Operand one{.type = x.type, .scales = {x.scales[i]}, .zero_points = {x.zero_points[i]}};
    if (const Refusal refusal = check_int8({&one})) return refusal;
  }
  return std::nullopt;
}

Integers scale_positions(const Operand& x, const Shape& shape) {
  Shape of_scales(shape.size(), 1);
  if (x.scales.size() > 1) of_scales[x.axis] = shape[x.axis];
  return broadcast_positions(of_scales, shape);
}

}  // namespace assay::opinion
