#include "vectors/cases/int8/sum_recipe.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "vectors/cases/edits.h"
#include "vectors/cases/int8_steps.h"
#include "vectors/cases/values.h"

namespace assay::int8 {

namespace {

// Moves the free lanes of x until the sum has changed by `missing`, or by as nearly that as a few
// passes manage.
void steer(Random& random, Case& valid, const std::vector<Term>& terms, std::int64_t missing) {
  constexpr int kPasses = 8;
  Tensor& x = *valid.inputs[0];
  const auto move = [&](const Term& term, std::int64_t by) {
    const std::int64_t lane = std::clamp(x.integer(term.x) + by, x.type().min(), x.type().max());
    missing -= (lane - x.integer(term.x)) * weight_of(valid, term);
    x.set_integer(term.x, lane);
  };
  for (int pass = 0; pass < kPasses && missing != 0 && !terms.empty(); ++pass) {
    // A jolt, where the greedy steps are stuck at a remainder.
    if (pass > 0) {
      const Term& jolted = terms[random.below(terms.size())];
      move(jolted, random.between(-9, 9));
    }
    const std::size_t first = random.below(terms.size());
    for (std::size_t i = 0; i < terms.size() && missing != 0; ++i) {
      const Term& term = terms[(first + i) % terms.size()];
      const std::int64_t weight = weight_of(valid, term);
      if (weight != 0)
        move(term, round_half_away(static_cast<double>(missing) / static_cast<double>(weight)));
    }
  }
}

// With an input size at which it has outputs.
WindowAxis random_axis(Random& random) {
  WindowAxis axis{.filter = random.pick({1, 1, 2, 3, 3, 4}),
                  .stride = random.pick({1, 1, 2, 2, 3}),
                  .dilation = random.pick({1, 1, 1, 2})};
  axis.size = axis.dilated_filter() + random.between(0, 3);
  return axis;
}

}  // namespace

Case blank_sum(const Draw& draw, Shape x, Shape w, std::int64_t channels) {
  Case test(*draw.op);
  test.inputs = {Tensor(kI8, std::move(x)), Tensor(draw.type, std::move(w)),
                 Tensor(kI32, {channels})};
  test.inputs[1]->constant = test.inputs[2]->constant = true;
  return test;
}

void set_window(Case& test, const Window& window) {
  test.attributes.set("padding", std::string(window.rows.is_same ? "SAME" : "VALID"));
  set_if_any(test, "stride_h", window.rows.stride);
  set_if_any(test, "stride_w", window.columns.stride);
  set_if_any(test, "dilation_h", window.rows.dilation);
  set_if_any(test, "dilation_w", window.columns.dilation);
  set_if_any(test, "filter_h", window.rows.filter);
  set_if_any(test, "filter_w", window.columns.filter);
}

Sizes random_sizes(Random& random) {
  Sizes sizes{{random_axis(random), random_axis(random)},
              random.pick({1, 1, 1, 2}),
              random.between(1, 5),
              random.between(1, 6)};
  if (random.one_in(2)) return sizes;
  for (WindowAxis* axis : {&sizes.window.rows, &sizes.window.columns}) {
    axis->is_same = true;
    axis->size = random.between(1, 5);
  }
  return sizes;
}

void set_weight_scales(Case& test, std::vector<float> scales) {
  const std::size_t count = scales.size();
  const std::int32_t zero_point = count == 1 ? input_of(test, 1).zero_point : 0;
  test.inputs[1]->quantization =
      Quantization{std::move(scales), std::vector(count, zero_point),
                   count > 1 ? std::optional(layer_of(test).channel_axis) : std::nullopt};
  if (test.input(2)) test.inputs[2]->quantization.reset();
  give_the_bias_scales(test);
}

void calibrate(Random& random, Case& test, std::string_view activation, bool is_per_axis) {
  set_activation(test, activation);
  set_output(test, output_for(random, activation));
  const OutputStage stage(test);
  const Layer layer = layer_of(test);
  const auto channels = static_cast<std::size_t>(layer.output_channels);
  const Integers sums = accumulators(test, layer);
  Integers middles(channels);
  Integers reaches(channels, 64);
  for (std::size_t lane = 0; lane < sums.size(); ++lane) middles[lane % channels] += sums[lane];
  for (std::int64_t& middle : middles)
    middle = test.input(2)
                 ? middle / std::max<std::int64_t>(std::ssize(sums) / layer.output_channels, 1)
                 : 0;
  for (std::size_t lane = 0; lane < sums.size(); ++lane)
    reaches[lane % channels] =
        std::max({reaches[lane % channels], std::abs(sums[lane] - middles[lane % channels]),
                  std::abs(sums[lane]) / 8});
  if (!is_per_axis) std::ranges::fill(reaches, std::ranges::max(reaches));

  const auto half_range = static_cast<float>(stage.range.high - stage.range.low) / 2;
  std::vector<float> scales;
  float ratio = 0;
  for (std::size_t channel = 0; channel < channels; ++channel) {
    if (is_per_axis || channel == 0) {
      ratio =
          half_range * 0.55F * random_scale(random, 0, 0) / static_cast<float>(reaches[channel]);
      scales.push_back(ratio * output_of(test).scale / input_of(test).scale);
    }
    const std::int64_t centre =
        (stage.range.low + stage.range.high) / 2 - stage.zero_point + random.between(-20, 20);
    if (test.input(2))
      test.inputs[2]->set_integer(
          channel, round_half_away(static_cast<float>(centre) / ratio) - middles[channel]);
  }
  set_weight_scales(test, scales);
}

Case ordinary_sum(Draw& draw, Blank blank, const Sizes& sizes) {
  Random& random = draw.random;
  Case test = blank(draw, sizes);
  test.inputs[0]->quantization = quantization_of(model_like(random));
  fill(random, *test.inputs[0]);
  fill(random, *test.inputs[1]);
  const std::string_view activation = any_clamp(random);
  calibrate(random, test, activation, !random.one_in(3));
  return test;
}

void aim_sum(Random& random, Aim aim, Case& valid) {
  if (valid.inputs[0]->constant) return;
  const Layer layer = layer_of(valid);
  const std::vector<Requantizer> channels = requantizers(valid);
  const OutputStage stage(valid);
  const std::int64_t zx = input_of(valid).zero_point;
  const std::int64_t group_size = layer.output_channels / layer.groups();
  // A lane of x that has served one lane of the result must stay.
  std::vector<bool> is_spent(valid.inputs[0]->size());
  for (std::size_t first = 0; first < element_count(layer.result); first += group_size) {
    const std::size_t lane = first + random.below(group_size);
    const std::size_t channel = lane % channels.size();
    std::vector<Term> terms = terms_of(layer, lane);
    const auto was_spent = [&](const Term& term) { return is_spent[term.x]; };
    if (2 * std::ranges::count_if(terms, was_spent) > std::ssize(terms)) continue;
    std::int64_t sum = valid.input(2) ? valid.input(2)->integer(channel) : 0;
    if (sum > INT64_MAX / 2 || sum < INT64_MIN / 2) continue;  // no x could make up for that bias
    for (const Term& term : terms)
      sum += weight_of(valid, term) * (valid.inputs[0]->integer(term.x) - zx);
    std::erase_if(terms, was_spent);
    std::int64_t steps = steps_for(random, aim, stage);
    // The nearest tie is the easiest to reach.
    const std::int64_t now =
        channels[channel].fits(sum, 0) ? channels[channel].steps(sum).result : INT32_MAX;
    if (aim == Aim::ties && now + stage.zero_point > stage.range.low &&
        now + stage.zero_point <= stage.range.high)
      steps = now;
    const std::int64_t target = edge_of(channels[channel], steps) - random.between(0, 1);
    steer(random, valid, terms, target - sum);
    for (const Term& term : terms) is_spent[term.x] = true;
  }
}

}  // namespace assay::int8
