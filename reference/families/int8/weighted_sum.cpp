#include "reference/families/int8/weighted_sum.h"

#include <algorithm>
#include <cstdlib>
#include <limits>
#include <utility>

#include "reference/core/concatenate.h"
#include "reference/families/int8/output_stage.h"

namespace assay::int8 {

namespace {

Breach check_weight_scales(const SumOp& op, const Case& test, const Layer& layer) {
  const std::optional<Quantization>& own = test.inputs[1]->quantization;
  if (!own || own->scales.empty()) return breach(test, kWeightScales, "w has no scale");
  if (Breach found = op.check_zero_points ? op.check_zero_points(test) : std::nullopt) return found;
  if (own->scales.size() > 1 &&
      (own->axis != layer.channel_axis || std::ssize(own->scales) != layer.output_channels))
    return breach(test, kWeightScales, "the scales of w are not on axis ", layer.channel_axis);
  for (const float scale : own->scales) {
    const bool is_usable = scale >= 0 && scale <= std::numeric_limits<float>::max();
    if (!is_usable) return breach(test, kWeightScales, "a scale of w is ", scale);
  }
  return std::nullopt;
}

double ratio_under(const Case& test, std::int64_t channel, Scheme scheme) {
  return ratio_of(input_of(test).scale, weight_scale(test, channel), output_of(test).scale,
                  scheme.ratio_rule);
}

Breach check(const SumOp& op, const Case& test) {
  if (Breach found = check_operands(test, 2)) return found;
  if (Breach found = check_types(test, {kI8, kI8, kI32}, kI8)) return found;
  if (Breach found = check_scale(test, "x", input_of(test))) return found;
  if (Breach found = check_scale(test, "the output", output_of(test))) return found;
  if (Breach found = op.check_shapes(test)) return found;
  const Layer layer = op.layer(test);
  if (const Tensor* bias = bias_of(test);
      bias && std::cmp_not_equal(bias->size(), layer.output_channels))
    return breach(test, kBiasLanes, "the bias has ", bias->size(), " lanes for ",
                  layer.output_channels, " channels");
  if (Breach found = check_weight_scales(op, test, layer)) return found;
  return check_bounds(test, output_of(test));
}

std::int64_t bias_at(const Case& valid, std::int64_t channel) {
  return bias_of(valid) ? bias_of(valid)->integer(channel) : 0;
}

std::int64_t sum_of_products(const Case& valid, const Layer& layer, const std::vector<Tap>& taps,
                             std::int64_t image, std::int64_t channel) {
  const std::int64_t zx = input_of(valid).zero_point;
  const std::span<const std::int8_t> x =
      lanes_of(*valid.inputs[0]).subspan(taps.empty() ? 0 : layer.input_lane(image, 0, channel));
  const std::span<const std::int8_t> w = lanes_of(*valid.inputs[1]);
  std::int64_t sum = 0;
  for (const auto& [tap, pixel] : taps) {
    const std::int64_t of_w = layer.weight_lane(tap, channel);
    for (std::int64_t i = 0; i < layer.depth; ++i)
      sum += (w[of_w + i] - layer.weight_zero_point) * (x[pixel * layer.input_channels + i] - zx);
  }
  return sum;
}

OutputStage stage_of(const Case& valid, const std::vector<Requantizer>& channels) {
  return {valid, output_of(valid), channels[0].scheme.bound_ties()};
}

// The first few that are not 0, which are all that a shrunk case has.
void note_products(Trace& trace, const Case& valid, const Layer& layer) {
  constexpr int kMostShown = 9;
  const Tensor& x = *valid.inputs[0];
  const Tensor& w = *valid.inputs[1];
  int count = 0;
  for (const Term& term : terms_of(layer, trace.lane)) {
    const std::int64_t product =
        weight_of(valid, layer, term) * (x.integer(term.x) - input_of(valid).zero_point);
    if (product == 0 || ++count > kMostShown) continue;
    trace.note(text("term ", count), product,
               text("w", index_of(term.w, w.shape()), " = ", w.integer(term.w), ", x",
                    index_of(term.x, x.shape()), " = ", x.integer(term.x)));
  }
  if (count > kMostShown) trace.note("further terms", count - kMostShown, "that are not 0");
}

void note_sum(Trace& trace, const Case& valid, const Layer& layer, std::int64_t accumulator) {
  const Index at = index_of(trace.lane, layer.images());
  if (layer.taps() > 1 || layer.pixels() > 1) layer.window.note(trace, at[1], at[2]);
  note_products(trace, valid, layer);
  trace.note("sum", accumulator - bias_at(valid, at[3]),
             layer.weight_zero_point == 0
                 ? text("of w * (x - zx), zx = ", input_of(valid).zero_point)
                 : text("of (w - zw) * (x - zx), zw = ", layer.weight_zero_point,
                        ", zx = ", input_of(valid).zero_point));
  trace.note("A", accumulator, text("sum + bias, bias = ", bias_at(valid, at[3])));
}

}  // namespace

float weight_scale(const Case& valid, std::int64_t channel) {
  return valid.inputs[1]->quantization->scales[has_one_weight_scale(valid) ? 0 : channel];
}

bool has_constant_weights(const Case& valid) {
  return valid.inputs[1]->constant && (!bias_of(valid) || bias_of(valid)->constant);
}

bool has_bias_zero_point(const Case& valid) {
  const Tensor* bias = bias_of(valid);
  return bias && per_tensor(bias->quantization).zero_point != 0;
}

bool is_delegated_sum(const Case& valid, const Profile::Choices& choices) {
  const auto has_usable_scales = [](const std::optional<Tensor>& x) {
    return !x || !x->quantization ||
           std::ranges::all_of(x->quantization->scales, is_positive_normal);
  };
  return is_delegated(valid, choices) && has_constant_weights(valid) &&
         !has_bias_zero_point(valid) && !has_weight_zero_points(valid) &&
         std::ranges::all_of(valid.inputs, has_usable_scales);
}

bool has_odd_bias(const Case& valid) {
  const Tensor* bias = bias_of(valid);
  return (bias && bias->rank() != 1) || has_bias_zero_point(valid);
}

bool has_weight_zero_points(const Case& valid) {
  return std::ranges::any_of(valid.inputs[1]->quantization->zero_points,
                             [](std::int32_t zero_point) { return zero_point != 0; });
}

std::vector<Feature> convolution_features() {
  return concatenate(window_features<filter_window>(),
                     {{"dilation", "the greater dilation", [](const Case& test) {
                         return std::max(filter_window(test).rows.dilation,
                                         filter_window(test).columns.dilation);
                       }}});
}

std::vector<Term> terms_of(const Layer& layer, std::size_t lane) {
  const Index at = index_of(lane, layer.images());
  std::vector<Term> terms;
  for (const auto& [tap, pixel] : layer.window.taps(at[1], at[2])) {
    const Term first{layer.input_lane(at[0], pixel, at[3]), layer.weight_lane(tap, at[3])};
    for (std::int64_t i = 0; i < layer.depth; ++i) terms.push_back({first.x + i, first.w + i});
  }
  return terms;
}

Integers accumulators(const Case& valid, const Layer& layer) {
  Integers all(element_count(layer.result));
  std::vector<Tap> taps;
  for_each_index(layer.images(), [&](std::size_t lane, const Index& at) {
    if (at[3] == 0) taps = layer.window.taps(at[1], at[2]);
    all[lane] = bias_at(valid, at[3]) + sum_of_products(valid, layer, taps, at[0], at[3]);
  });
  return all;
}

std::vector<Requantizer> requantizers(const SumOp& op, const Case& valid,
                                      const Profile::Choices& choices) {
  std::vector<Requantizer> all;
  for (std::int64_t channel = 0, count = op.layer(valid).output_channels; channel < count;
       ++channel) {
    const Scheme scheme = op.scheme(valid, choices, channel);
    all.emplace_back(ratio_under(valid, channel, scheme), scheme);
  }
  return all;
}

Expectation evaluate_sum(const SumOp& op, const Case& test, const Profile& profile, Trace* trace) {
  if (Breach found = check(op, test)) return *found;
  const Layer layer = op.layer(test);
  limit_work(layer.result, layer.taps() * layer.depth);
  Tensor y = blank_result(layer.result, output_of(test));
  const std::vector<Requantizer> channels = requantizers(op, test, profile.choices);
  const OutputStage stage = stage_of(test, channels);
  const Integers sums = accumulators(test, layer);
  for (std::size_t lane = 0; lane < y.size(); ++lane) {
    const Requantizer& requantizer = channels[lane % channels.size()];

    Trace* own = trace_of(trace, lane);
    if (own) note_sum(*own, test, layer, sums[lane]);
    y.set_integer(lane, stage.finish(requantizer.apply(sums[lane], own), own));
  }
  return expect(ExpectedTensor(std::move(y)));
}

bool sum_has_answer(const SumOp& op, const Case& test) { return !check(op, test); }

bool sum_overflows(const SumOp& op, const Case& valid) {
  const Layer layer = op.layer(valid);
  const std::vector<Requantizer> channels = requantizers(op, valid);
  const std::int64_t greatest_sum =
      layer.taps() * layer.depth * (128 + std::abs(layer.weight_zero_point)) * 255;
  std::int64_t channel = 0;
  const auto fits_any_input = [&](const Requantizer& one) {
    return one.fits(greatest_sum + std::abs(bias_at(valid, channel++)), 128);
  };
  if (std::ranges::all_of(channels, fits_any_input)) return false;
  limit_work(layer.result, layer.taps() * layer.depth);
  std::size_t lane = 0;
  return !std::ranges::all_of(accumulators(valid, layer), [&](std::int64_t sum) {
    return channels[lane++ % channels.size()].fits(sum, output_of(valid).zero_point);
  });
}

Level sum_level(const SumOp& op, const Case& valid, bool is_odd) {
  if (sum_overflows(op, valid)) return Level::disputed;
  return usual_level(valid, op.layer(valid).result,
                     is_odd || has_odd_bias(valid) || has_weight_zero_points(valid));
}

Prepared sum_parameters(const SumOp& op, const Case& valid, const Profile& profile) {
  const std::vector<Requantizer> channels = requantizers(op, valid, profile.choices);
  const OutputStage stage = stage_of(valid, channels);
  Integers multipliers;
  Integers shifts;
  for (const Requantizer& one : channels) {
    multipliers.push_back(one.multiplier.significand);
    shifts.push_back(one.multiplier.exponent);
  }
  return {{"activation_min", {stage.range.low}},
          {"activation_max", {stage.range.high}},
          {"input_offset", {-input_of(valid).zero_point}},
          {"output_offset", {stage.zero_point}},
          {"multipliers", multipliers},
          {"shifts", shifts}};
}

std::optional<Prepared> convolution_parameters(const SumOp& op, const Case& valid,
                                               const Profile& profile) {
  const Window window = filter_window(valid);
  if (!window.can_be_prepared()) return std::nullopt;
  return concatenate(
      sum_parameters(op, valid, profile), window_parameters(window),
      Prepared{{"dilation_h", {window.rows.dilation}}, {"dilation_w", {window.columns.dilation}}});
}

std::string describe_sum(const SumOp& op, const Case& valid, std::size_t lane) {
  const Layer layer = op.layer(valid);
  const Index at = index_of(lane, layer.images());
  const std::vector<Tap> taps = layer.window.taps(at[1], at[2]);
  const std::int64_t sum = sum_of_products(valid, layer, taps, at[0], at[3]);
  const std::int64_t products = std::ssize(taps) * layer.depth;
  return text("the sum ", sum, " of ", products, products == 1 ? " product" : " products",
              bias_at(valid, at[3]) == 0 ? "" : text(", with bias ", bias_at(valid, at[3]), ","),
              describe_setting(valid,
                               {input_of(valid),
                                {weight_scale(valid, at[3]),
                                 static_cast<std::int32_t>(layer.weight_zero_point)}},
                               output_of(valid)),
              layer.window.describe());
}

}  // namespace assay::int8
