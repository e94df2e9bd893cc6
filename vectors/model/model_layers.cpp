#include "vectors/model/model_layers.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "reference/core/error.h"
#include "vectors/format/files.h"
#include "vectors/format/npy_reader.h"
#include "vectors/model/layer_inputs.h"
#include "vectors/model/operator_case.h"

namespace assay {
namespace {

constexpr std::size_t kSeededPasses = 2;

using Value = std::shared_ptr<const Tensor>;

void copy_lanes(const Tensor& from, Tensor& to) {
  std::ranges::copy(from.bytes(), to.bytes().begin());
}

// The outputs, or why there are none.
using Outputs = std::variant<ExpectedOutputs, std::string>;

Outputs result_of(const Case& test) {
  try {
    Expectation expected = test.op->evaluate(test, kDefaultProfile, nullptr);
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

// NumPy lacks i4. It may come as i8 within its range, or as its bits in ui8, which `gen` writes.
std::optional<Tensor> as_i4(const Tensor& given) {
  if (given.type() != kI8 && given.type() != kUI8) return std::nullopt;
  Tensor narrow(kI4, given.shape());
  for (std::size_t i = 0; i < given.size(); ++i) {
    narrow.set_bits(i, given.bits(i));
    const bool is_kept = given.type() == kI8 ? narrow.integer(i) == given.integer(i)
                                             : narrow.bits(i) == given.bits(i);
    if (!is_kept) return std::nullopt;
  }
  return narrow;
}

Tensor checked_input(const Tensor& given, const GraphTensor& wanted, std::size_t position,
                     const std::string& file) {
  if (given.shape() == wanted.shape) {
    if (given.type() == wanted.type) return given;
    if (auto narrow = wanted.type == kI4 ? as_i4(given) : std::nullopt) return std::move(*narrow);
  }
  const bool wants_quantizing = given.type().is_float() && wanted.quantization;
  throw Error(text("input ", position, " is ", wanted.describe_type(), ", but ", file, " holds ",
                   given.describe_type(),
                   wants_quantizing ? "; quantize it at " + wanted.quantization->describe() : ""));
}

// Runs the reference through the graph, a layer at a time and all passes abreast.
class Walk {
 public:
  Walk(const ModelRequest& request, ModelGraph graph)
      : request_(request), graph_(std::move(graph)), readings_(graph_.tensors.size()) {
    for (const GraphOperator& node : graph_.operators) {
      for (const std::int32_t index : node.inputs) {
        if (index != GraphOperator::kAbsent) ++readings_[index];
      }
    }
  }

  ModelLayers run(const std::vector<Tensor>& given) && {
    if (given.empty()) {
      seed_inputs();
    } else {
      take_inputs(given);
    }
    ModelLayers model{{}, {.further_subgraphs = graph_.further_subgraphs}, values_.size()};
    for (const GraphOperator& node : graph_.operators)
      model.layers.push_back(layer_of(node, model.layers.size()));
    return model;
  }

 private:
  void spend(std::size_t bytes) {
    spent_ += bytes;
    if (spent_ <= request_.most_bytes) return;
    throw Error(text("its tensors are past the limit of ", request_.most_bytes >> 20,
                     " MiB for all layers and inputs"));
  }

  static bool can_be_held(const GraphTensor& tensor) {
    return tensor.obstacle.empty() && bytes_of(tensor) <= kMaxTensorBytes;
  }

  // With its scales, and something for the tensor itself, since an empty one is not free either.
  static std::size_t cost_of(const GraphTensor& tensor) {
    constexpr std::size_t kOverhead = 256;
    const std::size_t scales = tensor.quantization ? tensor.quantization->scales.size() : 0;
    return can_be_held(tensor) ? kOverhead + bytes_of(tensor) + 8 * scales : 0;
  }

  Value seeded(InputStream& stream, const GraphTensor& stored) {
    spend(cost_of(stored));
    Tensor tensor = tensor_of(stored);
    stream.fill(tensor);
    return std::make_shared<Tensor>(std::move(tensor));
  }

  void seed_inputs() {
    InputStream stream(request_.seed);
    values_.resize(kSeededPasses);
    for (auto& pass : values_) {
      for (const std::int32_t index : graph_.inputs) {
        if (can_be_held(graph_.tensors[index])) pass[index] = seeded(stream, graph_.tensors[index]);
      }
    }
  }

  void take_inputs(const std::vector<Tensor>& given) {
    const std::size_t count = graph_.inputs.size();
    if (count == 0 || given.size() % count != 0) {
      throw Error(text("has ", count, " inputs, so it takes as many --input files for each pass, ",
                       "and not ", given.size(), " in all"));
    }
    values_.resize(given.size() / count);
    for (std::size_t i = 0; i < given.size(); ++i) {
      const std::int32_t index = graph_.inputs[i % count];
      spend(given[i].bytes().size());
      values_[i / count][index] = std::make_shared<Tensor>(
          checked_input(given[i], graph_.tensors[index], i % count, request_.inputs[i]));
    }
  }

  // A converter often leaves a shape for other ops to compute, and seeded lanes make no shape.
  void take_shape_from_output(const GraphOperator& node, Case& test) const {
    const Shape& shape = graph_.tensors[node.outputs[0]].shape;
    const OpDescriptor& op = *test.op;
    if (op.is_elementwise || op.is_variadic || test.inputs.size() != 2 || op.data == 1) return;
    std::optional<Tensor>& x = test.inputs[1];
    if (!x || x->constant || x->type() != kI32 || x->shape() != Shape{std::ssize(shape)}) return;
    for (std::size_t axis = 0; axis < shape.size(); ++axis) x->set_integer(axis, shape[axis]);
    x->constant = true;
  }

  // The passes are steps in time, so a layer's state is what its last pass left. A state that the
  // graph takes as an input is not carried, nor is one that is shared: layers are run one by one.
  void carry_state(std::int32_t index, std::size_t pass, bool last_has_answer) {
    Value& value = values_[pass][index];
    if (value || readings_[index] > 1) return;
    if (pass > 0) {
      if (last_has_answer) value = values_[pass - 1][index];
      return;
    }
    spend(cost_of(graph_.tensors[index]));
    Tensor zeros = tensor_of(graph_.tensors[index]);
    // Runtimes reset a state to its zero point only in i8.
    for (std::size_t i = 0; zeros.type() == kI8 && zeros.quantization && i < zeros.size(); ++i)
      zeros.set_integer(i, zeros.quantization->zero_points[0]);
    value = std::make_shared<Tensor>(std::move(zeros));
  }

  // Puts the pass's activations into the case. Where there are none, it seeds some.
  std::vector<Value> feed(const GraphOperator& node, std::size_t pass, Case& test) {
    std::vector<Value> fed(test.inputs.size());
    for (std::size_t i = 0; i < fed.size(); ++i) {
      if (!test.inputs[i] || test.inputs[i]->constant) continue;
      const std::int32_t index = node.inputs[i];
      Value& value = values_[pass][index];
      if (!value || value->shape() != test.inputs[i]->shape()) {
        InputStream stream(Random(request_.seed, text("tensor ", index, " pass ", pass)).next());
        value = seeded(stream, graph_.tensors[index]);
        stand_ins_.insert(value);
      }
      copy_lanes(*value, *test.inputs[i]);
      fed[i] = value;
    }
    return fed;
  }

  // The result, if it is what the model says. A model that gives no shape learns it.
  Outputs checked_result(const Case& test, const GraphOperator& node) {
    const GraphTensor& first = graph_.tensors[node.outputs[0]];
    // A damaged file may ask for a huge result, which is not worth computing.
    const auto lanes = std::ranges::find(test.op->features, "elements", &Feature::name);
    if (first.has_shape && lanes != test.op->features.end() && is_far_larger(test, *lanes, first))
      return text("its output has ", lanes->of(test), " elements, but the model says ",
                  first.describe_type());
    Outputs result = result_of(test);
    const auto* outputs = std::get_if<ExpectedOutputs>(&result);
    const std::vector<std::int32_t> results = results_of(node, *test.op);
    for (std::size_t i = 0; outputs && i < outputs->size(); ++i) {
      const Tensor& y = (*outputs)[i].tensor();
      GraphTensor& output = graph_.tensors[results[i]];
      spend(y.bytes().size());
      if (y.type() != output.type || (output.has_shape && y.shape() != output.shape)) {
        return text("its output ", outputs->size() > 1 ? text(i, " ") : "", "is ",
                    y.describe_type(), ", but the model says ", output.describe_type());
      }
      output.shape = y.shape();
      output.has_shape = true;
    }
    return result;
  }

  // Returns why some pass has no answer, if one has none.
  std::string run_passes(const GraphOperator& node, Case& test, Layer& layer) {
    std::string why;
    layer.activations.resize(values_.size());
    const std::vector<std::int32_t> results = results_of(node, *test.op);
    for (std::size_t pass = 0; pass < values_.size(); ++pass) {
      for (const State& state : test.op->states)
        carry_state(node.inputs[state.input], pass,
                    pass > 0 && !layer.activations[pass - 1].empty());
      std::vector<Value> fed = feed(node, pass, test);
      const bool is_cut_off =
          std::ranges::any_of(fed, [&](const Value& x) { return stand_ins_.contains(x); });
      if (is_cut_off) layer.summary.note = "from seeded values";
      const Outputs result = checked_result(test, node);
      if (const auto* outputs = std::get_if<ExpectedOutputs>(&result)) {
        for (std::size_t i = 0; i < outputs->size(); ++i) {
          const Value& value = values_[pass][results[i]] =
              std::make_shared<Tensor>((*outputs)[i].tensor());
          if (is_cut_off) stand_ins_.insert(value);
        }
        layer.activations[pass] = std::move(fed);
        if (!layer.test) layer.test = test;
      } else if (why.empty()) {
        why = std::get<std::string>(result);
      }
    }
    return why;
  }

  void try_other_lanes(const Case& test, std::size_t number, const GraphOperator& node,
                       Layer& layer) {
    Random random(request_.seed, text("layer ", number));
    try {
      layer.test = vary(random, Variation::random, test);
    } catch (const Error&) {
      return;  // past a limit, as the passes were
    }
    if (layer.test && std::holds_alternative<std::string>(checked_result(*layer.test, node)))
      layer.test.reset();
  }

  Layer layer_of(const GraphOperator& node, std::size_t number) {
    const OpDescriptor* op = op_of(node);
    Layer layer{{.op = op ? std::string(op->name) : node.name}};
    const std::size_t data = op ? op->data : 0;
    if (data < node.inputs.size() && node.inputs[data] != GraphOperator::kAbsent)
      layer.type = graph_.tensors[node.inputs[data]].type_name;
    test_layer(node, number, layer);
    if (layer.test) layer.type = layer.test->type_name();
    if (!layer.test) layer.summary.note.clear();
    if (node.outputs.empty() || node.outputs[0] == GraphOperator::kAbsent) return layer;
    const GraphTensor& output = graph_.tensors[node.outputs[0]];
    layer.summary.name = output.name;
    layer.summary.output = output.describe_type();
    if (!layer.test) return layer;
    if (node.outputs.size() > 1)
      layer.summary.output += text(" and ", node.outputs.size() - 1, " more");
    for (const std::int32_t index : node.outputs)
      layer.output_lanes += element_count(graph_.tensors[index].shape);
    return layer;
  }

  void test_layer(const GraphOperator& node, std::size_t number, Layer& layer) {
    for (const std::int32_t index : node.inputs) {
      if (op_of(node) && index != GraphOperator::kAbsent) spend(cost_of(graph_.tensors[index]));
    }
    std::variant<Case, std::string> made = case_of(node, graph_);
    auto* test = std::get_if<Case>(&made);
    if (!test) {
      layer.summary.why_untested = std::get<std::string>(made);
      return;
    }
    take_shape_from_output(node, *test);
    test->id = layer_case_id(*test, number, "activations");
    const std::string why = run_passes(node, *test, layer);
    if (!layer.test) try_other_lanes(*test, number, node, layer);
    if (!layer.test) {
      layer.summary.why_untested = why;
    } else if (!why.empty()) {
      layer.summary.note = "without some activations, on which " + why;
    }
  }

  const ModelRequest& request_;
  ModelGraph graph_;
  std::vector<std::size_t> readings_;                  // by tensor: how often it is a layer's input
  std::vector<std::map<std::int32_t, Value>> values_;  // for each pass, by tensor
  std::set<Value> stand_ins_;                          // seeded in mid-model, or computed from such
  std::size_t spent_ = 0;
};

}  // namespace

std::optional<Case> Layer::in_pass(std::size_t pass) const {
  if (!test || activations[pass].empty()) return std::nullopt;
  Case fed = *test;
  for (std::size_t i = 0; i < fed.inputs.size(); ++i) {
    if (const Value& value = activations[pass][i]) copy_lanes(*value, *fed.inputs[i]);
  }
  return fed;
}

ModelLayers read_model(const ModelRequest& request) {
  return read_model(request, read_file(request.file, kMaxModelBytes));
}

ModelLayers read_model(const ModelRequest& request, const std::string& content) {
  std::vector<Tensor> given;
  std::string hashes;
  std::size_t bytes = 0;
  for (const std::string& file : request.inputs) {
    const std::string stored = read_file(file, kMaxNpyBytes);
    if (bytes += stored.size(); bytes > request.most_bytes)
      throw Error(
          text(file, ": the inputs are past the limit of ", request.most_bytes >> 20, " MiB"));
    given.push_back(read_npy(stored, file));
    hashes += sha256_of_bytes(stored);
  }
  try {
    ModelLayers model = Walk(request, read_graph(content)).run(given);
    model.summary.file = request.file;
    model.summary.sha256 = sha256_of_bytes(content);
    model.summary.inputs = request.inputs;
    model.summary.inputs_sha256 = hashes.empty() ? "" : sha256_of_bytes(hashes);
    return model;
  } catch (const Error& error) {
    throw Error(text(request.file, ": ", error.what()));
  }
}

}  // namespace assay
