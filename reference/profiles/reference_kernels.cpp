// Where the reference kernels of TFLite Micro and of LiteRT depart.
#include <algorithm>
#include <cmath>

#include "reference/frame/tabulated.h"
#include "reference/lane/rewriting.h"
#include "reference/numeric/fixed_point.h"
#include "reference/patterns/weighted_sum.h"
#include "reference/profiles/departure.h"

namespace assay::frame {

namespace {

// It reads every bias as i64, and so takes the wide arithmetic even without one.
bool has_no_bias_of_i16(const Case& valid) { return is_i16(valid) && !valid.has(kBias); }

Word convolved_widely(Lane& l) {
  const Rescaler r{
      l.parameter("multipliers"), l.parameter("shifts"), Word(), Rounder::twice, false, {}};
  const Word steps = rescale_wide(step("A", sum(l.each(kSummed) * l.each(kWeights))), r);
  return clamp(steps, l.parameter("activation_min"), l.parameter("activation_max"));
}

// It takes both operands to have one scale.
void compare_levels(Method& method) {
  method.has_parameters = false;
  method.rewrite = [](Program& program) {
    for (const std::size_t input : {0, 1}) {
      const auto is_its_level = [&](const Node& node) {
        return node.operation == Operation::element && node.source == input;
      };
      const auto level = std::ranges::find_if(program.nodes, is_its_level) - program.nodes.begin();
      change_step(program, input == 0 ? "u" : "v",
                  [&](Word) { return Word::at(program, static_cast<NodeId>(level)); });
    }
  };
}

// The op's own result, from a ratio that no RatioRule describes.
Word with_ratio(Lane& l, std::string_view multiplier, std::string_view shift, double ratio) {
  Program& program = *l.parameter(multiplier).program();
  set_ratio(program, multiplier, shift, std::min(ratio, 0x1p30));
  return Word::at(program, program.size() - 1);
}

Word rsqrt_with_a_double_root(Lane& l) {
  const double root = std::sqrt(double{input_of(l.test).scale});
  return with_ratio(l, "multiplier", "shift", 0x1p-20 / (root * output_of(l.test).scale));
}

Word div_with_a_double_divisor(Lane& l) {
  const double divisor = double{input_of(l.test, 1).scale} * output_of(l.test).scale;
  return with_ratio(l, "output_multiplier", "output_shift", input_of(l.test).scale / divisor);
}

Word elu_by_exp(Lane& l) {
  const Word v = real_value(l);
  const Word power = select(is_below_zero(v), step("exp(v)", fexp(v)), l.real_constant(0));
  return nearest_level(l, step("t", select(is_below_zero(v), fsub(power, l.real_constant(1)), v)),
                       power);
}

// Its table has no room for the steep start of the function.
Word rsqrt_by_table(Lane& l) {
  const auto f = [greatest = INT16_MAX * output_of(l.test).scale](float v) {
    return v > 0 ? 1 / std::sqrt(v) : greatest;
  };
  return through_a_table(l, f, /*calls_a_library=*/false);
}

}  // namespace

Departures tflm_departures() {
  return {
      {{"tfl.sub", "tfl.abs", "tfl.relu", "tfl.leaky_relu"}, derive_ratios<RatioRule::f32>},
      {{"tfl.transpose_conv"}, compute_with<convolved_widely>, has_no_bias_of_i16},
      {{"tfl.elu"}, compute_with<elu_by_exp>, is_i8},
      {.ops = {"tfl.add", "tfl.sub"}, .change = skip_the_power_of_two_path, .changes_rules = true},
      {{"tfl.mul"}, derive_ratios<RatioRule::f64>},
      {computes_in_floats, sum_in_order<true>},
      {{"tfl.svdf"}, sum_in_order<false>}};
}

Departures litert_departures() {
  return {
      {{"tfl.mul", "tfl.svdf"}, derive_ratios<RatioRule::f64>},
      {{"tfl.fully_connected"}, rescale_in_f64},
      {{"tfl.unidirectional_sequence_lstm"}, derive_ratios<RatioRule::f32>},
      {{"tfl.unidirectional_sequence_lstm"}, compute_with<lstm_by_series>, is_i8},
      {{"tfl.logistic"}, compute_with<logistic_in_f32>, is_i8},
      {{"tfl.tanh"}, compute_with<tanh_in_f32>, is_i8},
      {{"tfl.softmax"}, compute_with<softmax_by_tables<double>>, is_i16},
      {{"tfl.less", "tfl.less_equal", "tfl.greater", "tfl.greater_equal"}, compare_levels, is_i16},
      {{"tfl.rsqrt"}, compute_with<rsqrt_with_a_double_root>, is_i8},
      {{"tfl.div"},
       compute_with<div_with_a_double_divisor>,
       [](const Case& c) { return c.data()->type().width() <= 16; }},
      {{"tfl.batch_matmul"}, derive_ratios<RatioRule::f64>},
      {{"tfl.rsqrt"}, compute_with<rsqrt_by_table>, is_i16},
      {computes_in_floats, sum_in_order<true>},
      {{"tfl.svdf"}, sum_in_order<false>}};
}

}  // namespace assay::frame
