#include "conformance/backends/simd/routines/filter/filter.h"

#include "conformance/backends/adapter/shapes.h"

namespace assay::simd {

Filter filter_of(assay_call* call, std::int32_t axis) {
  const Affine x = i8_affine(call->inputs[0]);
  const Affine y = i8_affine(call->outputs[0]);
  const assay_tensor& w = call->inputs[1];
  const std::size_t channels = w.shape[axis];
  adapter::require(adapter::has_type(w, w.packed ? "i4" : "i8"),
                   "the weights must be i8, or packed i4");
  adapter::require(w.scale_count == 1 || w.scale_count == channels,
                   "w must have one scale, or one for each output channel");
  std::vector<Multiplier> multipliers;
  for (std::size_t i = 0; i < w.scale_count; ++i)
    multipliers.push_back(i8_multiplier_of(double{x.scale} * w.scales[i] / y.scale));
  multipliers.resize(channels, multipliers.front());
  Filter filter{static_cast<const std::int8_t*>(w.data), adapter::bias_of(call, channels),
                std::move(multipliers), x.zero, i8_range(y, activation_bounds(call))};
  if (w.packed) {
    auto widened = std::make_shared<std::vector<std::int8_t>>(w.count);
    for (std::size_t i = 0; i < w.count; ++i)
      (*widened)[i] = static_cast<std::int8_t>(assay_int4_at(w.data, i));
    filter.weights = widened->data();
    filter.widened = std::move(widened);
  }
  return filter;
}

}  // namespace assay::simd
