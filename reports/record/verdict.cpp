#include "reports/record/verdict.h"

#include <algorithm>
#include <utility>

namespace assay {
namespace {

std::size_t expected_lanes(const Golden& golden) {
  std::size_t lanes = golden.test.sweep ? golden.test.sweep->count : 0;
  if (const auto* outputs = std::get_if<ExpectedOutputs>(&golden.expected)) {
    for (const ExpectedTensor& output : *outputs) lanes += output.tensor().size();
  }
  return lanes;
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
  return {golden.test.op,
          golden.test.type_name(),
          golden.level,
          outcome,
          outcome == Outcome::passed ? expected_lanes(golden) : 0,
          std::move(why_unsupported),
          golden.test.id};
}

Verdict Verdict::failed(Golden golden, Failure failure) {
  Verdict verdict = of(golden, Outcome::failed);
  if (failure.errors) verdict.lanes = expected_lanes(golden);
  verdict.evidence = std::make_unique<Evidence>(std::move(golden), std::move(failure));
  return verdict;
}

}  // namespace assay
