#include "reference/model/whole_model.h"

#include <algorithm>

#include "reference/registry/descriptors.h"

namespace assay::whole_model {

std::string_view file_of(const Case& any) {
  const std::span<const std::uint8_t> bytes = any.inputs[0]->bytes();
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

std::vector<Walk::Held> inputs_in_pass(const Case& test, std::size_t pass) {
  std::vector<Walk::Held> inputs((test.inputs.size() - 1) / passes_of(test));
  for (std::size_t i = 0; i < inputs.size(); ++i)
    inputs[i] = std::make_shared<ExpectedTensor>(*test.inputs[1 + pass * inputs.size() + i]);
  return inputs;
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
