#include "reports/record/verdict.h"

#include <algorithm>
#include <utility>

namespace assay {
namespace {

void count_lanes(const Golden& golden, Verdict& verdict) {
  verdict.lanes = golden.test.sweep ? golden.test.sweep->count : 0;
  const auto* outputs = std::get_if<ExpectedOutputs>(&golden.expected);
  if (!outputs) return;
  for (const ExpectedTensor& output : *outputs) {
    verdict.lanes += output.tensor().size();
    verdict.bounded += output.bounded_lanes();
  }
}

bool broke_down(const Failure& part) { return is_breakdown(part.kind); }

bool has_a_breakdown(const Verdict& verdict) {
  return verdict.evidence && (broke_down(verdict.evidence->failure) ||
                              std::ranges::any_of(verdict.evidence->failure.besides, broke_down));
}

}  // namespace

bool Gate::holds(const Verdict& verdict) const {
  const bool broke = verdict.outcome == Outcome::not_run || has_a_breakdown(verdict);
  return broke ? forbids_breakdown(verdict.level) : holds(verdict.level);
}

void Gate::narrow(Verdict& verdict) const {
  if (!verdict.evidence || holds(verdict.level) || !holds(verdict)) return;
  Failure& failure = verdict.evidence->failure;
  lead_with(failure, broke_down);
  std::erase_if(failure.besides, std::not_fn(broke_down));
}

void ErrorSpan::include(std::optional<Bits> distance) {
  include(distance ? ErrorSpan{*distance, *distance} : ErrorSpan{.unmeasured = true});
}

void ErrorSpan::include(const ErrorSpan& other) {
  least = std::min(least, other.least);
  greatest = std::max(greatest, other.greatest);
  unmeasured = unmeasured || other.unmeasured;
}

const Computed* computed_in(const Failure& failure) {
  return failure.observed ? std::get_if<Computed>(&*failure.observed) : nullptr;
}

bool is_gross(const Failure& failure) {
  return failure.errors && (failure.errors->unmeasured || failure.errors->greatest > 1);
}

std::vector<Failure> parts_of(Failure failure) {
  std::vector<Failure> parts = std::exchange(failure.besides, {});
  parts.insert(parts.begin(), std::move(failure));
  return parts;
}

bool lead_with(Failure& failure, const std::function<bool(const Failure& part)>& is_wanted) {
  if (is_wanted(failure)) return true;
  const auto found = std::ranges::find_if(failure.besides, is_wanted);
  if (found == failure.besides.end()) return false;
  const std::ptrdiff_t position = found - failure.besides.begin() + 1;
  std::vector<Failure> parts = parts_of(std::move(failure));
  failure = std::move(parts[position]);
  parts.erase(parts.begin() + position);
  failure.besides = std::move(parts);
  return true;
}

Words functions_of(const Failure& failure) {
  Words names{failure.function};
  for (const Failure& other : failure.besides) {
    if (other.spares_the_values == failure.spares_the_values &&
        std::ranges::count(names, other.function) == 0)
      names.push_back(other.function);
  }
  std::erase(names, "");
  return names;
}

bool share_a_function(const Failure& a, const Failure& b) {
  const auto is_among = [](const Failure& one, const Failure& other) {
    return std::ranges::any_of(other.besides, [&](const Failure& part) {
      return part.function == one.function && part.spares_the_values == one.spares_the_values;
    });
  };
  return a.function == b.function || is_among(a, b) || is_among(b, a);
}

Verdict Verdict::of(const Golden& golden, Outcome outcome, std::string why_unsupported) {
  Verdict verdict{
      golden.test.op, golden.test.type_name(), golden.level, outcome, 0, std::move(why_unsupported),
      golden.test.id};
  if (outcome == Outcome::passed) count_lanes(golden, verdict);
  return verdict;
}

Verdict Verdict::failed(Golden golden, Failure failure) {
  if (failure.is_disputed) golden.level = Level::disputed;
  Verdict verdict = of(golden, Outcome::failed);
  if (failure.errors) count_lanes(golden, verdict);
  verdict.evidence = std::make_unique<Evidence>(std::move(golden), std::move(failure));
  return verdict;
}

}  // namespace assay
