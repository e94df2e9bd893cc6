// The part of a walk that runs subgraphs: IF, WHILE and CALL_ONCE.
#include <algorithm>

#include "reference/core/text.h"
#include "reference/model/walk.h"

namespace assay {
namespace {

// Nothing else would stop a loop that never ends.
constexpr std::size_t kMostCalledLayers = 200'000;
constexpr std::size_t kDeepestCall = 32;

std::optional<bool> truth_in(const std::vector<Walk::Held>& values) {
  if (values.empty() || !values[0] || values[0]->tensor().type() != kI1 ||
      values[0]->tensor().size() != 1)
    return std::nullopt;
  return values[0]->tensor().bits(0) != 0;
}

}  // namespace

std::string Walk::call(std::size_t number, std::vector<Held>& values, const Hooks& hooks) {
  const auto found = graph_.called.find(number);
  if (found == graph_.called.end())
    return text("it calls subgraph ", number, ", which is the first or is not there");
  const Subgraph& subgraph = found->second;
  if (values.size() != subgraph.inputs.size())
    return text("it gives ", values.size(), " inputs to subgraph ", number, ", which takes ",
                subgraph.inputs.size());
  if (std::ranges::count(running_, number) > 0) return text("subgraph ", number, " calls itself");
  if (running_.size() == kDeepestCall)
    return text("its calls are past the limit of ", kDeepestCall, " within one another");
  called_layers_ += subgraph.operators + 1;
  if (called_layers_ > kMostCalledLayers)
    return text("its subgraphs are past the limit of ", kMostCalledLayers, " layers in one pass");

  for (std::size_t i = 0; i < values.size(); ++i) values_[subgraph.inputs[i]] = values[i];
  running_.push_back(number);
  for (std::size_t i = 0; i < subgraph.operators; ++i)
    hooks.after_step(run(subgraph.first_operator + i, hooks));
  running_.pop_back();
  values.clear();
  for (const std::int32_t index : subgraph.outputs) values.push_back(value_of(index));
  return "";
}

std::string Walk::branch(const GraphOperator& node, std::vector<Held>& values, const Hooks& hooks) {
  const std::optional<bool> holds = truth_in(values);
  if (!holds) return "nothing gives it a condition of one i1";
  values.erase(values.begin());
  return call(node.calls[*holds ? 0 : 1], values, hooks);
}

std::string Walk::loop(const GraphOperator& node, std::vector<Held>& values, const Hooks& hooks) {
  std::optional<std::size_t> spent_by_first_turn;
  while (true) {
    std::vector<Held> answer = values;
    if (std::string why_not = call(node.calls[0], answer, hooks); !why_not.empty()) return why_not;
    const std::optional<bool> holds = truth_in(answer);
    if (!holds) return "its condition does not give one i1";
    if (!*holds) return "";
    if (std::string why_not = call(node.calls[1], values, hooks); !why_not.empty()) return why_not;
    // A turn takes the room of the one before.
    if (!spent_by_first_turn) spent_by_first_turn = spent_;
    spent_ = *spent_by_first_turn;
  }
}

std::string Walk::run_subgraphs(const GraphOperator& node, const Hooks& hooks) {
  if (node.calls.empty()) return "its options name no subgraph";
  if (std::ranges::count(node.inputs, GraphOperator::kAbsent) +
          std::ranges::count(node.outputs, GraphOperator::kAbsent) >
      0)
    return "an input or an output is absent";
  std::vector<Held> values;
  if (node.code == GraphOperator::kCallOnce) {
    if (called_once_.contains(node.calls[0])) return "";
    std::string why_not = call(node.calls[0], values, hooks);
    if (why_not.empty()) called_once_.insert(node.calls[0]);
    return why_not;
  }
  for (const std::int32_t index : node.inputs) values.push_back(read(index, hooks));
  std::string why_not =
      node.code == GraphOperator::kIf ? branch(node, values, hooks) : loop(node, values, hooks);
  if (!why_not.empty()) return why_not;
  if (values.size() != node.outputs.size())
    return text("it has ", node.outputs.size(), " outputs, and its subgraph gives ", values.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    GraphTensor& stored = graph_.tensors[node.outputs[i]];
    if (!values[i]) return text("nothing gives its output ", i);
    const Tensor& y = values[i]->tensor();
    if (y.type() != stored.type || (stored.has_shape && y.shape() != stored.shape))
      return text("its output ", i, " is ", y.describe_type(), ", but the model says ",
                  stored.describe_type());
    stored.shape = y.shape();
    stored.has_shape = true;
    values_[node.outputs[i]] = values[i];
  }
  return "";
}

}  // namespace assay
