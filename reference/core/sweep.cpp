#include "reference/core/sweep.h"

#include <algorithm>

#include "reference/core/op.h"

namespace assay {

std::optional<std::string> flaw_of_sweep(const Case& test) {
  if (!test.op->is_elementwise) return text(test.op->name, " cannot be swept");
  const auto is_placeholder = [](const std::optional<Tensor>& input) {
    return input && input->shape() == Shape{0};
  };
  if (test.inputs.size() != 2 || !std::ranges::all_of(test.inputs, is_placeholder)) {
    return "a sweep has two inputs of shape [0]";
  }
  const ElementType type = test.inputs[0]->type();
  if (type.width() > kWidestSweptType || test.inputs[1]->type() != type) {
    return text("a sweep's inputs have one type of at most ", kWidestSweptType, " bits");
  }
  const std::uint64_t pairs = std::uint64_t{1} << (2 * type.width());
  const auto [first, count] = test.sweep.value();
  if (count == 0 || first > pairs || count > pairs - first) {
    return text("a sweep of ", type.name(), " takes some of the pairs 0 to ", pairs - 1);
  }
  if (!test.op->has_answer(test)) return "without its sweep, the case must have an answer";
  return std::nullopt;
}

Case lanes_of_sweep(const Case& swept, std::uint64_t first, std::uint64_t count) {
  Case test = swept;
  test.sweep.reset();
  for (std::optional<Tensor>& input : test.inputs) {
    input = Tensor(input->type(), {static_cast<std::int64_t>(count)}, input->quantization);
  }
  const int width = test.inputs[0]->type().width();
  for (std::uint64_t lane = 0; lane < count; ++lane) {
    const std::uint64_t pair = swept.sweep->first + first + lane;
    test.inputs[0]->set_bits(lane, pair >> width);
    test.inputs[1]->set_bits(lane, pair);
  }
  return test;
}

}  // namespace assay
