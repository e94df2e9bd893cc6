#include "conformance/diagnose/experiment.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

#include "reports/record/example.h"
#include "vectors/factors/variants.h"

namespace assay {
namespace {

constexpr std::size_t kMostLanesAsked = std::size_t{1} << 26;
constexpr std::size_t kMostLanesSampled = std::size_t{1} << 22;
constexpr std::int64_t kWorkOfAnyVariant = 400'000;

Integers values_to_try(const Factor& factor, std::int64_t own, bool is_thrifty) {
  Integers values = factor.trials;
  if (factor.kind == Factor::count)
    values.insert(values.end(), {own - 1, own + 1, own + 2, own + 3, own + 4, own + 8, own + 16,
                                 2 * own, 2 * own + 1});
  std::erase_if(values, [&](std::int64_t value) {
    return value == own || (factor.kind == Factor::count && value < 1);
  });
  std::ranges::sort(values, {},
                    [&](std::int64_t value) { return std::pair(std::abs(value - own), value); });
  values.erase(std::ranges::unique(values).begin(), values.end());
  if (is_thrifty && values.size() > 2) values.resize(2);
  return values;
}

// The factor that is the same on the other axis, such as stride_w for stride_h.
std::string_view twin_of(const Factors& factors, const Factor& factor) {
  for (const Factor& other : factors.all) {
    if (&other != &factor && other.topic == factor.topic && other.trials == factor.trials)
      return other.name;
  }
  return "";
}

// They are likely to break that one condition. The other changes may make up for it.
Settings settings_against(Random& random, const Factors& factors, const FactorValues& values,
                          const std::vector<Constraint>& conditions, std::size_t aim) {
  Settings settings;
  const auto draw = [&](const Factor& factor) {
    const std::int64_t own = values.get(factor.name);
    if (factor.kind != Factor::count || random.one_in(2)) return random.pick(factor.trials);
    return random.between((own + 1) / 2, random.pick({2, 4}) * own + 2);
  };
  const auto change = [&](std::size_t position, bool breaks) {
    const Factor& factor = factors.all[position];
    for (int i = 0; i < 8 && factor.can_be_set(); ++i) {
      const std::int64_t value = draw(factor);
      const auto is_broken = [&](const Constraint& one) {
        return one.factor == position && !one.allows(value);
      };
      if (std::ranges::any_of(conditions, is_broken) != breaks) continue;
      settings.emplace_back(factor.name, value);
      if (breaks && random.one_in(3))
        settings.emplace_back(twin_of(factors, factor), value + random.pick({0, 0, 2}));
      return;
    }
  };
  for (std::size_t position = 0; position < factors.all.size(); ++position) {
    if (random.one_in(factors.all[position].kind == Factor::count ? 3 : 6)) change(position, false);
  }
  change(conditions[aim].factor, true);
  return settings;
}

}  // namespace

void Findings::add(Findings other) {
  seen.add(other.seen);
  std::ranges::move(other.failed, std::back_inserter(failed));
  is_robust |= other.is_robust;
  is_ever_gross |= other.is_ever_gross;
}

Experiment::Experiment(Retester& retester, const Verdict::Evidence& example, IsAlike is_alike,
                       bool is_thrifty)
    : retester_(retester),
      example_(example),
      base_(example.golden.test),
      factors_(*factors_of(base_)),
      is_alike_(std::move(is_alike)),
      is_thrifty_(is_thrifty),
      own_(factors_.measure(base_)),
      like_(own_) {}

Experiment::Result Experiment::ask(const Case& test) {
  if (lanes_ >= kMostLanesAsked || retester_.is_backend_lost()) return Result::unknown;
  Golden golden = make_golden(test, retester_.profile_behind(example_.golden));
  if (golden.level > std::max(example_.golden.level, Level::extended) ||
      golden.lanes() == test.input_lanes())
    return Result::unknown;
  lanes_ += golden.lanes();
  std::vector<Golden> one;
  one.push_back(std::move(golden));
  Verdict verdict = std::move(retester_.examine(std::move(one), 1)[0]);
  if (verdict.outcome == Outcome::passed) return Result::passes;
  if (!verdict.evidence) return Result::unknown;
  if (verdict.evidence->failure.spares_the_values && !example_.failure.spares_the_values)
    return Result::passes;
  lead_like(verdict.evidence->failure, example_.failure);
  // Each further one would take the whole of --timeout again.
  if (verdict.evidence->failure.kind == FailureKind::timeout) lanes_ = kMostLanesAsked;
  if (!is_alike_(verdict)) return Result::unknown;
  findings_.seen.failures.push_back(factors_.measure(test).numbers);
  findings_.is_ever_gross |=
      !verdict.evidence->failure.errors || is_gross(verdict.evidence->failure);
  verdict.evidence->failure.came_after.clear();
  sampled_ += verdict.evidence->golden.lanes();
  if (sampled_ <= kMostLanesSampled || random_.one_in(8))
    findings_.failed.push_back(std::move(*verdict.evidence));
  return Result::fails;
}

// Where few values show the failure, a variant that has lost them passes for that reason alone.
bool Experiment::has_the_wrong_element(const Case& test) const {
  constexpr int kMostDescribed = 4;
  const Failure& failure = example_.failure;
  const ExpectedTensor* right = failed_output(example_);
  const Expectation expected = test.op->evaluate(test, example_.golden.profile, nullptr);
  const auto* outputs = std::get_if<ExpectedOutputs>(&expected);
  if (!failure.element || !right || !outputs || failure.output >= outputs->size()) return false;
  const std::string wanted = base_.op->describe_lane(base_, {failure.output, *failure.element});
  const Tensor& y = (*outputs)[failure.output].tensor();
  int described = 0;
  for (std::size_t lane = 0; lane < y.size() && described < kMostDescribed; ++lane) {
    if (y.bits(lane) != right->tensor().bits(*failure.element)) continue;
    if (test.op->describe_lane(test, {failure.output, lane}) == wanted) return true;
    ++described;
  }
  return false;
}

Experiment::Result Experiment::ask_thoroughly(const Case& test) {
  const Result own = ask(test);
  if (own != Result::passes) return own;
  for (int i = 0; i < new_tries_; ++i) {
    const std::optional<Case> other = with_new_data(random_, test, like_);
    if (const Result result = other ? ask(*other) : Result::unknown; result != Result::passes)
      return result;
  }
  return Result::passes;
}

Experiment::Result Experiment::try_settings(std::size_t factor, const Settings& settings) {
  const std::optional<Case> test =
      with_factors(base_, settings, 4 * factors_.work(own_) + kWorkOfAnyVariant);
  if (!test) return Result::unknown;
  const FactorValues values = factors_.measure(*test);
  if (values.get(settings[0].first) != settings[0].second) return Result::unknown;
  const Result result = ask_thoroughly(*test);
  if (result != Result::passes) return result;
  if (!findings_.is_robust && !has_the_wrong_element(*test)) return Result::unknown;
  findings_.seen.passes.push_back({values.numbers, factor, settings.size() == 1});
  return result;
}

// The control: the same factors with other data. The more often that fails, the fewer tries it
// takes to believe that a variant passes.
void Experiment::weigh_new_data() {
  const int tries = is_thrifty_ || base_.input_lanes() > kLargeCase ? 4 : 16;
  int failed = 0;
  for (int i = 0; i < tries; ++i) {
    const std::optional<Case> other = with_new_data(random_, base_, like_);
    failed += other && ask(*other) == Result::fails ? 1 : 0;
  }
  findings_.is_robust = 4 * failed >= tries && failed > 1;
  new_tries_ = 1;
  if (findings_.is_robust)
    new_tries_ = failed == tries ? tries / 4 + 1 : tries * tries / (2 * failed);
}

std::optional<std::int64_t> Experiment::vary(std::size_t position) {
  const Factor& factor = factors_.all[position];
  const std::int64_t own = own_.numbers[position];
  std::map<std::int64_t, bool> passes{{own, false}};
  const auto tries = [&](std::int64_t value) {
    const Result result = try_settings(position, {{factor.name, value}});
    if (result != Result::unknown) passes[value] = result == Result::passes;
    return result;
  };
  std::ranges::for_each(values_to_try(factor, own, is_thrifty_), tries);
  // A threshold lies beyond the least or the greatest value that failed.
  for (const std::int64_t side : {-1, 1}) {
    std::int64_t fails = own;
    for (const auto& [value, passed] : passes)
      fails = !passed && value * side > fails * side ? value : fails;
    const auto last = passes.find(fails);
    if (factor.kind == Factor::choice ||
        (side < 0 ? last == passes.begin() : std::next(last) == passes.end()))
      continue;
    for (std::int64_t beyond = std::next(last, side)->first; std::abs(beyond - fails) > 1;) {
      const std::int64_t middle = std::midpoint(beyond, fails);
      const Result result = tries(middle);
      if (result == Result::unknown) break;
      (result == Result::fails ? fails : beyond) = middle;
    }
  }
  std::erase_if(passes, [](const auto& one) { return !one.second; });
  if (passes.empty()) return std::nullopt;
  return std::ranges::min_element(passes, {},
                                  [&](const auto& one) { return std::abs(one.first - own); })
      ->first;
}

// If more of one count makes up for less of another, it is their product or difference that
// matters.
void Experiment::trade(const std::vector<std::pair<std::size_t, std::int64_t>>& passing) {
  for (const auto& [position, value] : passing) {
    const std::pair kept{findings_.seen.failures.size(), findings_.failed.size()};
    for (std::size_t other = 0; other < factors_.all.size(); ++other) {
      const Factor& factor = factors_.all[other];
      const bool is_a_size = factor.can_be_set() && factor.kind != Factor::choice &&
                             !factor.name.ends_with("zero_point");
      if (other == position || !is_a_size || factors_.all[position].kind == Factor::choice)
        continue;
      for (const std::int64_t more :
           {own_.numbers[other] + 1, 4 * own_.numbers[other], 2 * own_.numbers[other] + 1})
        try_settings(position, {{factors_.all[position].name, value}, {factor.name, more}});
      if (const std::int64_t own = own_.numbers[position]; own > 2 && factor.kind == Factor::count)
        try_settings(position, {{factors_.all[position].name, 1},
                                {factor.name, (own + 1) * own_.numbers[other]}});
    }
    // Two changes at once may as well meet another bug. But for a threshold on a size, such
    // failures are left to the challenge, which knows the other bugs.
    if (value < own_.numbers[position] && own_.numbers[position] > 4) continue;
    findings_.seen.failures.resize(kept.first);
    findings_.failed.erase(findings_.failed.begin() + static_cast<std::ptrdiff_t>(kept.second),
                           findings_.failed.end());
  }
}

Findings Experiment::vary_each_factor(const Case& like) && {
  if (factors_of(like)) like_ = factors_.measure(like);
  findings_.seen.failures.push_back(own_.numbers);
  findings_.is_ever_gross = !example_.failure.errors || is_gross(example_.failure);
  weigh_new_data();
  std::vector<std::pair<std::size_t, std::int64_t>> passing;
  for (std::size_t position = 0; position < factors_.all.size(); ++position) {
    if (!factors_.all[position].can_be_set()) continue;
    if (const auto value = vary(position)) passing.emplace_back(position, *value);
  }
  if (!is_thrifty_) trade(passing);
  return std::move(findings_);
}

Findings Experiment::challenge(const std::vector<Constraint>& conditions,
                               const std::vector<const Case*>& starts, std::uint64_t seed) && {
  const std::size_t draws = is_thrifty_ ? 30 : 500;
  const int most_asked = is_thrifty_ ? 4 : 100;
  random_ = Random(seed, "challenge");
  lanes_ = kMostLanesAsked - kMostLanesAsked / 8;
  std::vector<int> asked(conditions.size());
  for (std::size_t i = 0; i < draws * conditions.size() && lanes_ < kMostLanesAsked; ++i) {
    const std::size_t aim = i % conditions.size();
    if (asked[aim] >= most_asked) continue;
    const Case& start = *random_.pick(starts);
    const FactorValues values = factors_.measure(start);
    std::optional<Case> test =
        with_factors(start, settings_against(random_, factors_, values, conditions, aim),
                     4 * factors_.work(values) + kWorkOfAnyVariant / 4);
    if (!test) continue;
    lanes_ += test->input_lanes();
    const Integers now = factors_.measure(*test).numbers;
    const auto is_broken = [&](const Constraint& one) { return !one.allows(now[one.factor]); };
    if (!is_broken(conditions[aim]) || std::ranges::count_if(conditions, is_broken) > 2) continue;
    ++asked[aim];
    if (random_.one_in(2)) test = with_new_data(random_, *test, values);
    // One failure is enough to take the condition back, or to loosen it.
    if (test && ask(*test) == Result::fails) asked[aim] += most_asked / 4;
  }
  return std::move(findings_);
}

}  // namespace assay
