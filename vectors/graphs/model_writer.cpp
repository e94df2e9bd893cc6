#include "vectors/graphs/model_writer.h"

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include <numeric>
#include <set>
#include "model_generated.h"
#include "reference/frame/op.h"
#include "reference/model/whole_model.h"
#include "reference/registry/registry.h"

namespace assay {
namespace {

namespace file = model_file;
using flatbuffers::Offset;

constexpr std::array<std::pair<std::string_view, std::int8_t>, 14> kTypeCodes{{{"f32", 0},
                                                                               {"f16", 1},
                                                                               {"i32", 2},
                                                                               {"ui8", 3},
                                                                               {"i64", 4},
                                                                               {"i1", 6},
                                                                               {"i16", 7},
                                                                               {"i8", 9},
                                                                               {"f64", 10},
                                                                               {"ui64", 12},
                                                                               {"ui32", 15},
                                                                               {"ui16", 16},
                                                                               {"i4", 17},
                                                                               {"bf16", 18}}};

std::optional<std::int8_t> code_of(ElementType type) {
  const std::string name = type.name();
  for (const auto& [known, code] : kTypeCodes) {
    if (known == name) return code;
  }
  return std::nullopt;
}

std::vector<OutputDeclaration> outputs_of(const Golden& golden) {
  const Case& test = golden.test;
  std::vector<OutputDeclaration> outputs = test.outputs;
  const auto* expected = std::get_if<ExpectedOutputs>(&golden.expected);
  const Tensor& data = *test.data();
  outputs.resize(std::max(outputs.size(), test.output_count()), {data.type(), data.quantization});
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    const bool is_known = expected && i < expected->size();
    outputs[i].shape = is_known ? (*expected)[i].tensor().shape() : data.shape();
    if (!is_known) continue;
    const Tensor& y = (*expected)[i].tensor();
    if (y.quantization || y.type() != outputs[i].type) outputs[i].quantization = y.quantization;
    outputs[i].type = y.type();
  }
  return outputs;
}

Tensor as_tensor(const Integers& list) {
  Tensor tensor(kI32, {std::ssize(list)});
  for (std::size_t i = 0; i < list.size(); ++i) tensor.set_integer(i, list[i]);
  return tensor;
}

// The first of each two lanes of i4 takes the low half of a byte.
std::vector<std::uint8_t> packed(const Tensor& tensor) {
  std::vector<std::uint8_t> pairs((tensor.size() + 1) / 2);
  for (std::size_t i = 0; i < tensor.size(); ++i)
    pairs[i / 2] |= static_cast<std::uint8_t>(tensor.bytes()[i] << i % 2 * 4);
  return pairs;
}

// A variable tensor has no data in the file, and cannot have two types or two scales.
bool fits_one_variable(const Case& any, const State& state) {
  const Tensor* before = any.input(state.input);
  if (!before) return true;
  if (!is_model_input(any.inputs[state.input])) return false;
  if (state.output >= any.outputs.size()) return true;
  const OutputDeclaration& after = any.outputs[state.output];
  return after.type == before->type() &&
         (!after.quantization || after.quantization == before->quantization);
}

const AttributeSpec& spec_of(const Attributes& attributes, std::string_view name) {
  return *std::ranges::find(attributes.schema(), name, &AttributeSpec::name);
}

class ModelBuilder {
 public:
  // Each gives the tensor's index.
  std::int32_t add_variable(std::string_view name, const OutputDeclaration& form,
                            bool is_state = false) {
    return add_tensor(name, form, 0, is_state);
  }

  std::int32_t add_constant(std::string_view name, const Tensor& tensor) {
    constexpr std::size_t kAlignment = 16;
    const auto pairs = tensor.type() == kI4 ? packed(tensor) : std::vector<std::uint8_t>{};
    const std::span<const std::uint8_t> bytes = pairs.empty() ? tensor.bytes() : pairs;
    out_.ForceVectorAlignment(bytes.size(), 1, kAlignment);
    buffers_.push_back(file::CreateBuffer(out_, out_.CreateVector(bytes.data(), bytes.size())));
    return add_tensor(name, {tensor.type(), tensor.quantization, tensor.shape()},
                      buffers_.size() - 1, false);
  }

  Offset<file::Options> add_options(const frame::Builtin& builtin, const Attributes& attributes) {
    if (builtin.options_type == 0) return {};
    // A table cannot be open while a list is written.
    std::map<std::string_view, Offset<flatbuffers::Vector<std::int32_t>>> lists;
    for (const frame::Option& option : builtin.options) {
      const std::string_view name = option.attribute;
      if (name.empty() || spec_of(attributes, name).kind != AttributeKind::integers) continue;
      const auto& list = attributes.get<Integers>(name);
      lists[name] = out_.CreateVector(std::vector<std::int32_t>(list.begin(), list.end()));
    }
    const flatbuffers::uoffset_t start = out_.StartTable();
    flatbuffers::voffset_t position = 0;
    for (const frame::Option& option : builtin.options) {
      const std::string_view name = option.attribute;
      const flatbuffers::voffset_t field = flatbuffers::FieldIndexToOffset(position++);
      if (name.empty()) continue;
      const AttributeSpec& spec = spec_of(attributes, name);
      if (spec.kind == AttributeKind::boolean) {
        out_.AddElement<std::uint8_t>(field, attributes.get<bool>(name) ? 1 : 0);
      } else if (spec.kind == AttributeKind::text) {
        const auto choice = std::ranges::find(spec.choices, attributes.get<std::string>(name));
        out_.AddElement(field, static_cast<std::int8_t>(choice - spec.choices.begin()));
      } else if (spec.kind == AttributeKind::real) {
        out_.AddElement(field, attributes.get<float>(name));
      } else if (spec.kind == AttributeKind::integers) {
        out_.AddOffset(field, lists[name]);
      } else {
        out_.AddElement(field, static_cast<std::int32_t>(attributes.get<std::int64_t>(name)));
      }
    }
    return {out_.EndTable(start)};
  }

  struct Wiring {
    std::vector<std::int32_t> operands = {};
    std::vector<std::int32_t> results = {};
  };

  void add_operator(const Case& test, Wiring wiring) {
    const frame::Builtin& builtin = *frame::builtin_of(*test.op);
    if (!builtin.places.empty()) {
      std::vector<std::int32_t> all(builtin.all_inputs, -1);
      for (std::size_t i = 0; i < std::min(wiring.operands.size(), builtin.places.size()); ++i) {
        if (wiring.operands[i] == -1) continue;
        all.resize(std::max(all.size(), builtin.places[i] + 1), -1);
        all[builtin.places[i]] = wiring.operands[i];
      }
      wiring.operands = std::move(all);
    }
    for (const std::string_view name : builtin.constant_inputs)
      wiring.operands.push_back(add_constant(name, as_tensor(test.attributes.get<Integers>(name))));
    std::vector<std::int32_t> intermediates;
    for (const OutputDeclaration& one :
         builtin.intermediates ? builtin.intermediates(test) : std::vector<OutputDeclaration>{})
      intermediates.push_back(add_variable("intermediate", one));
    const Offset<file::Options> options = add_options(builtin, test.attributes);
    operators_.push_back(file::CreateOperatorDirect(
        out_, static_cast<std::uint32_t>(kinds_.size()), &wiring.operands, &wiring.results,
        static_cast<std::uint8_t>(builtin.options_type), options,
        intermediates.empty() ? nullptr : &intermediates));
    kinds_.push_back(file::CreateOperatorKind(
        out_, static_cast<std::int8_t>(std::min<int>(builtin.code, INT8_MAX)),
        builtin.version ? builtin.version(test) : 1, builtin.code));
  }

  std::string finish(const std::string& description, const Wiring& graph,
                     const ModelFormat& format) {
    const std::vector graphs{file::CreateGraphDirect(out_, &tensors_, &graph.operands,
                                                     &graph.results, &operators_, "main")};
    out_.Finish(file::CreateModelDirect(out_, format.version, &kinds_, &graphs, description.c_str(),
                                        &buffers_),
                format.identifier);
    return {reinterpret_cast<const char*>(out_.GetBufferPointer()), out_.GetSize()};
  }

 private:
  std::int32_t add_tensor(std::string_view name, const OutputDeclaration& form, std::size_t buffer,
                          bool is_state) {
    Offset<file::Quantization> quantization;
    if (const auto& own = form.quantization) {
      const std::vector<std::int64_t> zero_points(own->zero_points.begin(), own->zero_points.end());
      quantization =
          file::CreateQuantizationDirect(out_, &own->scales, &zero_points, own->axis.value_or(0));
    }
    const std::vector<std::int32_t> shape(form.shape->begin(), form.shape->end());
    tensors_.push_back(file::CreateTensorDirect(
        out_, &shape, *code_of(form.type), static_cast<std::uint32_t>(buffer),
        std::string(name).c_str(), quantization, is_state, true));
    return static_cast<std::int32_t>(tensors_.size() - 1);
  }

  flatbuffers::FlatBufferBuilder out_;
  std::vector<Offset<file::Tensor>> tensors_;
  std::vector<Offset<file::Operator>> operators_;
  std::vector<Offset<file::OperatorKind>> kinds_;
  std::vector<Offset<file::Buffer>> buffers_{file::CreateBuffer(out_)};
};

// Gives the labels of wired layers their tensors.
class GraphBuilder {
 public:
  explicit GraphBuilder(std::span<const std::int32_t> kept) : kept_(kept.begin(), kept.end()) {}

  void add(const WiredLayer& layer, const std::string& prefix) {
    Case test = layer.test;
    if (const auto complete = frame::builtin_of(*test.op)->complete) complete(test);
    // Runtimes take an optional input that is left out more readily than one that is -1.
    while (!test.op->is_variadic && !test.inputs.back()) test.inputs.pop_back();
    const std::vector<State>& states = test.op->states;
    ModelBuilder::Wiring wiring;
    for (std::size_t i = 0; i < test.inputs.size(); ++i) {
      const std::optional<Tensor>& x = test.inputs[i];
      const std::string name = text(prefix, "input", i);
      if (is_model_input(x)) {
        wiring.operands.push_back(
            read(layer.operands[i], name, *x, std::ranges::count(states, i, &State::input) > 0));
      } else {
        wiring.operands.push_back(x ? model_.add_constant(name, *x) : -1);
      }
    }
    for (std::size_t i = 0; i < test.outputs.size(); ++i) {
      const auto state = std::ranges::find(states, i, &State::output);
      if (state == states.end()) {
        wiring.results.push_back(model_.add_variable(text(prefix, "output", i), test.outputs[i]));
        graph_.results.push_back(indices_[layer.results[i]] = wiring.results.back());
      } else if (test.input(state->input)) {
        graph_.results.push_back(wiring.operands[state->input]);
      }
    }
    model_.add_operator(test, std::move(wiring));
  }

  WrittenModel finish(const std::string& description, const ModelFormat& format) && {
    return {model_.finish(description, graph_, format), std::move(inputs_)};
  }

 private:
  std::int32_t read(std::int32_t label, const std::string& name, const Tensor& x, bool is_state) {
    if (const auto known = indices_.find(label); known != indices_.end()) {
      if (!kept_.contains(label)) std::erase(graph_.results, known->second);
      return known->second;
    }
    inputs_.push_back(x);
    graph_.operands.push_back(
        model_.add_variable(name, {x.type(), x.quantization, x.shape()}, is_state));
    return indices_[label] = graph_.operands.back();
  }

  std::set<std::int32_t> kept_;
  ModelBuilder model_;
  ModelBuilder::Wiring graph_;
  std::map<std::int32_t, std::int32_t> indices_;  // by label
  std::vector<Tensor> inputs_;
};

}  // namespace

bool fits_a_model(const Case& any, const ModelFormat& format) {
  if (any.op->parts) {
    const std::string_view file = any.input(0) ? whole_model::file_of(any) : "";
    return file.size() > 8 && file.substr(4, 4) == format.identifier;
  }
  // Runtimes keep i4 for weights: they can hand back no packed result.
  const auto is_fit_result = [](ElementType type) { return type != kI4 && code_of(type); };
  return frame::builtin_of(*any.op) && any.input(0) && any.data() &&
         is_fit_result(any.data()->type()) &&
         std::ranges::all_of(any.inputs, [](const auto& x) { return !x || code_of(x->type()); }) &&
         std::ranges::all_of(any.outputs, is_fit_result, &OutputDeclaration::type) &&
         std::ranges::all_of(any.op->states,
                             [&](const State& one) { return fits_one_variable(any, one); });
}

std::string write_model(const Golden& golden, const ModelFormat& format) {
  if (golden.test.op->parts) return std::string(whole_model::file_of(golden.test));
  WiredLayer only{golden.test, std::vector<std::int32_t>(golden.test.inputs.size()), {}};
  only.test.outputs = outputs_of(golden);
  only.results.resize(only.test.outputs.size());
  std::iota(only.operands.begin(), only.operands.end(), 0);
  std::iota(only.results.begin(), only.results.end(), only.operands.size());
  return write_layers({&only, 1}, format).file;
}

WrittenModel write_layers(std::span<const WiredLayer> layers, const ModelFormat& format,
                          std::span<const std::int32_t> kept) {
  GraphBuilder graph(kept);
  for (std::size_t i = 0; i < layers.size(); ++i)
    graph.add(layers[i], layers.size() > 1 ? text("layer", i, "/") : "");
  return std::move(graph).finish(layers[0].test.id, format);
}

}  // namespace assay
