#include "conformance/judge/passes.h"

#include "oracle/refinement/refiner.h"
#include "reference/ir/parse.h"

namespace assay {
namespace {

using Outcomes = ir::Refinement::Verdict;

std::optional<ir::Operation> only_function_in(const std::string& source) {
  auto parsed = ir::parse(source);
  auto* top = std::get_if<0>(&parsed);
  if (!top || top->size() != 1 || !is_function(top->front())) return std::nullopt;
  return std::move(top->front());
}

std::string_view cause_of(ir::Symptom symptom) {
  if (symptom == ir::Symptom::undefined_behaviour) return "new undefined behaviour";
  return symptom == ir::Symptom::poison ? "new poison" : "a wrong value";
}

ir::Refinement refinement_of(const RefinedBy& expected, const Computed& computed) {
  // A run has thousands of functions, so each gets less than `assay prove` gives it.
  thread_local ir::Refiner refiner({.work = ir::RefinerOptions::kDefaultWork / 4});
  const std::optional<ir::Operation> original = only_function_in(expected.function);
  const std::optional<ir::Operation> result = only_function_in(computed.map.value_or(""));
  if (!original || !result)
    return {Outcomes::refuted, "the answer is not one function in the generic form"};
  return refiner.decide(*original, *result);
}

}  // namespace

std::optional<Failure> find_fault_of_a_pass(const RefinedBy& expected, const Computed& computed) {
  const ir::Refinement found = refinement_of(expected, computed);
  if (found.verdict == Outcomes::proved) return std::nullopt;
  if (found.verdict == Outcomes::unknown || found.verdict == Outcomes::too_large)
    return Failure{FailureKind::unknown, "neither proved nor refuted", found.reason};
  if (!found.counterexample) return Failure{FailureKind::mismatch, found.reason};
  const bool is_disputed = found.verdict == Outcomes::disputed;
  return Failure{.kind = FailureKind::mismatch,
                 .cause = text(cause_of(found.counterexample->symptom),
                               is_disputed ? ", if " + found.reason : ""),
                 .detail = found.counterexample->summary(),
                 .is_disputed = is_disputed};
}

ir::Observed values_behind(const Verdict::Evidence& evidence) {
  const auto* expected = std::get_if<RefinedBy>(&evidence.golden.expected);
  const Computed* computed = computed_in(evidence.failure);
  const auto example =
      expected && computed ? refinement_of(*expected, *computed).counterexample : std::nullopt;
  ir::Observed values;
  for (const ir::TraceLine& line : example ? example->before : std::vector<ir::TraceLine>{}) {
    for (const ir::TracedValue& one : line.values) {
      for (const auto& element : one.elements)
        values[one.value.name].push_back(element.value_or(0));
    }
  }
  return values;
}

}  // namespace assay
