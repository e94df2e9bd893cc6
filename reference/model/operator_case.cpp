#include "reference/model/operator_case.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "reference/core/operand_limit.h"
#include "reference/frame/op.h"
#include "reference/registry/registry.h"

namespace assay {
namespace {

using Obstacle = std::optional<std::string>;

// A runtime that finds no table takes every field as zero, whatever its default.
class OptionReader {
 public:
  OptionReader(const GraphOperator& node, const frame::Builtin& builtin)
      : table_(node.options_type == builtin.options_type ? node.options : std::nullopt),
        builtin_(builtin) {}

  Obstacle read_into(Attributes& attributes) const {
    for (int field = 0; field < std::ssize(builtin_.options); ++field) {
      const std::string_view name = builtin_.options[field].attribute;
      if (builtin_.options[field].is_retired) continue;
      if (name.empty()) {
        const int value = scalar<std::uint8_t>(field);
        if (value != 0) return text("unknown options: field ", field, " is ", value, ", not 0");
        continue;
      }
      const auto spec = std::ranges::find(attributes.schema(), name, &AttributeSpec::name);
      std::optional<AttributeValue> value = value_of(field, *spec);
      if (!value) return text("unknown options: ", name, " has a value that assay lacks");
      attributes.set(name, std::move(*value));
    }
    return std::nullopt;
  }

 private:
  template <typename T>
  T scalar(int field) const {
    const bool is_one = builtin_.options[field].defaults_to_one;
    return table_ ? table_->scalar<T>(field, is_one ? T{1} : T{0}) : T{0};
  }

  // Nothing if a file of cases could not hold it.
  std::optional<AttributeValue> value_of(int field, const AttributeSpec& spec) const {
    const auto fits = [&](std::int64_t value) { return value >= spec.min && value <= spec.max; };
    switch (spec.kind) {
      case AttributeKind::boolean: return scalar<std::uint8_t>(field) != 0;
      case AttributeKind::text:
        if (const std::size_t choice = scalar<std::uint8_t>(field); choice < spec.choices.size())
          return std::string(spec.choices[choice]);
        break;
      case AttributeKind::integer:
        if (const std::int64_t value = scalar<std::int32_t>(field); fits(value)) return value;
        break;
      case AttributeKind::real:
        if (const auto value = scalar<float>(field); !std::isnan(value)) return value;
        break;
      case AttributeKind::integers: {
        const auto list = table_ ? table_->list<std::int32_t>(field) : std::vector<std::int32_t>{};
        if (std::ranges::all_of(list, fits)) return Integers(list.begin(), list.end());
        break;
      }
      case AttributeKind::words: break;
    }
    return std::nullopt;
  }

  std::optional<FlatTable> table_;
  const frame::Builtin& builtin_;
};

Obstacle obstacle_among(const std::vector<std::int32_t>& indices, std::string_view noun,
                        const ModelGraph& graph) {
  for (std::size_t i = 0; i < indices.size(); ++i) {
    if (indices[i] == GraphOperator::kAbsent) continue;
    const GraphTensor& tensor = graph.tensors[indices[i]];
    const auto because = [&](const std::string& what) {
      return text(noun, " ", i, ", ", tensor.describe_type(), ", ", what);
    };
    if (!tensor.obstacle.empty()) return because(tensor.obstacle);
    if (bytes_of(tensor) > kMaxTensorBytes)
      return because(text("is past the limit of ", kMaxTensorBytes >> 20, " MiB"));
  }
  return std::nullopt;
}

Obstacle read_constant_list(const GraphTensor* stored, std::string_view name, Case& test) {
  if (!stored || stored->type != kI32 || stored->shape.size() != 1)
    return text("its ", name, " is no list of i32");
  if (stored->data.empty() && stored->shape[0] > 0) return text("its ", name, " is not constant");
  test.attributes.set(name, tensor_of(*stored).integers());
  return std::nullopt;
}

Obstacle obstacle_in_wiring(const GraphOperator& node, const OpDescriptor& op,
                            const ModelGraph& graph) {
  const std::size_t lists = frame::builtin_of(op)->constant_inputs.size();
  const std::size_t most = op.is_variadic ? kMaxTensorsInAList : op.input_roles.size();
  if (node.inputs.size() <= lists || node.inputs.size() > lists + most)
    return text("the op does not take ", node.inputs.size(), " inputs");
  if (node.inputs[0] == GraphOperator::kAbsent) return "its first input is absent";
  for (const std::int32_t index : node.outputs) {
    if (index == GraphOperator::kAbsent) return "its output is absent";
    if (!graph.tensors[index].data.empty()) return "its output is a constant";
  }
  for (const State& state : op.states) {
    const std::string name = op.input_name(state.input);
    if (state.input >= node.inputs.size() || node.inputs[state.input] == GraphOperator::kAbsent)
      return text("its ", name, " is absent");
    const GraphTensor& stored = graph.tensors[node.inputs[state.input]];
    if (!stored.is_state || !stored.data.empty())
      return text("its ", name, " is not a variable tensor without data");
  }
  if (Obstacle obstacle = obstacle_among(node.inputs, "input", graph)) return obstacle;
  return obstacle_among(node.outputs, "output", graph);
}

// A converter often leaves a shape for other ops to compute, and assay may lack those.
void take_shape_from_output(const Shape& shape, Case& test) {
  const std::vector<std::string_view>& roles = test.op->input_roles;
  const std::size_t position = std::ranges::find(roles, "shape") - roles.begin();
  if (position == roles.size() || !test.input(position)) return;
  Tensor& x = *test.inputs[position];
  if (x.constant || x.type() != kI32 || x.shape() != Shape{std::ssize(shape)}) return;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) x.set_integer(axis, shape[axis]);
  x.constant = true;
}

}  // namespace

std::optional<std::string> keep_the_ops_own_inputs(GraphOperator& node) {
  const OpDescriptor* op = op_of(node);
  if (!op || frame::builtin_of(*op)->places.empty()) return std::nullopt;
  std::vector<std::int32_t> others = node.inputs;
  std::vector<std::int32_t> own;
  for (const std::size_t place : frame::builtin_of(*op)->places)
    own.push_back(place < others.size() ? std::exchange(others[place], GraphOperator::kAbsent)
                                        : GraphOperator::kAbsent);
  for (std::size_t place = 0; place < others.size(); ++place) {
    if (others[place] != GraphOperator::kAbsent)
      return text("it has input ", place, ", which is for a variant that assay lacks");
  }
  node.inputs = std::move(own);
  return std::nullopt;
}

const OpDescriptor* op_of(const GraphOperator& node) {
  for (const OpDescriptor* op : all_ops()) {
    if (const auto* builtin = frame::builtin_of(*op); builtin && builtin->code == node.code)
      return op;
  }
  return nullptr;
}

std::vector<std::int32_t> results_of(const GraphOperator& node, const OpDescriptor& op) {
  std::vector<std::int32_t> results = node.outputs;
  for (const State& state : op.states)
    results.insert(results.begin() + static_cast<std::ptrdiff_t>(state.output),
                   node.inputs[state.input]);
  return results;
}

std::size_t bytes_of(const GraphTensor& stored) {
  if (!stored.obstacle.empty()) return 0;
  return std::min(element_count(stored.shape), std::size_t{1} << 40) * stored.type->bytes();
}

Tensor tensor_of(const GraphTensor& stored) {
  Tensor tensor(*stored.type, stored.shape, stored.quantization);
  tensor.constant = !stored.data.empty();
  if (stored.lookup) {
    stored.lookup->expand(stored.data, stored.type->bytes(), tensor.bytes());
  } else if (stored.type == kI4 && tensor.constant) {
    for (std::size_t i = 0; i < tensor.size(); ++i)
      tensor.set_bits(i, static_cast<std::uint8_t>(stored.data[i / 2]) >> i % 2 * 4);
  } else {
    std::ranges::copy(stored.data, tensor.bytes().begin());
  }
  if (stored.type == kI1) std::ranges::replace_if(tensor.bytes(), std::identity{}, 1);
  return tensor;
}

std::variant<Case, std::string> case_of(const GraphOperator& node, const ModelGraph& graph) {
  const OpDescriptor* op = op_of(node);
  if (!op) return "assay lacks this op";
  if (Obstacle obstacle = obstacle_in_wiring(node, *op, graph)) return *obstacle;
  const frame::Builtin& builtin = *frame::builtin_of(*op);
  if (!builtin.options.empty() && node.options_type != 0 &&
      node.options_type != builtin.options_type) {
    return text("unknown options: they have type ", node.options_type, ", not ",
                builtin.options_type);
  }
  Case test(*op);
  if (Obstacle obstacle = OptionReader(node, builtin).read_into(test.attributes)) return *obstacle;
  if (const std::size_t count = test.output_count() - op->states.size();
      node.outputs.size() != count)
    return text("it does not have ", count == 1 ? "one output" : text(count, " outputs"));

  const std::size_t own = node.inputs.size() - builtin.constant_inputs.size();
  for (std::size_t i = 0; i < node.inputs.size(); ++i) {
    const GraphTensor* stored =
        node.inputs[i] == GraphOperator::kAbsent ? nullptr : &graph.tensors[node.inputs[i]];
    if (i < own) {
      test.inputs.push_back(stored ? std::optional(tensor_of(*stored)) : std::nullopt);
    } else if (Obstacle obstacle =
                   read_constant_list(stored, builtin.constant_inputs[i - own], test)) {
      return *obstacle;
    }
  }
  for (const std::int32_t index : results_of(node, *op))
    test.outputs.push_back({*graph.tensors[index].type, graph.tensors[index].quantization});
  take_shape_from_output(graph.tensors[node.outputs[0]].shape, test);
  return test;
}

}  // namespace assay
