#include "vectors/runtimes/prediction.h"
#include "reference/profiles/profiles.h"

#include <utility>

namespace assay::runtimes {

Predicate predicting(std::string_view name, std::string_view meaning, bool (*holds)(const Case&),
                     AnswerPrediction gives) {
  return {.name = name, .meaning = meaning, .kind = "", .holds = holds, .gives = gives};
}

const Tensor* only_output(const Case& valid, const Computed& got) {
  if (got.outputs.size() != 1) return nullptr;
  const Tensor& x = *valid.inputs[0];
  const Tensor& y = got.outputs[0];
  const bool is_declared = !valid.outputs.empty() && valid.outputs[0].quantization;
  const auto& right = is_declared ? valid.outputs[0].quantization : x.quantization;
  return y.type() == x.type() && (!y.quantization || y.quantization == right) ? &y : nullptr;
}

std::optional<ExpectedTensor> result_under(const Case& test, std::string_view profile) {
  Expectation own = test.op->evaluate(test, find_profile(profile), nullptr);
  auto* outputs = std::get_if<ExpectedOutputs>(&own);
  return outputs ? std::optional(std::move(outputs->at(0))) : std::nullopt;
}

bool answers_instead(const Case& mistaken, std::string_view profile, const Computed& got) {
  const Tensor* y = only_output(mistaken, got);
  const std::optional<ExpectedTensor> own = y ? result_under(mistaken, profile) : std::nullopt;
  if (!own || own->tensor().shape() != y->shape()) return false;
  for (std::size_t lane = 0; lane < y->size(); ++lane) {
    if (!own->allows(lane, y->bits(lane))) return false;
  }
  return true;
}

}  // namespace assay::runtimes
