#include "reference/model/walk.h"

#include <algorithm>
#include <utility>

#include "reference/core/concatenate.h"
#include "reference/core/error.h"
#include "reference/model/operator_case.h"

namespace assay {
namespace {

using Outputs = std::variant<ExpectedOutputs, std::string>;

Outputs outputs_under(const Profile& profile, const Case& test) {
  try {
    Expectation expected = test.op->evaluate(test, profile, nullptr);
    if (const auto* rejection = std::get_if<Reject>(&expected))
      return "it is invalid: " + rejection->reason;
    if (const auto* open = std::get_if<Unspecified>(&expected))
      return "the reference gives no answer: " + open->reason;
    return std::get<ExpectedOutputs>(std::move(expected));
  } catch (const Error& past_limit) {
    return past_limit.what();
  }
}

bool is_far_larger(const Case& test, const Feature& lanes, const GraphTensor& output) {
  constexpr std::size_t kCheap = 1 << 16;
  try {
    return test.op->has_answer(test) &&
           std::cmp_greater(lanes.of(test), element_count(output.shape) + kCheap);
  } catch (const Error&) {
    return false;  // past a limit, which evaluating it reports
  }
}

bool can_be_held(const GraphTensor& tensor) {
  return tensor.obstacle.empty() && bytes_of(tensor) <= kMaxTensorBytes;
}

bool has_the_form_of(const Walk::Held& value, const GraphTensor& stored) {
  return value && value->tensor().type() == stored.type &&
         (value->tensor().shape() == stored.shape || !stored.has_shape);
}

}  // namespace

Walk::Walk(ModelGraph graph, Profile profile, std::size_t most_bytes)
    : graph_(std::move(graph)),
      profile_(std::move(profile)),
      most_bytes_(most_bytes),
      values_(graph_.tensors.size()) {
  for (std::size_t layer = 0; layer < graph_.operators.size(); ++layer) {
    if (auto why_not = keep_the_ops_own_inputs(graph_.operators[layer]))
      cases_.emplace(layer, std::move(*why_not));
  }
}

void Walk::spend(std::size_t bytes) {
  spent_ += bytes;
  if (spent_ <= most_bytes_) return;
  throw Error(
      text("has tensors past the limit of ", most_bytes_ >> 20, " MiB for all layers and inputs"));
}

// With its scales, and something for the tensor itself, since an empty one is not free either.
void Walk::spend(const GraphTensor& tensor) {
  constexpr std::size_t kOverhead = 256;
  const std::size_t scales = tensor.quantization ? tensor.quantization->scales.size() : 0;
  spend(can_be_held(tensor) ? kOverhead + bytes_of(tensor) + 8 * scales : 0);
}

std::optional<Tensor> Walk::blank(std::int32_t index) {
  const GraphTensor& stored = graph_.tensors[index];
  if (!can_be_held(stored)) return std::nullopt;
  spend(stored);
  return tensor_of(stored);
}

Walk::Held Walk::value_of(std::int32_t index) {
  const GraphTensor& stored = graph_.tensors[index];
  const bool starts_by_itself = !stored.data.empty() || (stored.is_state && !has_run_);
  std::optional<Tensor> first = !values_[index] && starts_by_itself ? blank(index) : std::nullopt;
  if (!first) return values_[index];
  // Runtimes reset a state to its zero point only in i8.
  if (!first->constant && first->type() == kI8 && first->quantization)
    std::ranges::fill(first->bytes(),
                      static_cast<std::uint8_t>(first->quantization->zero_points[0]));
  return values_[index] = std::make_shared<ExpectedTensor>(std::move(*first));
}

Walk::Held Walk::read(std::int32_t index, const Hooks& hooks) {
  if (has_the_form_of(value_of(index), graph_.tensors[index])) return values_[index];
  return values_[index] = hooks.stand_in ? hooks.stand_in(index) : nullptr;
}

std::variant<Case, std::string>& Walk::case_at(std::size_t layer) {
  if (const auto made = cases_.find(layer); made != cases_.end()) return made->second;
  const GraphOperator& node = graph_.operators[layer];
  for (const std::int32_t index : node.inputs) {
    if (op_of(node) && index != GraphOperator::kAbsent) spend(graph_.tensors[index]);
  }
  return cases_.emplace(layer, case_of(node, graph_)).first->second;
}

Outputs Walk::compute(std::size_t layer, const Case& test) {
  const GraphOperator& node = graph_.operators[layer];
  const GraphTensor& first = graph_.tensors[node.outputs[0]];
  // A damaged file may ask for a huge result, which is not worth computing.
  const auto lanes = std::ranges::find(test.op->features, "elements", &Feature::name);
  if (first.has_shape && lanes != test.op->features.end() && is_far_larger(test, *lanes, first))
    return text("its output has ", lanes->of(test), " elements, but the model says ",
                first.describe_type());
  Outputs result = outputs_under(profile_, test);
  const auto* outputs = std::get_if<ExpectedOutputs>(&result);
  const std::vector<std::int32_t> results = results_of(node, *test.op);
  for (std::size_t i = 0; outputs && i < outputs->size(); ++i) {
    const Tensor& y = (*outputs)[i].tensor();
    GraphTensor& output = graph_.tensors[results[i]];
    spend(y.bytes().size());
    if (y.type() != output.type || (output.has_shape && y.shape() != output.shape)) {
      return text("its output ", outputs->size() > 1 ? text(i, " ") : "", "is ", y.describe_type(),
                  ", but the model says ", output.describe_type());
    }
    output.shape = y.shape();
    output.has_shape = true;
  }
  return result;
}

// Returns why it could not.
std::string Walk::keep_variable(const GraphOperator& node, const Hooks& hooks) {
  const bool is_assigned = node.code == GraphOperator::kAssignVariable;
  const std::vector<std::int32_t> both = concatenate(node.inputs, node.outputs);
  const std::size_t count = node.code == GraphOperator::kVarHandle ? 1 : 2;
  if (both.size() != count || node.outputs.empty() != is_assigned ||
      std::ranges::count(both, GraphOperator::kAbsent) > 0)
    return "it does not have the inputs and outputs of its op";
  const std::optional<std::string>& name = graph_.tensors[both[0]].variable;
  if (!name) return "its handle names no variable";
  if (count == 1) return "";
  if (is_assigned)
    return (variables_[*name] = read(both[1], hooks)) ? "" : "nothing gives its value";
  values_[both[1]] = variables_[*name];
  if (!values_[both[1]]) return "its variable has not been assigned";
  return has_the_form_of(values_[both[1]], graph_.tensors[both[1]])
             ? ""
             : text("its variable is ", values_[both[1]]->tensor().describe_type(),
                    ", but the model says ", graph_.tensors[both[1]].describe_type());
}

Walk::Step Walk::run(std::size_t layer, const Hooks& hooks) {
  const GraphOperator& node = graph_.operators[layer];
  Step step{layer};
  if (node.keeps_variables() || node.runs_subgraphs()) {
    step.why_not = node.runs_subgraphs() ? run_subgraphs(node, hooks) : keep_variable(node, hooks);
    return step;
  }
  std::variant<Case, std::string>& made = case_at(layer);
  auto* test = std::get_if<Case>(&made);
  if (!test) return {.layer = layer, .why_not = std::get<std::string>(made)};
  step.test = test;
  step.fed.resize(test->inputs.size());
  for (std::size_t i = 0; i < step.fed.size(); ++i) {
    std::optional<Tensor>& x = test->inputs[i];
    if (!x || x->constant || x->size() == 0) continue;
    step.fed[i] = read(node.inputs[i], hooks);
    if (!step.fed[i] || step.fed[i]->tensor().size() != x->size()) {
      step.why_not = text("nothing gives its input ", i);
      return step;
    }
    std::ranges::copy(step.fed[i]->tensor().bytes(), x->bytes().begin());
  }
  std::optional<Case> tampered;
  if (hooks.tamper) hooks.tamper(layer, tampered.emplace(*test));
  Outputs result = compute(layer, tampered ? *tampered : *test);
  auto* outputs = std::get_if<ExpectedOutputs>(&result);
  if (!outputs) step.why_not = std::get<std::string>(result);
  for (const std::int32_t index : results_of(node, *test->op)) {
    values_[index] =
        outputs ? std::make_shared<ExpectedTensor>(std::move((*outputs)[step.results.size()]))
                : nullptr;
    step.results.push_back(values_[index]);
  }
  return step;
}

void Walk::run_pass(const std::vector<Held>& inputs, const Hooks& hooks) {
  for (std::size_t index = 0; index < values_.size(); ++index) {
    const GraphTensor& stored = graph_.tensors[index];
    if (!stored.is_state && stored.data.empty()) values_[index] = nullptr;
  }
  for (std::size_t i = 0; i < inputs.size(); ++i) values_[graph_.inputs[i]] = inputs[i];
  called_layers_ = 0;
  running_.clear();
  for (std::size_t layer = 0; layer < graph_.own_operators; ++layer)
    hooks.after_step(run(layer, hooks));
  has_run_ = true;
}

}  // namespace assay
