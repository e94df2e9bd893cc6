#include "vectors/cases/affine/mlir_answers.h"

#include <algorithm>
#include <utility>

#include "oracle/affine/refinement.h"
#include "reference/affine/evaluate.h"
#include "reference/ops/affine/map_op.h"

namespace assay::affine {
namespace {

// Tries `test` on each choice of slips that meets this one. Dropping a slip that was not met would
// change nothing, so there are few choices to try.
template <typename Test>
bool some_choice_meeting(Slip slip, Stage stage, const Map& map, const Test& test) {
  std::vector<Slips> choices{~Slips{}};
  for (std::size_t next = 0; next < choices.size(); ++next) {
    const Slips choice = choices[next];
    const Prediction prediction = predict(map, stage, choice);
    if ((prediction.met & only(slip)).any() && test(choice, prediction.answer)) return true;
    const Slips others = prediction.met & ~only(slip);
    for (std::size_t other = 0; other < others.size(); ++other) {
      const Slips fewer = Slips(choice).reset(other);
      if (others[other] && std::ranges::count(choices, fewer) == 0) choices.push_back(fewer);
    }
  }
  return false;
}

// A lane that may hold anything may do so here too.
bool has_values_of(const Map& predicted, const Case& valid, const Computed& got) {
  const Expectation expected = valid.op->evaluate(valid, kDefaultProfile, nullptr);
  const ExpectedTensor& right = std::get<ExpectedOutputs>(expected).at(0);
  if (got.outputs.size() != 1 || got.outputs[0].describe_type() != right.tensor().describe_type())
    return false;
  const Tensor& lanes = got.outputs[0];
  const std::size_t per_point = predicted.is_set ? 1 : predicted.results.size();
  for (std::size_t lane = 0; lane < lanes.size(); ++lane) {
    if (right.freedom_of(lane)) continue;
    Point point;
    for (std::size_t i = 0; i < predicted.variables(); ++i)
      point.emplace_back(valid.inputs[0]->integer(lane / per_point * predicted.variables() + i));
    const auto value = evaluate(
        predicted.is_set ? predicted : predicted.with({predicted.results[lane % per_point]}),
        point);
    const auto bits = static_cast<std::int64_t>(lanes.bits(lane));
    if (value && value->front() != bits) return false;
  }
  return true;
}

}  // namespace

bool can_meet(Slip slip, Stage stage, const Case& valid) {
  return some_choice_meeting(slip, stage, map_of(valid), [](Slips, const Map&) { return true; });
}

bool slip_gives(Slip slip, Stage stage, const Case& valid, const Computed& got) {
  const Map map = map_of(valid);
  const auto is_what_it_got = [&](const Map& predicted) {
    if (!is_within_limits(predicted)) return false;
    return stage == Stage::folding ? has_values_of(predicted, valid, got)
                                   : amounts_to({got.map, got.rows}, predicted);
  };
  return some_choice_meeting(slip, stage, map, [&](Slips choice, const Map& answer) {
    const Map without = predict(map, stage, choice & ~only(slip)).answer;
    return answer != without && is_what_it_got(answer) && !is_what_it_got(without);
  });
}

}  // namespace assay::affine
