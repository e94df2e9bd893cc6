#include "vectors/cases/int8_steps.h"

#include <utility>

namespace assay::int8 {
namespace {

bool stays_in_int32(std::int64_t a, std::int64_t left_shift) {
  return std::in_range<std::int32_t>(a) && std::in_range<std::int32_t>(a << left_shift);
}

}  // namespace

bool Requantizer::fits(std::int64_t a, std::int64_t zero_point) const {
  return ratio < kRatioLimit && stays_in_int32(a, left_shift()) &&
         std::in_range<std::int32_t>(steps(a).result + zero_point);
}

Rescaling<std::int64_t> Requantizer::steps(std::int64_t a) const {
  const auto narrow = [](Value step) {
    return static_cast<std::int64_t>(std::clamp(step, -(Value{1} << 62), Value{1} << 62));
  };
  const auto [product, high, result] =
      assay::rescale<Value>(Value{a} << left_shift(), {multiplier.significand, -right_shift()});
  return {narrow(product), narrow(high), narrow(result)};
}

std::vector<Requantizer> requantizers(const Case& valid) {
  const std::vector<double> ratios = recorded_ratios(valid);
  return {ratios.begin(), ratios.end()};
}

OutputStage::OutputStage(const Case& valid, BoundTies ties)
    : OutputStage(output_of(valid),
                  valid.outputs.empty() ? valid.inputs[0]->type() : valid.outputs[0].type) {
  if (!has_activation(valid)) return;
  const Activation activation = activation_of(valid.attributes);
  range = ties == BoundTies::even ? even_range(activation, type, output_of(valid))
                                  : quantized_range(activation, type, output_of(valid)).range;
}

Integers accumulators(const Case& test, const Layer& layer) {
  Integers sums(element_count(layer.result));
  if (sums.empty()) return sums;
  sums_of_products(layer, *test.inputs[0], -input_of(test).zero_point, *test.inputs[1],
                   -weight_zero_point(test))(0, sums);
  for (std::size_t lane = 0; lane < sums.size() && test.input(2); ++lane)
    sums[lane] += test.inputs[2]->integer(lane % layer.output_channels);
  return sums;
}

}  // namespace assay::int8
