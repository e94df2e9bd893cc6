#include "vectors/derived/layers/sum_families.h"

#include <algorithm>
#include <array>
#include <utility>

#include "reference/core/concatenate.h"
#include "vectors/cases/int8_steps.h"
#include "vectors/cases/values.h"
#include "vectors/derived/layers/window_families.h"

namespace assay::int8 {

namespace {

// A row of pixels with one channel in, and weights of 1: so A is the bias plus x.
Case plain_sums(Draw& draw, Blank blank, std::int64_t pixels, std::int64_t channels) {
  Sizes sizes{.channels = channels};
  sizes.window.columns.size = pixels;
  Case test = blank(draw, sizes);
  Tensor& x = *test.inputs[0];
  x.quantization = quantization_of({random_scale(draw.random, -9, -2), 0});
  for (std::size_t lane = 0; lane < x.size(); ++lane)
    x.set_integer(lane, static_cast<std::int64_t>(lane / (x.size() / pixels)) - pixels / 2);
  fill(draw.random, *test.inputs[1], 1, 1);
  set_output(test, {random_scale(draw.random, -9, -2),
                    static_cast<std::int32_t>(draw.random.between(-20, 20))});
  return test;
}

// Ten channels are one more than a vector of eight and a tail.
std::int64_t some_channels(Draw& draw) { return draw.random.pick({1, 2, 3, 4, 10, 19}); }

template <typename Ratio>
void set_ratios(Draw& draw, Case& test, Ratio ratio) {
  std::vector<float> scales(draw.random.one_in(3) ? 1 : test.inputs[2]->size());
  for (float& scale : scales) scale = ratio() * output_of(test).scale / input_of(test).scale;
  set_weight_scales(test, scales);
}

void move_to_edges(Draw& draw, Case& test, Aim aim) {
  const std::vector<Requantizer> channels = requantizers(test);
  const OutputStage stage(test);
  for (std::size_t channel = 0; channel < channels.size(); ++channel) {
    const std::int64_t edge = edge_of(channels[channel], steps_for(draw.random, aim, stage));
    test.inputs[2]->set_integer(channel,
                                std::clamp<std::int64_t>(edge, INT32_MIN + 1024, INT32_MAX - 1024));
  }
}

Case ties(Draw& draw, Blank blank) {
  const auto shift = static_cast<std::int64_t>(draw.digit(6));
  Case test = plain_sums(draw, blank, 9, some_channels(draw));
  test.inputs[0]->quantization->scales[0] = test.outputs[0].quantization->scales[0] = 1;
  set_ratios(draw, test,
             [&] { return draw.random.pick({0.5F, 0.5F, 0.75F}) * two_to_the(-shift); });
  move_to_edges(draw, test, Aim::ties);
  return test;
}

Case every_shift(Draw& draw, Blank blank) {
  const int exponent = 9 - static_cast<int>((draw.digit(46) + 14) % 46);
  Case test = plain_sums(draw, blank, 4, some_channels(draw));
  set_ratios(draw, test, [&] { return random_scale(draw.random, exponent, exponent); });
  move_to_edges(draw, test, Aim::ties);
  return test;
}

Case odd_multipliers(Draw& draw, Blank blank) {
  Case test = plain_sums(draw, blank, 4, 4);
  // (1 - 2^-23)(1 + 2^-23) is so near 1 that the multiplier rounds up to 2^31.
  test.inputs[0]->quantization->scales[0] = step_float(1, -2);
  test.outputs[0].quantization->scales[0] = 1;
  const float power = two_to_the(-static_cast<std::int64_t>(draw.digit(12)) * 2);
  set_weight_scales(test, {step_float(power, 1), power, step_float(power, 2),
                           draw.random.pick({0x1p-60F, 0x1p-33F})});
  move_to_edges(draw, test, Aim::ties);
  return test;
}

// The one that gives the ratio which the op's arithmetic has, at scales where all three differ.
RatioRule own_ratio_rule(Case test) {
  test.inputs[0]->quantization->scales[0] = 0.013F;
  std::ranges::fill(test.inputs[1]->quantization->scales, 0.017F);
  const std::array rules{RatioRule::f64, RatioRule::f32_product, RatioRule::f32};
  set_output(test, {0.029F, 0});
  return *std::ranges::find(rules, recorded_ratios(test)[0],
                            [](RatioRule rule) { return ratio_of(0.013F, 0.017F, 0.029F, rule); });
}

Case ratios(Draw& draw, Blank blank) {
  Random& random = draw.random;
  const bool is_per_axis = draw.digit(2) == 0;
  const std::size_t which = draw.digit(2);
  Case test = plain_sums(draw, blank, 3, is_per_axis ? random.pick({2, 9}) : 2);
  std::vector<float> scales(is_per_axis ? test.inputs[2]->size() : 1, 1);
  set_weight_scales(test, scales);
  const RatioRule own = own_ratio_rule(test);
  std::vector rivals{RatioRule::f64, RatioRule::f32_product, RatioRule::f32};
  std::erase(rivals, own);
  for (std::size_t channel = 0; channel < scales.size(); ++channel) {
    std::optional<float> scale;
    std::int64_t sum = 0;
    while (!scale) {
      sum = random.either_sign(random.between(1000, 1 << 20));
      scale = separating_scale(input_of(test).scale, output_of(test).scale, sum,
                               random.between(20, 100), own, rivals[which]);
    }
    scales[channel] = *scale;
    for (std::size_t later = channel; later < test.inputs[2]->size(); ++later)
      test.inputs[2]->set_integer(later, sum);
  }
  set_weight_scales(test, scales);
  return test;
}

Case bounds(Draw& draw, Blank blank) {
  const std::string_view activation = draw.each(kClamps);
  Case test = plain_sums(draw, blank, 8, some_channels(draw));
  set_activation(test, activation);
  set_output(test, output_for(draw.random, activation));
  set_ratios(draw, test, [&] { return random_scale(draw.random, -2, 0); });
  move_to_edges(draw, test, Aim::bounds);
  return test;
}

Case saturation(Draw& draw, Blank blank) {
  const int bits = draw.each(std::array{15, 8, 16, 24, 30});
  Case test = plain_sums(draw, blank, 4, some_channels(draw));
  set_ratios(draw, test, [&] { return random_scale(draw.random, -1, -1) * 0.999F; });
  for (std::size_t channel = 0; channel < test.inputs[2]->size(); ++channel) {
    const std::int64_t size = draw.random.between(
        std::int64_t{1} << bits, (std::int64_t{2} << bits) - 1024 * one_if(bits > 10));
    test.inputs[2]->set_integer(channel, draw.random.either_sign(size));
  }
  return test;
}

Case extremes(Draw& draw, Blank blank) {
  Random& random = draw.random;
  const std::int64_t weight = draw.each(std::array{-128, 127});
  const std::int32_t zero_point = draw.each(std::array{-128, 127, 0});
  const bool is_uniform = draw.digit(2) == 0;
  const std::int64_t depth = draw.each(std::array{4, 17, 64, 70});
  Sizes sizes{.depth = depth, .channels = random.between(1, 5)};
  sizes.window.rows =
      sizes.window.columns = {.size = 3, .filter = depth == 4 ? 1 : 3, .is_same = true};
  Case test = blank(draw, sizes);
  test.inputs[0]->quantization = quantization_of({random_scale(random, -9, -2), zero_point});
  fill_with_ends(random, *test.inputs[0]);
  fill_with_ends(random, *test.inputs[1]);
  if (is_uniform) {
    fill(random, *test.inputs[0], zero_point < 0 ? 125 : -130, zero_point < 0 ? 129 : -126);
    fill(random, *test.inputs[1], weight, weight);
  }
  calibrate(random, test, "NONE", true);
  return test;
}

// Past 2^24, where a sum in float32 loses its last bits, and each of them shows.
Case deep_sums(Draw& draw, Blank blank) {
  Sizes sizes{.channels = 2};
  sizes.window.rows = sizes.window.columns = {.size = 25 + draw.random.between(0, 3)};
  sizes.window.rows.filter = sizes.window.columns.filter = sizes.window.rows.size;
  Case test = blank(draw, sizes);
  test.inputs[0]->quantization = quantization_of({1, -128});
  fill(draw.random, *test.inputs[0], 110, 127);
  const bool is_negative = draw.digit(2) == 1;
  fill(draw.random, *test.inputs[1], is_negative ? -128 : 120, is_negative ? -120 : 127);
  set_output(test, {1, 0});
  set_weight_scales(test, {1, 1});
  const Integers sums = accumulators(test, layer_of(test));
  for (std::size_t channel = 0; channel < 2; ++channel)
    test.inputs[2]->set_integer(channel, draw.random.between(-99, 99) - sums[channel]);
  return test;
}

Case channel_counts(Draw& draw, Blank blank) {
  const bool varies_depth = draw.digit(2) == 0;
  const std::int64_t count = row_length(draw.digit(130));
  const std::int64_t few = draw.random.between(1, 5);
  Sizes sizes{.depth = varies_depth ? count : few, .channels = varies_depth ? few : count};
  sizes.window.columns = {
      .size = draw.random.between(1, 5), .filter = draw.random.pick({1, 1, 2}), .is_same = true};
  return ordinary_sum(draw, blank, sizes);
}

// The shapes that kernel libraries have a special routine for.
Case model_layers(Draw& draw, Blank blank) {
  struct Filter {
    std::int64_t rows, columns, stride;
  };
  const auto [rows, columns, stride] = draw.each(std::array<Filter, 8>{
      {{1, 1, 1}, {3, 3, 1}, {3, 3, 2}, {1, 1, 2}, {5, 5, 1}, {1, 5, 1}, {10, 4, 2}, {1, 3, 2}}});
  const bool is_same = draw.digit(3) != 2;
  const auto axis = [&](std::int64_t filter) {
    const std::int64_t size =
        filter == 1 && rows != columns ? 1 : filter + draw.random.between(1, 5);
    return WindowAxis{
        .size = size, .filter = filter, .stride = size == 1 ? 1 : stride, .is_same = is_same};
  };
  const bool is_large = rows * columns > 9;
  return ordinary_sum(draw, blank,
                      {{axis(rows), axis(columns)},
                       1,
                       is_large ? draw.random.pick({1, 3, 4}) : draw.random.pick({1, 3, 8, 16, 32}),
                       draw.random.pick({4, 8, 16, 32})});
}

// x, the result or w has more than 2^16 lanes, or there are more than 2^8 channels.
Case large(Draw& draw, Blank blank) {
  const auto image = [](std::int64_t size, std::int64_t filter, std::int64_t stride) {
    const WindowAxis axis{.size = size, .filter = filter, .stride = stride, .is_same = true};
    return Window{axis, axis};
  };
  const std::int64_t more = draw.random.between(1, 9);
  const std::array<Sizes, 6> all{{{image(1, 1, 1), 1, 2, 256 + more},
                                  {image(2, 1, 1), 1, 1024 + more, 2},
                                  {image(1, 1, 1), 1, 128, 512 + more},
                                  {image(64 + more, 3, 4), 1, 16, 2},
                                  {image(64 + more, 1, 1), 1, 1, 16},
                                  {image(2, 2, 1), 1024 + more, 16, 1}}};
  Case test = ordinary_sum(draw, blank, draw.each(all));
  calibrate(draw.random, test, "NONE", /*is_per_axis=*/true);
  return test;
}

Case aimed(Draw& draw, Blank blank) {
  const Aim aim = draw.digit(3) == 2 ? Aim::bounds : Aim::ties;
  Sizes sizes = random_sizes(draw.random);
  sizes.depth += 4;
  Case test = ordinary_sum(draw, blank, sizes);
  aim_sum(draw.random, aim, test);
  return test;
}

Case no_bias(Draw& draw, Blank blank) {
  const bool is_null = draw.digit(2) == 1;
  Case test = ordinary_sum(draw, blank, random_sizes(draw.random));
  test.inputs.resize(2);
  if (is_null) test.inputs.emplace_back();
  calibrate(draw.random, test, "NONE", !draw.random.one_in(3));
  return test;
}

// The sum leaves int32 by itself, by its left shift, at a ratio past any shift, or with zo.
Case overflow(Draw& draw, Blank blank) {
  const int exponent = draw.each(std::array{-25, 20, 40, 0});
  Case test = plain_sums(draw, blank, 6, some_channels(draw));
  test.inputs[0]->quantization->scales[0] = test.outputs[0].quantization->scales[0] = 1;
  set_ratios(draw, test, [&] {
    return exponent == 0 ? step_float(1, -1) : random_scale(draw.random, exponent, exponent);
  });
  for (std::size_t channel = 0; channel < test.inputs[2]->size(); ++channel) {
    const std::int64_t size = exponent <= 0 ? INT32_MAX : draw.random.pick({0, 3000, 70000});
    test.inputs[2]->set_integer(channel, draw.random.either_sign(size));
  }
  return test;
}

Case unusual(Draw& draw, Blank blank) {
  const std::size_t oddity = draw.digit(4);
  Sizes sizes = random_sizes(draw.random);
  if (oddity == 0) sizes.batch = 0;
  Case test = ordinary_sum(draw, blank, sizes);
  if (oddity == 1) set_activation(test, "TANH");
  if (oddity == 2) test.inputs[1]->constant = test.inputs[2]->constant = false;
  if (oddity == 3) {
    std::vector<float> scales = test.inputs[1]->quantization->scales;
    scales.back() = 0;
    set_weight_scales(test, scales);
  }
  return test;
}

// Rows of w start inside a byte, and the last byte is half full, or just not.
Case packed_weights(Draw& draw) {
  Random& random = draw.random;
  const bool has_only_ends = draw.digit(2) == 0;
  Sizes sizes{.depth = draw.each(std::array{3, 1, 2, 5, 7, 9, 15, 16, 17, 31, 33, 65}),
              .channels = draw.each(std::array{3, 1, 2, 5})};
  const std::int64_t filter = draw.number == 0 ? 1 : random.pick({1, 1, 2, 3});
  sizes.window.columns = {.size = 3, .filter = filter, .is_same = true};
  sizes.window.rows = {.size = filter, .filter = random.one_in(2) ? filter : 1, .is_same = true};
  Case test = ordinary_sum(draw, blank_layer, sizes);
  Tensor& w = *test.inputs[kWeights.position];
  for (std::size_t lane = 0; has_only_ends && lane < w.size(); ++lane)
    w.set_integer(lane, random.pick({w.type().min(), w.type().max()}));
  fill(random, *test.inputs[kBias.position], 0, 0);
  calibrate(random, test, "NONE", !random.one_in(3));
  return test;
}

// A kernel that leaves a weight in the high half of a byte has four bits fewer for its sums.
Case packed_sums(Draw& draw) {
  Random& random = draw.random;
  const int bits = draw.each(std::array{27, 26, 28, 29});
  const Sizes sizes{.depth = draw.each(std::array{2, 3, 16}), .channels = 4};
  Case test = ordinary_sum(draw, blank_layer, sizes);
  set_activation(test, "NONE");
  test.inputs[kSummed.position]->quantization->scales[0] = 1;
  set_output(test, {1, 0});
  Tensor& bias = *test.inputs[kBias.position];
  set_weight_scales(test, std::vector(bias.size(), random_scale(random, 4 - bits, 4 - bits)));
  for (std::size_t channel = 0; channel < bias.size(); ++channel)
    bias.set_integer(channel, random.either_sign(random.between(1 << bits, 2 << bits)));
  return test;
}

}  // namespace

Family packed_sums_family() {
  return {"packed-sums", "a sum that is kept 16 times too large, and wraps", packed_sums, {}};
}

Family packing_family() {
  return {"packing",
          "a weight from the wrong half of a byte, or without its sign; an odd count",
          packed_weights,
          {}};
}

Families sum_families(Blank blank) {
  const auto with = [blank](Case (*make)(Draw&, Blank)) {
    return [=](Draw& draw) { return make(draw, blank); };
  };
  return {
      i8_family(
          "random", "a wrong formula, at scales like a real model's",
          [=](Draw& draw) { return ordinary_sum(draw, blank, random_sizes(draw.random)); }, 120, 2),
      i8_family("ties", "a wrong tie rule, at ratios that are powers of two", with(ties), 36, 2),
      i8_family("every-shift",
                "any other rounding, at each shift from 10 to the left to 35 to the right",
                with(every_shift), 92),
      i8_family("odd-multipliers", "a multiplier that rounds up to 2^31, or is too small to keep",
                with(odd_multipliers), 12),
      i8_family("ratios", "a ratio that is derived in one of the two other ways", with(ratios), 24,
                2),
      i8_family("bounds", "an activation bound that is off by one, or applied at the wrong step",
                with(bounds), 48, 2),
      i8_family("saturation", "a rescaled value that wraps in 8 or 16 bits before it is clamped",
                with(saturation), 20),
      i8_family("extremes", "products or their pairs in 16 bits; a weight of -128", with(extremes),
                48),
      i8_family("deep-sums", "a sum in float32, or in 24 bits", with(deep_sums), 6, 0),
      i8_family("channel-counts", "a wrong tail, at every count of input or output channels to 130",
                with(channel_counts), 260),
      i8_family("model-layers", "a slip in a routine for one common shape", with(model_layers), 72,
                0),
      i8_family("aimed", "a wrong rounding or bound in a full layer, whose inputs are solved for",
                with(aimed), 48, 0),
      i8_family("large", "an offset in 16 bits; a channel in 8", with(large), 6, 0),
      i8_family("no-bias", "a bias that is taken for granted", with(no_bias), 8),
      i8_family("unusual",
                "no rows; an activation that is no clamp; weights that vary; a scale of 0",
                with(unusual), 12),
      i8_family("overflow", "a sum or a shift that wraps in 32 bits", with(overflow), 16, 0)};
}

Families convolution_families(Blank blank) {
  Families all = sum_families(blank);
  const auto make = [blank](Draw& draw, const Window& window) {
    return ordinary_sum(draw, blank,
                        {window, 1, draw.random.between(1, 3), draw.random.between(1, 4)});
  };
  const auto dilated = [=](Draw& draw) {
    WindowAxis axis{.filter = 3,
                    .dilation = draw.each(std::array{4, 6, 8, 16, 130}),
                    .is_same = draw.digit(2) == 0};
    axis.size = axis.dilated_filter() + 2;
    const WindowAxis other{.is_same = axis.is_same};
    return make(draw, draw.digit(2) == 0 ? Window{axis, other} : Window{other, axis});
  };
  all.push_back(i8_family("wide-dilation", "a dilation that is taken to be small", dilated, 20, 0));
  return concatenate(std::move(all), window_families(make, /*dilates=*/true));
}

void with_a_weight_zero_point(Case& test) {
  std::ranges::fill(test.inputs[1]->quantization->zero_points, 3);
}

}  // namespace assay::int8
