#include "vectors/cases/int8/rescalings.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <ranges>

#include "vectors/cases/int8_steps.h"
#include "reference/numeric/ties.h"
#include "vectors/cases/int8/drawing.h"
#include "vectors/cases/values.h"

namespace assay::int8 {

namespace {

// In output steps.
double distance_from(Aim aim, const Rescalings& all, std::size_t lane) {
  const double real = static_cast<double>(all.sums[lane]) * all.requantizer(lane).ratio +
                      static_cast<double>(all.stage.zero_point);
  const double above_low = real - static_cast<double>(all.stage.range.low);
  const double below_high = static_cast<double>(all.stage.range.high) - real;
  if (aim == Aim::bounds) return std::min(std::abs(above_low), std::abs(below_high));
  if (above_low < 0 || below_high < 0) return 1 - std::min(above_low, below_high);
  return 0.5 - std::abs(real - static_cast<double>(round_half_away(real)));
}

}  // namespace

std::int64_t edge_of(const Requantizer& requantizer, std::int64_t steps) {
  const std::int64_t limit = (INT32_MAX - 256) >> requantizer.left_shift();
  return *std::ranges::partition_point(std::views::iota(-limit, limit), [&](std::int64_t a) {
    return requantizer.steps(a).result < steps;
  });
}

std::int64_t steps_for(Random& random, Aim aim, const OutputStage& stage) {
  const auto [low, high] = stage.range;
  if (aim == Aim::ties) return random.between(std::min(low + 1, high), high) - stage.zero_point;
  const std::int64_t bound = random.pick({low, high});
  return bound + random.between(-1, 2) - stage.zero_point;
}

void aim_by_trial(Random& random, Aim aim, Case& valid, RescalingsOf of) {
  constexpr int kDraws = 24;
  std::vector<double> best(of(valid).sums.size(), 0x1p100);
  std::vector<std::size_t> free;
  for (std::size_t i = 0; i < valid.inputs.size(); ++i) {
    if (!valid.inputs[i]->constant && valid.inputs[i]->size() == best.size()) free.push_back(i);
  }
  Case trial = valid;
  for (int draw = 0; draw < kDraws; ++draw) {
    for (const std::size_t i : free) fill(random, *trial.inputs[i]);
    const Rescalings all = of(trial);
    for (std::size_t lane = 0; lane < best.size(); ++lane) {
      const double distance = distance_from(aim, all, lane);
      if (distance >= best[lane]) continue;
      best[lane] = distance;
      for (const std::size_t i : free) valid.inputs[i]->set_bits(lane, trial.inputs[i]->bits(lane));
    }
  }
}

std::optional<float> separating_scale(float s1, float so, std::int64_t a, std::int64_t steps,
                                      RatioRule own, RatioRule rival) {
  const auto rescaled = [&](float s2, RatioRule rule) {
    return std::abs(Requantizer(ratio_of(s1, s2, so, rule), {}).steps(a).result);
  };
  const float least = static_cast<float>(steps - 1) / static_cast<float>(std::abs(a)) * so / s1;
  const std::int64_t places = *std::ranges::partition_point(
      std::views::iota(0, 1 << 24),
      [&](std::int64_t place) { return rescaled(step_float(least, place), own) < steps; });
  for (const float s2 : {step_float(least, places), step_float(least, places - 1)}) {
    if (rescaled(s2, own) != rescaled(s2, rival)) return s2;
  }
  return std::nullopt;
}

std::vector<std::string_view> rescaling_phrases() {
  return {"at negative ties of the shift",
          "at positive ties of the shift",
          "at ties of the product",
          "where the result is clamped from below",
          "where the result is clamped from above",
          "where the rescaled value passes 16 bits",
          "where the sum is negative",
          "where the shift is to the left"};
}

std::vector<TraitSet> rescaling_traits(const Rescalings& all) {
  std::vector<TraitSet> sets;
  for (std::size_t lane = 0; lane < all.sums.size(); ++lane) {
    const Requantizer& own = all.requantizer(lane);
    const auto [product, high, result] = own.steps(all.sums[lane]);
    const bool ties = is_tie(high, own.right_shift());
    const std::int64_t unclamped = result + all.stage.zero_point;
    sets.push_back(
        in_order({ties && high < 0, ties && high > 0, is_tie(product, 31),
                  unclamped<all.stage.range.low, unclamped> all.stage.range.high,
                  std::abs(result) > INT16_MAX, all.sums[lane] < 0, own.left_shift() > 0}));
  }
  return sets;
}

}  // namespace assay::int8
