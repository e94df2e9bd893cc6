#include "conformance/score/catching.h"

#include <algorithm>

#include "conformance/judge/judge.h"

namespace assay {

bool catches(const Golden& golden, const Fault& fault, bool has_fences, Gate gate) {
  const auto* outputs = std::get_if<ExpectedOutputs>(&golden.expected);
  const bool is_judged = outputs || std::holds_alternative<EquivalentTo>(golden.expected) ||
                         std::holds_alternative<RefinedBy>(golden.expected);
  if (golden.test.op != fault.op || !is_judged || !fault.op->has_answer(golden.test)) return false;
  const std::optional<FaultEffect> effect = fault.run(golden.test, nullptr);
  if (!effect) return false;
  const bool answer_gates = gate.holds(golden.level);
  if (effect->misbehaviour == Misbehaviour::rejects) return answer_gates;
  if (effect->misbehaviour != Misbehaviour::none)
    return has_fences || effect->misbehaviour != Misbehaviour::reads_past_input;
  const std::optional<Failure> failure = find_fault(golden, effect->computed);
  if (failure) return answer_gates && failure->kind != FailureKind::unknown;
  return std::ranges::any_of(effect->unwritten, [&](std::size_t lane) {
    const Freedom* freedom = outputs->at(effect->output).freedom_of(lane);
    return !freedom || freedom->kind != Freedom::Kind::anything;
  });
}

bool is_worth_its_bytes(const Golden& golden, Gate gate) {
  const auto* outputs = std::get_if<ExpectedOutputs>(&golden.expected);
  return gate.holds(golden.level) ||
         (outputs && !outputs->empty() && outputs->front().tensor().size() == 0);
}

}  // namespace assay
