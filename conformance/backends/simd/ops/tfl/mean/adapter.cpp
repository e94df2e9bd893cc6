#include <bit>

#include "conformance/backends/adapter/call.h"
#include "conformance/backends/adapter/operator.h"
#include "conformance/backends/simd/ops/tfl/mean/kernels.h"
#include "conformance/backends/simd/routines/finish/finisher.h"

namespace assay::simd {
namespace {

std::vector<bool> reduced_axes(const assay_tensor& x, const assay_tensor& axes) {
  adapter::require(adapter::has_type(axes, "i32"), "the axes must be i32");
  std::vector<bool> is_reduced(x.rank);
  for (const std::int32_t axis : std::span(static_cast<const std::int32_t*>(axes.data), axes.count))
    is_reduced[adapter::axis_of(x, axis)] = true;
  return is_reduced;
}

// It is the multiplier that is divided, with as many more bits as it can hold.
Scaling mean_scaling(const assay_call* call, std::int64_t terms) {
  const Affine x = affine_of(call->inputs[0]);
  const assay_tensor& y = call->outputs[0];
  const Multiplier ratio = multiplier_of(std::min(double{x.scale} / affine_of(y).scale, 0x1p30));
  const int bits = std::min(63 - std::countl_zero<std::uint64_t>(terms), 31 + ratio.exponent);
  return {
      .result = element_of(y),
      .biases = {static_cast<double>(-terms * x.zero)},
      .range = range_of(y),
      .multipliers = {{static_cast<std::int32_t>((std::int64_t{ratio.mantissa} << bits) / terms),
                       ratio.exponent - bits}}};
}

adapter::Kernel float_mean(const Reduction& reduction, std::ptrdiff_t count, std::int64_t terms) {
  return [=](const adapter::Buffers& at) {
    const std::span y(static_cast<float*>(at.y), count);
    std::ranges::fill(y, -0.0F);
    add_up(reduction, at.a, at.y);
    for (float& sum : y) sum /= static_cast<float>(terms);
  };
}

template <typename Sum>
adapter::Kernel quantized_mean(const Reduction& reduction, std::ptrdiff_t count,
                               const Finisher& finish) {
  return [=, sums = std::vector<Sum>(count + kFinisherSlack)](const adapter::Buffers& at) mutable {
    std::fill_n(sums.begin(), count, 0);
    add_up(reduction, at.a, sums.data());
    finish(sums.data(), count, at.y);
  };
}

adapter::Kernel prepare_mean(assay_call* call) {
  adapter::require_operands(call, 2, 2);
  const assay_tensor& x = call->inputs[0];
  const std::vector<bool> is_reduced = reduced_axes(x, call->inputs[1]);
  Reduction reduction{.type = element_of(x)};
  adapter::require(element_of(call->outputs[0]) == reduction.type, "the types differ");
  std::vector<std::int32_t> shape;
  for (std::size_t axis = 0; axis < x.rank; ++axis) {
    if (!is_reduced[axis] || assay_attr_int(call, "keep_dims") != 0)
      shape.push_back(is_reduced[axis] ? 1 : x.shape[axis]);
  }
  if (!adapter::shape_result(call, shape)) return nullptr;
  adapter::require(x.count > 0, "there is nothing to take the mean of");

  std::ptrdiff_t count = 1;
  std::int64_t terms = 1;
  for (std::size_t axis = x.rank; axis-- > 0;) {
    reduction.loops.add_outer({x.shape[axis], {count * terms, is_reduced[axis] ? 0 : count}});
    (is_reduced[axis] ? terms : count) *= x.shape[axis];
  }
  if (reduction.type == Element::f32) return float_mean(reduction, count, terms);
  const double greatest = static_cast<double>(terms) * (x.element_size == 1 ? 255 : 32768);
  reduction.is_long = greatest > INT32_MAX;
  const Finisher finish = finisher_of(mean_scaling(call, terms),
                                      reduction.is_long ? SumType::f64 : SumType::i32, greatest);
  return (reduction.is_long ? quantized_mean<double> : quantized_mean<std::int32_t>)(reduction,
                                                                                     count, finish);
}

}  // namespace

assay_op tfl_mean() {
  return {
      .name = "tfl.mean", .run = adapter::run_in_steps<prepare_mean>, .types = "i8 ui8 i16 f32"};
}

}  // namespace assay::simd
