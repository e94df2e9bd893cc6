// The cases of an op that folds windows.

#include <algorithm>
#include <cstdlib>
#include <numeric>

#include "reference/core/concatenate.h"
#include "reference/patterns/window.h"
#include "reference/patterns/wording.h"
#include "vectors/cases/edits.h"
#include "vectors/cases/int8/sum_recipe.h"
#include "vectors/cases/int8_steps.h"
#include "vectors/cases/values.h"
#include "vectors/derived/derived.h"
#include "vectors/derived/layers/window_families.h"

namespace assay::int8 {

namespace {

Case pool_of(Draw& draw, Window window, std::int64_t batch, std::int64_t channels) {
  const std::string_view activation = any_clamp(draw.random);
  const QuantParams own = output_for(draw.random, activation);
  Case test(*draw.op);
  test.inputs = {
      random_i8(draw.random, {batch, window.rows.size, window.columns.size, channels}, own)};
  set_window(test, window);
  set_activation(test, activation);
  set_output(test, own);
  // The greatest of many lanes would always be near 127.
  if (draw.random.one_in(2))
    fill(draw.random, *test.inputs[0], -128, draw.random.between(-100, 60));
  return test;
}

Case ordinary(Draw& draw) {
  const Sizes sizes = random_sizes(draw.random);
  return pool_of(draw, sizes.window, sizes.batch, sizes.channels);
}

void aim(Random& random, Aim target, Case& valid) {
  Tensor& x = *valid.inputs[0];
  if (x.constant) return;
  const auto [low, high] = OutputStage(valid).range;
  const Shape& shape = x.shape();
  // Each channel keeps to two neighbouring values, so that means are ties as often as they can be.
  Integers levels(shape[3]);
  for (std::int64_t& level : levels) {
    const std::int64_t bound = random.pick({low, high});
    level = target == Aim::ties ? random.between(low, high) : bound + random.between(-2, 1);
  }
  for (std::size_t lane = 0; lane < x.size(); ++lane)
    x.set_integer(lane, std::clamp(levels[lane % levels.size()] + random.between(0, 1),
                                   x.type().min(), x.type().max()));
}

Case aimed(Draw& draw, Aim target) {
  const WindowAxis axis{.size = 4,
                        .filter = 2,
                        .stride = draw.random.between(1, 2),
                        .is_same = draw.random.one_in(2)};
  Case test = pool_of(draw, {axis, axis}, 1, draw.random.pick({3, 8, 19}));
  if (target == Aim::bounds) {
    set_activation(test, kClamps[1 + draw.digit(3)]);
    set_output(test, output_for(draw.random, test.attributes.get<std::string>("activation")));
    test.inputs[0]->quantization = test.outputs[0].quantization;
  }
  aim(draw.random, target, test);
  return test;
}

// One window of every size, whose sums lie at a tie of the division and on both sides of it.
Case divisors(Draw& draw) {
  const std::int64_t count = row_length(draw.digit(136));
  const WindowAxis whole{.size = count, .filter = count};
  Case test = pool_of(draw, draw.random.one_in(2) ? Window{whole, {}} : Window{{}, whole}, 1, 6);
  set_activation(test, "NONE");
  for (std::int64_t channel = 0; channel < 6; ++channel) {
    const std::int64_t level = draw.random.between(100, 126);
    for (std::int64_t i = 0; i < count; ++i)
      test.inputs[0]->set_integer(
          i * 6 + channel,
          (channel < 3 ? 1 : -1) * (level + one_if(i < count / 2 + channel % 3 - 1)));
  }
  return test;
}

Case whole_images(Draw& draw) {
  const auto [rows, columns] = draw.each(std::array<std::pair<std::int64_t, std::int64_t>, 5>{
      {{17, 17}, {7, 7}, {25, 5}, {8, 8}, {3, 3}}});
  Case test = pool_of(draw,
                      {{.size = rows, .filter = rows, .stride = rows},
                       {.size = columns, .filter = columns, .stride = columns}},
                      1, rows == 17 ? 1 : draw.random.pick({2, 16, 17}));
  const bool is_low = draw.digit(2) == 0;
  fill(draw.random, *test.inputs[0], is_low ? -128 : 115, is_low ? -116 : 127);
  set_activation(test, "NONE");
  return test;
}

Case channel_counts(Draw& draw) {
  const WindowAxis axis{.size = 2, .filter = 2, .is_same = draw.random.one_in(2)};
  return pool_of(draw, {axis, axis}, 1, row_length(draw.digit(130)));
}

// x and the result have more than 2^16 lanes, or there are more than 2^8 channels.
Case large(Draw& draw) {
  const auto [size, channels] = draw.each(
      std::array<std::pair<std::int64_t, std::int64_t>, 3>{{{2, 257}, {2, 1031}, {65, 17}}});
  const WindowAxis axis{.size = size, .filter = 2, .is_same = true};
  return pool_of(draw, {axis, axis}, 1, channels);
}

Case unusual(Draw& draw) {
  const bool is_empty = draw.digit(2) == 0;
  Case test = pool_of(draw, three_by_three(), is_empty ? 0 : 1, 3);
  if (!is_empty) set_activation(test, "TANH");
  return test;
}

// The output's scale lies on the other side of a tie of the bound, and within what TFLite Micro
// allows; or it is far off, or the zero point is.
Case other_outputs(Draw& draw) {
  const std::size_t kind = draw.digit(4);
  Case test = aimed(draw, Aim::bounds);
  set_activation(test, "RELU6");
  const float at_a_tie = 6 / (static_cast<float>(draw.random.between(100, 200)) + 0.5F);
  const std::int64_t side = kind == 0 ? 50 : -50;
  test.inputs[0]->quantization = quantization_of({step_float(at_a_tie, side), -100});
  set_output(test,
             {kind == 2 ? 1.25F * at_a_tie : step_float(at_a_tie, -side), kind == 3 ? -90 : -100});
  fill(draw.random, *test.inputs[0], -5, 127);
  aim(draw.random, Aim::bounds, test);
  return test;
}

Families families() {
  Families all{
      i8_family("random", "a wrong formula", ordinary, 100, 2),
      i8_family(
          "ties", "a wrong tie rule; a comparison that overlooks a near value",
          [](Draw& draw) { return aimed(draw, Aim::ties); }, 24),
      i8_family(
          "bounds", "an activation bound that is off by one, or ignored",
          [](Draw& draw) { return aimed(draw, Aim::bounds); }, 36),
      i8_family("divisors", "a reciprocal with too few bits, at each size of window", divisors, 136,
                0),
      i8_family("whole-images", "a sum in 16 bits; a count in 8", whole_images, 30, 0),
      i8_family("channel-counts", "a wrong tail, at every count of channels to 130", channel_counts,
                130),
      i8_family("large", "an offset in 16 bits; a channel in 8", large, 3, 0),
      i8_family("unusual", "no images; an activation that is no clamp", unusual, 4),
      i8_family("other-outputs", "bounds from the scale of x; a result that is requantized",
                other_outputs, 24)};
  const auto make = [](Draw& draw, const Window& window) {
    return pool_of(draw, window, 1, draw.random.between(1, 3));
  };
  return concatenate(std::move(all), window_families(make, /*dilates=*/false));
}

std::vector<Case> around_lane(const Case& valid, Place place) {
  const std::size_t lane = place.lane;
  if (lane >= element_count(result_shape(valid))) return {};
  const Integers lanes = folded_elements(*layout_of(valid), lane);
  Case one_window = valid;
  one_window.inputs[0] =
      Tensor(valid.data()->type(), {1, 1, std::ssize(lanes), 1}, valid.inputs[0]->quantization);
  for (std::size_t i = 0; i < lanes.size(); ++i) one_window.inputs[0]->set_integer(i, lanes[i]);
  set_window(one_window, {{}, {.filter = std::ssize(lanes)}});
  Case one_channel = valid;
  one_channel.inputs[0] =
      window(*valid.inputs[0], 3, static_cast<std::int64_t>(lane) % valid.inputs[0]->shape()[3], 1);
  return {one_window, one_channel};
}

// The filter must shrink with x, and the output's scale change with x's.
std::vector<Case> reductions(const Case& valid) {
  std::vector<Case> cases;
  for (const auto& [axis, filter] : {std::pair{1, "filter_h"}, {2, "filter_w"}}) {
    for (const std::int64_t kept : shorter_extents(valid.inputs[0]->shape()[axis])) {
      Case& test = cases.emplace_back(valid);
      test.inputs[0] = window(*valid.inputs[0], axis, 0, kept);
      test.attributes.set(filter, std::min(kept, valid.attributes.get<std::int64_t>(filter)));
    }
  }
  cases.emplace_back(valid).outputs.clear();
  return cases;
}

bool has_other_scale(const Case& valid) { return output_of(valid).scale != input_of(valid).scale; }

bool has_long_stride(const Case& valid) {
  const auto number = [&](const char* name) { return valid.attributes.get<std::int64_t>(name); };
  return number("stride_h") > number("filter_h") || number("stride_w") > number("filter_w");
}

}  // namespace

}  // namespace assay::int8

namespace assay::derived {

void add_window(OpGenerators& own) {
  own.families = int8::families();
  own.predicates = {
      int8::meeting_bounds(),
      {"long-stride", "a stride is longer than the filter", "", int8::has_long_stride},
      {"other-scale", "the output's scale is not that of x", "", int8::has_other_scale}};
  own.reductions = int8::reductions;
  own.aim = int8::aim;
  own.around_lane = int8::around_lane;
}

}  // namespace assay::derived
