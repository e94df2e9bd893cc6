#include "conformance/diagnose/conditions.h"

#include <algorithm>
#include <bit>
#include <functional>
#include <tuple>

namespace assay {
namespace {

using Pass = Observations::Pass;

// The plainer statements first.
std::vector<Constraint> true_of_all(const std::vector<Integers>& failures, const Factors& factors) {
  using enum Constraint::Relation;
  std::vector<Constraint> all;
  for (const bool is_settable : {true, false}) {
    for (std::size_t i = 0; i < factors.all.size(); ++i) {
      const Factor& factor = factors.all[i];
      if (factor.kind == Factor::hidden || factor.can_be_set() != is_settable) continue;
      const auto [least, greatest] =
          std::ranges::minmax(failures, {}, [i](const Integers& one) { return one[i]; });
      std::vector<Constraint> own;
      if (factor.kind != Factor::choice) own = {{i, at_least, least[i]}, {i, at_most, greatest[i]}};
      if (is_settable || factor.kind == Factor::choice) own.push_back({i, equal, least[i]});
      if (factor.kind == Factor::number || factor.choices.size() > 2)
        own.push_back({i, unequal, 0});
      for (std::int64_t block = 2; factor.kind == Factor::count && block <= 64; block *= 2)
        own.insert(own.end(), {{i, multiple, block}, {i, no_multiple, block}});
      std::ranges::copy_if(own, std::back_inserter(all), [&](const Constraint& one) {
        return std::ranges::all_of(failures,
                                   [&](const Integers& values) { return one.allows(values[i]); });
      });
    }
  }
  return all;
}

bool rules_out(const Constraint& condition, const Pass& pass) {
  return !condition.allows(pass.values[condition.factor]);
}

// The passes that it rules out and no other does.
std::vector<const Pass*> left_to(const Constraint& own, const std::vector<Constraint>& all,
                                 const std::vector<Pass>& passes) {
  std::vector<const Pass*> left;
  for (const Pass& pass : passes) {
    const auto excludes = [&](const Constraint& one) { return rules_out(one, pass); };
    if (excludes(own) && std::ranges::count_if(all, excludes) == 1) left.push_back(&pass);
  }
  return left;
}

// A few passes would fit such a statement by chance.
bool is_far_fetched(const Constraint& one, const Factor& factor, std::ptrdiff_t passes) {
  const auto bound = static_cast<std::uint64_t>(one.bound);
  // A case gets a left shift only with other elements, so a pass there shows little.
  if (factor.name == "left_shift") return one.bound == 0;
  if (factor.name.starts_with("overhang")) return one.bound < -1 || one.bound > 2;
  if (one.relation == Constraint::at_most && factor.topic != factor.name && one.bound > 4)
    return passes < 3 || (!std::has_single_bit(bound) && !std::has_single_bit(bound + 1));
  if (one.relation < Constraint::multiple) return false;
  const bool is_an_extent = factor.topic == "geometry" && bound > 4;
  return passes < 3 - (bound == 2 ? 1 : 0) || is_an_extent ||
         (factor.name.starts_with("padding") && bound > 2);
}

// A factor that can be set comes first, and answers for the passes in which it was set.
std::vector<Constraint> greedy_cover(const Observations& seen, const Factors& factors,
                                     const std::vector<const Integers*>& likely) {
  const std::vector<Constraint> candidates = true_of_all(seen.failures, factors);
  std::vector<std::int64_t> weights;
  for (const Constraint& one : candidates) {
    const auto meeting = std::ranges::count_if(
        likely, [&](const Integers* values) { return one.allows((*values)[one.factor]); });
    const std::int64_t percent = 100 * (meeting + 1) / (std::ssize(likely) + 1);
    weights.push_back(100 + percent * percent);
  }
  std::vector<Constraint> chosen;
  std::vector<Pass> left = seen.passes;
  for (const bool is_settable : {true, false}) {
    const auto worth_of = [&](const Constraint& one) -> std::int64_t {
      const Factor& factor = factors.all[one.factor];
      const auto passes = std::ranges::count_if(left, [&](const Pass& pass) {
        return pass.is_the_only_change && rules_out(one, pass) &&
               (!is_settable || pass.changed == one.factor);
      });
      if (factor.can_be_set() != is_settable || is_far_fetched(one, factor, passes)) return 0;
      return passes * weights[&one - candidates.data()];
    };
    for (auto best = std::ranges::max_element(candidates, {}, worth_of); worth_of(*best) > 0;
         best = std::ranges::max_element(candidates, {}, worth_of))
      std::erase_if(left, std::bind_front(rules_out, chosen.emplace_back(*best)));
  }
  return chosen;
}

// A bound says no more than its passes show.
void loosen(Constraint& own, const std::vector<const Pass*>& passes) {
  const auto value = [&](const Pass* pass) { return pass->values[own.factor]; };
  if (own.relation == Constraint::at_least)
    own.bound = value(std::ranges::max(passes, {}, value)) + 1;
  if (own.relation == Constraint::at_most)
    own.bound = value(std::ranges::min(passes, {}, value)) - 1;
}

}  // namespace

void Observations::add(const Observations& other) {
  failures.insert(failures.end(), other.failures.begin(), other.failures.end());
  passes.insert(passes.end(), other.passes.begin(), other.passes.end());
}

std::vector<Constraint> conditions_of(const Observations& seen, const Factors& factors,
                                      const std::vector<const Integers*>& likely) {
  if (seen.failures.empty()) return {};
  std::vector<Constraint> chosen = greedy_cover(seen, factors, likely);
  for (std::size_t i = chosen.size(); i-- > 0;) {
    if (left_to(chosen[i], chosen, seen.passes).empty())
      chosen.erase(chosen.begin() + static_cast<std::ptrdiff_t>(i));
  }
  for (Constraint& one : chosen) {
    loosen(one, left_to(one, chosen, seen.passes));
    const Integers& trials = factors.all[one.factor].trials;
    // Where a zero point starts to matter depends on the scales, but its sign does not.
    if (factors.all[one.factor].name.ends_with("zero_point") && std::abs(one.bound) < INT8_MAX) {
      if (one.relation == Constraint::at_least) one.bound = std::min<std::int64_t>(one.bound, 1);
      if (one.relation == Constraint::at_most) one.bound = std::max<std::int64_t>(one.bound, -1);
    }
    // A product is known only in steps, and only for the shapes that were tried.
    if (const auto bound = static_cast<std::uint64_t>(one.bound);
        one.relation == Constraint::at_least && trials.empty() && one.bound > 8 &&
        !std::has_single_bit(bound - 1))
      one.bound = static_cast<std::int64_t>(std::bit_floor(bound));
    if (one.relation == Constraint::at_most && !trials.empty() &&
        one.bound == std::ranges::min(trials))
      one.relation = Constraint::equal;
  }
  std::erase_if(chosen, [&](const Constraint& one) {
    return std::ranges::none_of(seen.passes, [&](const Pass& pass) {
      return pass.is_the_only_change && rules_out(one, pass);
    });
  });
  std::ranges::sort(chosen, {}, [](const Constraint& one) {
    return std::tuple(one.factor, one.relation, one.bound);
  });
  for (std::size_t i = chosen.size(); i-- > 1;) {
    if (chosen[i].relation != Constraint::at_most ||
        chosen[i - 1] != Constraint{chosen[i].factor, Constraint::at_least, chosen[i].bound})
      continue;
    chosen[i - 1].relation = Constraint::equal;
    chosen.erase(chosen.begin() + static_cast<std::ptrdiff_t>(i));
  }
  return chosen;
}

std::vector<Constraint> sides_of_padding(const Observations& seen, const Factors& factors) {
  std::vector<Constraint> sides;
  for (const std::string_view name : {"padding_h", "padding_w"}) {
    const std::optional<std::size_t> padding = factors.position_of(name);
    const auto has_neither = [&](const Integers& values) { return values[*padding] == 0; };
    if (!padding || seen.failures.empty() || std::ranges::any_of(seen.failures, has_neither) ||
        std::ranges::none_of(seen.passes, has_neither, &Pass::values))
      continue;
    const bool is_padded = seen.failures.front()[*padding] > 0;
    sides.push_back({*padding, is_padded ? Constraint::at_least : Constraint::at_most, 0});
  }
  return sides;
}

std::set<std::string_view> unexplained_topics(const Observations& seen, const Factors& factors,
                                              const std::vector<Constraint>& conditions) {
  std::set<std::string_view> topics;
  for (const Pass& pass : seen.passes) {
    if (pass.is_the_only_change && all_allow(conditions, pass.values))
      topics.insert(factors.all[pass.changed].topic);
  }
  return topics;
}

Trigger trigger_of(const Observations& seen, const Factors& factors,
                   const std::vector<Constraint>& conditions) {
  Trigger trigger;
  for (const Constraint& one : conditions) {
    const Factor& factor = factors.all[one.factor];
    const std::int64_t failing = seen.failures.front()[one.factor];
    // The nearest pass that no other condition accounts for.
    const Pass& pass = *std::ranges::min_element(seen.passes, {}, [&](const Pass& other) {
      return std::tuple(
          !rules_out(one, other) || !other.is_the_only_change,
          std::ranges::count_if(conditions,
                                [&](const Constraint& any) { return rules_out(any, other); }),
          factor.kind == Factor::choice ? other.values[one.factor]
                                        : std::abs(other.values[one.factor] - failing));
    });
    trigger.conditions.push_back(
        {to_text(one, factors), in_words(one, factors),
         text(factor.kind == Factor::choice ? "with " : "at ",
              in_words({one.factor, Constraint::equal, pass.values[one.factor]}, factors))});
  }
  return trigger;
}

}  // namespace assay
