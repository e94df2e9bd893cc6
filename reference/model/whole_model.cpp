#include "reference/model/whole_model.h"

#include <algorithm>

#include "reference/core/error.h"
#include "reference/registry/descriptors.h"

namespace assay::whole_model {
namespace {

std::optional<Unspecified> doubt_about(const Walk::Step& step) {
  if (!step.why_not.empty())
    return unspecified(kLayersHaveAnswers, "at layer ", step.layer, ", ", step.why_not);
  const auto is_open = [](const Walk::Held& x) { return x && !x->freedoms().empty(); };
  if (std::ranges::none_of(step.fed, is_open)) return std::nullopt;
  return unspecified(kExactActivations, "layer ", step.layer, " does");
}

}  // namespace

std::string_view file_of(const Case& any) {
  const std::span<const std::uint8_t> bytes = any.inputs[0]->bytes();
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

std::optional<Reject> check_operands(const Case& any) {
  const Tensor* file = any.input(0);
  if (!file || file->type() != kUI8 || file->rank() != 1 || !file->constant)
    return reject(kFileAndInputs, "the first input is no constant row of ui8");
  const ModelGraph graph = read_graph(file_of(any));
  const std::size_t passes = passes_of(any);
  if (any.inputs.size() != 1 + passes * graph.inputs.size() || graph.outputs.empty() ||
      any.outputs.size() != passes * graph.outputs.size()) {
    return reject(kFileAndInputs, "the model has ", graph.inputs.size(), " inputs and ",
                  graph.outputs.size(), " outputs, and there are ", passes, " passes");
  }
  for (std::size_t i = 1; i < any.inputs.size(); ++i) {
    const GraphTensor& wanted = graph.tensors[graph.inputs[(i - 1) % graph.inputs.size()]];
    const Tensor* x = any.input(i);
    if (!x || x->constant || x->type() != wanted.type || x->shape() != wanted.shape)
      return reject(kFileAndInputs, "input ", i, " is no variable ", wanted.describe_type());
  }
  for (std::size_t i = 0; i < any.outputs.size(); ++i) {
    const GraphTensor& wanted = graph.tensors[graph.outputs[i % graph.outputs.size()]];
    if (any.outputs[i].type != wanted.type)
      return reject(kFileAndInputs, "output ", i, " is not ", wanted.type_name);
  }
  return std::nullopt;
}

bool has_operands(const Case& any) {
  try {
    return !check_operands(any);
  } catch (const Error&) {
    return false;
  }
}

std::vector<Walk::Held> inputs_in_pass(const Case& test, std::size_t pass) {
  std::vector<Walk::Held> inputs((test.inputs.size() - 1) / passes_of(test));
  for (std::size_t i = 0; i < inputs.size(); ++i)
    inputs[i] = std::make_shared<ExpectedTensor>(*test.inputs[1 + pass * inputs.size() + i]);
  return inputs;
}

Expectation run(const Case& test, const Profile& profile, const Walk::Hooks& hooks) {
  Walk walk(read_graph(file_of(test)), profile);
  std::optional<Unspecified> doubt;
  Walk::Hooks own = hooks;
  own.after_step = [&](const Walk::Step& step) {
    if (!doubt) doubt = doubt_about(step);
    if (hooks.after_step) hooks.after_step(step);
  };
  ExpectedOutputs outputs;
  for (std::size_t pass = 0; pass < passes_of(test); ++pass) {
    walk.run_pass(inputs_in_pass(test, pass), own);
    if (doubt) return *doubt;
    for (const std::int32_t index : walk.graph().outputs) {
      const Walk::Held y = walk.value_of(index);
      if (!y) return unspecified(kLayersHaveAnswers, "nothing gives tensor ", index);
      outputs.push_back(*y);
    }
  }
  return outputs;
}

Case make_case(std::string_view file, const ModelGraph& graph, std::vector<Tensor> inputs,
               std::size_t passes, Integers layers) {
  Case test(tfl::model::descriptor());
  Tensor& bytes = *test.inputs.emplace_back(Tensor(kUI8, {std::ssize(file)}));
  bytes.constant = true;
  std::ranges::copy(file, bytes.bytes().begin());
  std::ranges::move(inputs, std::back_inserter(test.inputs));
  for (std::size_t i = 0; i < passes * graph.outputs.size(); ++i) {
    const GraphTensor& y = graph.tensors[graph.outputs[i % graph.outputs.size()]];
    test.outputs.push_back({y.type.value_or(kUI8), y.quantization});
  }
  test.attributes.set("passes", static_cast<std::int64_t>(passes));
  test.attributes.set("layers", std::move(layers));
  return test;
}

}  // namespace assay::whole_model
