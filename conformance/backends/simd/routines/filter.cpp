#include "conformance/backends/simd/routines/filter.h"

namespace assay::simd {
namespace {

template <typename T>
std::vector<double> biases_of(const assay_tensor& bias) {
  const auto* first = static_cast<const T*>(bias.data);
  return {first, first + bias.count};
}

std::vector<double> checked_biases(const assay_tensor& bias, Element x, std::ptrdiff_t channels) {
  adapter::require(std::cmp_equal(bias.count, channels),
                   "the bias must have an element for each output channel");
  if (x == Element::i16 && adapter::has_type(bias, "i64")) return biases_of<std::int64_t>(bias);
  adapter::require(adapter::has_type(bias, x == Element::f32 ? "f32" : "i32"),
                   "no kernel for this type of bias");
  return x == Element::f32 ? biases_of<float>(bias) : biases_of<std::int32_t>(bias);
}

}  // namespace

Scaling filter_scaling(assay_call* call, std::ptrdiff_t channels, std::string_view bias_type) {
  const assay_tensor& w = call->inputs[1];
  const assay_tensor& y = call->outputs[0];
  const assay_tensor* bias = adapter::optional_input(call, 2);
  const Element type = element_of(call->inputs[0]);
  adapter::require(type != Element::ui8 && element_of(y) == type, "no kernel for these types");
  Scaling scaling{type,
                  bias ? checked_biases(*bias, type, channels) : std::vector<double>(channels),
                  activation_bounds(call)};
  if (type == Element::f32) {
    adapter::require(adapter::has_type(w, "f32"), "the weights must be f32");
    return scaling;
  }
  adapter::require(adapter::has_type(w, w.packed ? "i4" : "i8"),
                   "the weights must be i8, or packed i4");
  adapter::require(w.scale_count == 1 || std::cmp_equal(w.scale_count, channels),
                   "w must have one scale, or one for each output channel");
  scaling.range = range_of(y, scaling.bounds);
  const double x_scale = affine_of(call->inputs[0]).scale;
  for (const float scale : std::span(w.scales, w.scale_count))
    scaling.multipliers.push_back(multiplier_for(type, x_scale * scale / y.scale));
  scaling.multipliers.resize(channels, scaling.multipliers.front());
  scaling.is_wide =
      type == Element::i16 && (bias ? adapter::has_type(*bias, "i64") : bias_type != "INT32");
  return scaling;
}

Terms filter_terms(const assay_call* call, std::ptrdiff_t channels, Channels order,
                   std::int32_t w_zero) {
  const assay_tensor& x = call->inputs[0];
  const assay_tensor& w = call->inputs[1];
  return {element_of(x), x.zero_point,
          weights_of(w, 0, static_cast<std::ptrdiff_t>(w.count), w_zero), channels, order};
}

}  // namespace assay::simd
