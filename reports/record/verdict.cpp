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

}  // namespace

void ErrorSpan::include(std::optional<Bits> distance) {
  include(distance ? ErrorSpan{*distance, *distance} : ErrorSpan{.unmeasured = true});
}

void ErrorSpan::include(const ErrorSpan& other) {
  least = std::min(least, other.least);
  greatest = std::max(greatest, other.greatest);
  unmeasured = unmeasured || other.unmeasured;
}

Verdict Verdict::of(const Golden& golden, Outcome outcome, std::string why_unsupported) {
  Verdict verdict{
      golden.test.op, golden.test.type_name(), golden.level, outcome, 0, std::move(why_unsupported),
      golden.test.id};
  if (outcome == Outcome::passed) count_lanes(golden, verdict);
  return verdict;
}

Verdict Verdict::failed(Golden golden, Failure failure) {
  Verdict verdict = of(golden, Outcome::failed);
  if (failure.errors) count_lanes(golden, verdict);
  verdict.evidence = std::make_unique<Evidence>(std::move(golden), std::move(failure));
  return verdict;
}

}  // namespace assay
