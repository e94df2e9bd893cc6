// The first stage of shrinking. It lowers one factor at a time, which takes a layer of millions of
// elements down in a few dozen trials.
#include <algorithm>
#include <numeric>

#include "vectors/cases/edits.h"
#include "vectors/factors/variants.h"
#include "vectors/shrink/reductions.h"
#include "vectors/shrink/shrink.h"

namespace assay {
namespace {

constexpr int kMostRoundsOfCounts = 6;

class CountShrinker {
 public:
  CountShrinker(Case test, const Factors& factors, const std::function<bool(const Case&)>& relapses)
      : best_(std::move(test)),
        factors_(factors),
        relapses_(relapses),
        first_(factors.measure(best_)),
        now_(first_) {}

  Case run() && {
    for (int round = 0; round < kMostRoundsOfCounts; ++round) {
      const Integers before = now_.numbers;
      // Bisecting is dear, so it waits until the other counts are down.
      for (const bool bisects : {false, true}) {
        for (const Factor& factor : factors_.all) {
          const bool is_a_size = factor.kind == Factor::count || factor.topic == "geometry";
          if (is_a_size && factor.kind != Factor::choice && factor.can_be_set())
            lower(factor, bisects);
        }
        if (!bisects && best_.input_lanes() > kSmallCase) fold();
      }
      if (now_.numbers == before) break;
    }
    return std::move(best_);
  }

 private:
  // A crop may leave too little of the data to show the error, so new data get a turn too.
  bool takes(const Settings& settings) {
    if (lanes_ >= kMostShrinkLanes * 4) return false;
    std::optional<Case> test = with_factors(best_, settings, 2 * factors_.work(now_));
    if (!test) return false;
    const FactorValues values = factors_.measure(*test);
    const auto is_met = [&](const auto& one) { return values.get(one.first) == one.second; };
    if (!std::ranges::all_of(settings, is_met)) return false;
    lanes_ += test->input_lanes();
    if (!relapses_(*test)) {
      test = test->earlier.empty() ? with_new_data(random_, *test, first_) : std::nullopt;
      if (!test || !relapses_(*test)) return false;
    }
    best_ = std::move(*test);
    now_ = factors_.measure(best_);
    return true;
  }

  void lower(const Factor& factor, bool bisects) {
    const std::string_view name = factor.name;
    if (!bisects) {
      for (const std::int64_t value : factor.trials) {
        if (value >= now_.get(name) || takes({{name, value}})) return;
      }
      return;
    }
    // A count that needs a whole block would mislead a search through all numbers.
    for (const std::int64_t step : {16, 1}) {
      std::int64_t passes = factor.trials.back() / step;
      for (std::int64_t fails = now_.get(name) / step; fails - passes > 1;) {
        const std::int64_t middle =
            step == 1 && fails - passes > 16 ? fails - 16 : std::midpoint(passes, fails);
        (takes({{name, middle * step}}) ? fails : passes) = middle;
      }
    }
  }

  // Where only the product of two counts matters, the greater one takes it all.
  void fold() {
    for (const Factor& from : factors_.all) {
      for (const Factor& to : factors_.all) {
        const std::int64_t small = now_.get(from.name);
        const std::int64_t large = now_.get(to.name);
        if (&from != &to && from.narrow_past > 0 && to.narrow_past > 0 && small > 1 &&
            small <= large)
          takes({{from.name, 1}, {to.name, small * large}});
      }
    }
  }

  Case best_;
  const Factors& factors_;
  const std::function<bool(const Case&)>& relapses_;
  FactorValues first_;
  FactorValues now_;
  Random random_{0, "counts"};
  std::size_t lanes_ = 0;
};

}  // namespace

Case with_lower_counts(Case test, const std::function<bool(const Case&)>& relapses) {
  const Factors* factors = factors_of(test);
  return factors ? CountShrinker(std::move(test), *factors, relapses).run() : test;
}

}  // namespace assay
