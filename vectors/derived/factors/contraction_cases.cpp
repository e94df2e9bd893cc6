#include "vectors/derived/factors/contraction_cases.h"

#include <algorithm>

#include "vectors/cases/edits.h"
#include "vectors/cases/generators.h"
#include "vectors/cases/int8/sum_recipe.h"
#include "vectors/cases/recast.h"
#include "vectors/cases/values.h"
#include "vectors/derived/factors/shared.h"

namespace assay::derived {
using namespace int8;
namespace {

Case blank_contraction(const Draw& draw, const FactorValues& values) {
  const Layer layer = layer_in(values);
  const auto& [rows, columns] = layer.window;
  const std::int64_t channels = layer.output_channels;
  const bool has_window = values.get("stride_h", 0) > 0;
  const bool is_depthwise = layer.channel_axis == 3;
  Case test = has_window
                  ? blank_sum(draw, {layer.batch, rows.size, columns.size, layer.input_channels},
                              {is_depthwise ? 1 : channels, rows.filter, columns.filter,
                               is_depthwise ? channels : layer.depth},
                              channels)
                  : blank_sum(draw, {layer.batch, layer.depth}, {channels, layer.depth}, channels);
  if (has_window) set_window(test, layer.window);
  if (is_depthwise) test.attributes.set("depth_multiplier", values.get("depth_multiplier"));
  if (values.get("bias") == 0) test.inputs[kBias.position].reset();
  set_activation(test, activation_in(values));
  return test;
}

// A sum must stay within some dozen steps, since a left shift magnifies it.
void fill_sparsely(Random& random, Case& test, std::int64_t terms) {
  const std::int64_t widest = terms <= 50 ? 3 : 1;
  const std::int64_t reach = random.between(1, terms <= 9 ? 8 : widest);
  const std::int64_t zero_point = input_of(test).zero_point;
  fill(random, *test.inputs[0], std::max<std::int64_t>(zero_point - reach, INT8_MIN),
       std::min<std::int64_t>(zero_point + reach, INT8_MAX));
  Tensor& w = *test.inputs[1];
  const std::int64_t middle = weight_zero_point(test);
  for (std::size_t lane = 0; lane < w.size(); ++lane) {
    const std::int64_t step = random.below(terms) < 200 ? random.between(1, reach + 1) : 0;
    w.set_integer(lane,
                  std::clamp(middle + random.either_sign(step), w.type().min(), w.type().max()));
  }
}

// After a RELU or pruning, whole runs stand for 0, and a kernel may skip them.
void clear_runs(Random& random, Tensor& x, std::int64_t zero) {
  const std::size_t run = random.pick({4, 16, 32, 64});
  for (std::size_t first = 0; first + run < x.size(); first += run) {
    if (!random.one_in(3)) continue;
    for (std::size_t lane = first; lane < first + run; ++lane) x.set_integer(lane, zero);
  }
}

// Each channel's sums move to the middle of their range with a bias, and stay around 0 without.
Integers middles_of(const Integers& sums, std::size_t channels, bool has_bias) {
  Integers middles(channels);
  const auto each = static_cast<std::int64_t>(sums.size() / channels);
  if (!has_bias || each < 3) return middles;
  for (std::size_t lane = 0; lane < sums.size(); ++lane) middles[lane % channels] += sums[lane];
  for (std::int64_t& middle : middles) middle /= each;
  return middles;
}

// A few of the results pass the far bound.
void fit_scales(Random& random, Case& test, const FactorValues& values) {
  const Layer layer = layer_of(test);
  const auto channels = static_cast<std::size_t>(layer.output_channels);
  Integers sums = accumulators(test, layer);
  const bool has_bias = test.has(kBias);
  const Integers middles = middles_of(sums, channels, has_bias);
  for (std::size_t lane = 0; lane < sums.size(); ++lane)
    sums[lane] = std::abs(sums[lane] - middles[lane % channels]);
  const auto typical = sums.begin() + (std::ssize(sums) - 1) * random.between(60, 100) / 100;
  std::ranges::nth_element(sums, typical);

  const OutputStage stage(test);
  const auto [low, high] = stage.range;
  const std::int64_t centre = has_bias ? (low + high) / 2 : stage.zero_point;
  const auto reach = static_cast<float>(std::max({high - centre, centre - low, std::int64_t{1}}));
  const bool clamps = low > INT8_MIN || high < INT8_MAX;
  const float usual = reach * (clamps ? 0.7F : 0.4F) / static_cast<float>(*typical + 1);
  const bool shifts_left = values.get("left_shift") == 1;
  const bool is_per_channel = values.get("per_channel") == 1;
  const std::size_t surely_left = random.below(channels);
  std::vector<float> scales;
  float ratio = 0;
  for (std::size_t channel = 0; channel < channels; ++channel) {
    if (is_per_channel || channel == 0) {
      const float any = usual * random_scale(random, is_per_channel ? -1 : 0, 0);
      const float around_one = random_scale(random, 0, 0) * 0.9F + 0.15F;
      ratio = std::min(any, shifts_left ? 16 * around_one : around_one / 2);
      if (shifts_left && (!is_per_channel || channel == surely_left))
        ratio = std::max(ratio, around_one);
      scales.push_back(ratio * output_of(test).scale / input_of(test).scale);
    }
    if (!has_bias) continue;
    const auto steps = static_cast<float>(centre - stage.zero_point) +
                       reach * static_cast<float>(random.between(-1000, 1000)) / 4000;
    test.inputs[kBias.position]->set_integer(channel,
                                             round_half_away(steps / ratio) - middles[channel]);
  }
  set_weight_scales(test, scales);
}

Case attempted_contraction(Draw& draw, const FactorValues& values) {
  Random& random = draw.random;
  Case test = blank_contraction(draw, values);
  Tensor& x = *test.inputs[0];
  Tensor& w = *test.inputs[1];
  x.quantization = quantization_of(
      {random_scale(random, -9, -2), zero_point_in(kI8, values.get("input_zero_point"))});
  const std::int64_t w_zero_point =
      w.type() == kI8 && values.get("per_channel") == 0 ? values.get("weight_zero_point", 0) : 0;
  w.quantization = quantization_of({1, zero_point_in(kI8, w_zero_point)});
  set_output(test, output_in(random, values, kI8));
  const Layer layer = layer_of(test);
  if (values.get("left_shift") == 1) {
    fill_sparsely(random, test, layer.taps() * layer.depth);
  } else if (values.get("extremes") == 1) {
    fill_with_ends(random, x);
    fill_with_ends(random, w);
  } else {
    fill(random, x);
    fill(random, w);
    if (random.one_in(4)) clear_runs(random, x, input_of(test).zero_point);
    if (random.one_in(8)) clear_runs(random, w, weight_zero_point(test));
  }
  fit_scales(random, test, values);
  return test;
}

// New taps and new input channels get weights of 0, so that the sums stay as they are.
Tensor resized_weights(const Case& valid, const Shape& shape) {
  const Tensor& old = valid[kWeights];
  Tensor w = tiled(old, shape);
  const auto channel_axis = static_cast<std::size_t>(layer_of(valid).channel_axis);
  const std::int64_t zero = weight_zero_point(valid);
  for_each_index(shape, [&](std::size_t lane, const Index& index) {
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
      if (axis != channel_axis && index[axis] >= old.shape()[axis]) w.set_integer(lane, zero);
    }
  });
  return w;
}

}  // namespace

Layer layer_in(const FactorValues& values) {
  const std::int64_t inputs = values.get("input_channels");
  if (const std::int64_t multiplier = values.get("depth_multiplier", 0); multiplier > 0)
    return {window_in(values), values.get("batch"), inputs, inputs * multiplier, 1, 3};
  const std::int64_t groups = values.get("groups");
  return {window_in(values),
          values.get("batch"),
          groups * inputs,
          groups * values.get("output_channels"),
          inputs,
          0};
}

Case built_contraction(Draw& draw, const FactorValues& values) {
  return first_telling([&] { return attempted_contraction(draw, values); },
                       generators_of(*draw.op).factors->work(values));
}

Case varied_contraction(const Case& valid, const FactorValues& values) {
  const FactorValues old = generators_of(*valid.op).factors->measure(valid);
  const auto changes = [&](std::string_view name) { return values.get(name) != old.get(name); };
  Draw draw{Random(0, valid.id), drawn_type(valid, kWeights.position), 0, valid.op};
  if (changes("left_shift")) return built_contraction(draw, values);

  const Case blank = blank_contraction(draw, values);
  Case test = valid;
  for (std::size_t i = 0; i < blank.attributes.schema().size(); ++i) {
    const AttributeSpec& spec = blank.attributes.schema()[i];
    const bool is_ours =
        spec.name == "activation" ? changes("activation") : spec.kind != AttributeKind::boolean;
    if (is_ours) test.attributes.set(spec.name, blank.attributes.values()[i]);
  }
  set_output(test, {output_of(valid).scale, zero_point_in(kI8, values.get("output_zero_point"))});

  Tensor& x = *test.inputs[0];
  const Shape& shape = blank[kSummed].shape();
  if (shape.size() == 4) {
    x = tiled(x, shape);
  } else if (changes("batch") || changes("input_channels")) {
    const Shape rows{old.get("batch"), old.get("input_channels")};
    x = tiled(reshaped(tiled(as_one_row(x), {rows[0] * rows[1]}), rows), shape);
  }
  move_zero_point(x, values.get("input_zero_point"));

  const std::int64_t channels = layer_in(values).output_channels;
  test.inputs[1] = resized_weights(valid, blank[kWeights].shape());
  test.inputs.resize(blank.inputs.size());
  test.inputs[2] = valid.has(kBias) && blank.has(kBias)
                       ? tiled(as_one_row(valid[kBias]), {channels})
                       : blank.inputs[2];
  std::vector<float> scales(values.get("per_channel") == 1 ? channels : 1);
  for (std::size_t i = 0; i < scales.size(); ++i) scales[i] = weight_scale(valid, i);
  set_weight_scales(test, scales);
  if (changes("weight_zero_point"))
    move_zero_point(*test.inputs[1], values.get("weight_zero_point"));
  return test;
}

}  // namespace assay::derived
