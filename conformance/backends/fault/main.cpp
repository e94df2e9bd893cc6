// One fault of the catalogue as a backend. It alone links the reference, which it follows wherever
// the fault plays no part.
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <sstream>
#include <string>
#include <vector>

#include "assay/host.h"
#include "assay/xxh3.h"
#include "conformance/backends/adapter/call.h"
#include "reference/core/spelling.h"
#include "reference/registry/registry.h"
#include "vectors/faults/fault.h"

namespace assay {
namespace {

std::optional<Quantization> quantization_of(const assay_tensor& tensor) {
  if (tensor.scale_count == 0) return std::nullopt;
  return Quantization{{tensor.scales, tensor.scales + tensor.scale_count},
                      {tensor.zero_points, tensor.zero_points + tensor.scale_count},
                      tensor.axis < 0 ? std::nullopt : std::optional(tensor.axis)};
}

std::optional<Tensor> tensor_of(const assay_tensor& given) {
  if (!given.type) return std::nullopt;
  Tensor tensor(ElementType::named(given.type).value(), {given.shape, given.shape + given.rank},
                quantization_of(given));
  if (given.packed) {
    std::ranges::copy(adapter::unpacked_bits(given), tensor.bytes().begin());
  } else {
    std::copy_n(static_cast<const std::uint8_t*>(given.data), tensor.bytes().size(),
                tensor.bytes().begin());
  }
  tensor.constant = given.constant;
  return tensor;
}

AttributeValue attribute_of(assay_call* call, const AttributeSpec& spec) {
  const std::string name(spec.name);
  switch (spec.kind) {
    case AttributeKind::boolean: return assay_attr_int(call, name.c_str()) != 0;
    case AttributeKind::integer: return assay_attr_int(call, name.c_str());
    case AttributeKind::real: return assay_attr_float(call, name.c_str());
    case AttributeKind::text: return std::string(assay_attr_text(call, name.c_str()));
    case AttributeKind::integers: {
      const std::vector<std::int32_t> list = adapter::attribute_list(call, name.c_str());
      return Integers(list.begin(), list.end());
    }
    case AttributeKind::words: break;
  }
  Words words;
  std::istringstream joined(assay_attr_text(call, name.c_str()));
  for (std::string word; std::getline(joined, word, ',');) words.push_back(word);
  return words;
}

Case case_of(assay_call* call, const OpDescriptor& op) {
  Case test(op);
  for (const AttributeSpec& spec : op.attributes)
    test.attributes.set(spec.name, attribute_of(call, spec));
  for (const assay_tensor& input : std::span(call->inputs, call->input_count))
    test.inputs.push_back(tensor_of(input));
  for (const assay_tensor& output : std::span(call->outputs, call->output_count))
    test.outputs.push_back({ElementType::named(output.type).value(), quantization_of(output)});
  return test;
}

bool is_its_occasion(const assay_call* call, WrongWhen when) {
  const auto is_aligned = [](const assay_tensor& tensor) {
    return reinterpret_cast<std::uintptr_t>(tensor.data) % 64 == 0;
  };
  const bool all_aligned =
      std::ranges::all_of(std::span(call->inputs, call->input_count), is_aligned) &&
      std::ranges::all_of(std::span(call->outputs, call->output_count), is_aligned);
  return when == WrongWhen::always || all_aligned == (when == WrongWhen::aligned);
}

void trespass(const assay_call* call, const FaultEffect& effect) {
  const Misbehaviour misbehaviour = effect.misbehaviour;
  const auto start = [](const assay_tensor& x) {
    return static_cast<volatile std::uint8_t*>(x.data);
  };
  const auto end = [&](const assay_tensor& x) { return start(x) + assay_data_size(&x); };
  const auto spoil = [](volatile std::uint8_t* byte) { *byte = *byte ^ 1; };
  if (misbehaviour == Misbehaviour::writes_past_output) spoil(end(call->outputs[effect.output]));
  if (misbehaviour == Misbehaviour::writes_before_output)
    spoil(start(call->outputs[effect.output]) - 1);
  if (misbehaviour == Misbehaviour::changes_input) spoil(start(call->inputs[0]));
  if (misbehaviour == Misbehaviour::reads_past_input) {
    [[maybe_unused]] const std::uint8_t byte = *end(call->inputs[0]);
  }
}

void deliver(assay_call* call, std::size_t output, const Tensor& y,
             const std::vector<std::size_t>& unwritten = {}) {
  const std::vector<std::int32_t> shape(y.shape().begin(), y.shape().end());
  auto* data =
      static_cast<std::uint8_t*>(assay_shape_output(call, output, shape.size(), shape.data()));
  if (!data) return;
  std::vector<std::uint8_t> bytes(y.bytes().begin(), y.bytes().end());
  const std::size_t size = y.type().bytes();
  for (const std::size_t lane : unwritten)
    std::copy_n(data + lane * size, size, &bytes[lane * size]);
  std::ranges::copy(bytes, data);
}

void deliver(assay_call* call, const FaultEffect& effect) {
  if (effect.computed.map) assay_return_text(call, effect.computed.map->c_str());
  for (std::size_t i = 0; i < effect.computed.outputs.size(); ++i) {
    deliver(call, i, effect.computed.outputs[i],
            i == effect.output ? effect.unwritten : std::vector<std::size_t>());
  }
}

assay_status run(assay_call* call) {
  const Fault& fault = *static_cast<const Fault*>(call->user);
  const Case test = case_of(call, *fault.op);
  if (!test.op->has_answer(test)) return assay_reject(call, "the case is invalid");
  const std::optional<FaultEffect> effect =
      is_its_occasion(call, fault.when) ? fault.run(test, nullptr) : std::nullopt;
  const Misbehaviour misbehaviour = effect ? effect->misbehaviour : Misbehaviour::none;
  if (misbehaviour == Misbehaviour::rejects) return assay_reject(call, "the kernel refuses it");
  if (misbehaviour == Misbehaviour::crashes) std::abort();
  if (effect && misbehaviour == Misbehaviour::none) {
    deliver(call, *effect);
    return ASSAY_OK;
  }
  const Expectation right = test.op->evaluate(test, kDefaultProfile, nullptr);
  const auto* outputs = std::get_if<ExpectedOutputs>(&right);
  for (std::size_t i = 0; outputs && i < outputs->size(); ++i)
    deliver(call, i, (*outputs)[i].tensor());
  if (const auto* form = std::get_if<EquivalentTo>(&right))
    deliver(call, FaultEffect::gives(form->text));
  if (const auto* original = std::get_if<RefinedBy>(&right))
    deliver(call, FaultEffect::gives(original->function));
  if (effect) trespass(call, *effect);
  return ASSAY_OK;
}

// The entries of a kernel point into it.
struct Served {
  Fault fault;
  std::string op_name;
  std::string opt_in_types = {};
};

// A runtime that takes a model must also take its layers, and these are right.
std::vector<Served> kernels_for(const Fault& fault) {
  std::vector<Served> all{{fault, std::string(fault.op->name)}};
  for (const OpDescriptor* op : all_ops()) {
    if (!fault.op->parts || !op->name.starts_with("tfl.") || op == fault.op) continue;
    Fault right = fault;
    right.op = op;
    right.run = [](const Case& /*valid*/, Trace* /*trace*/) {
      return std::optional<FaultEffect>();
    };
    all.push_back({std::move(right), std::string(op->name)});
  }
  return all;
}

int serve(const char* name) {
  std::vector<Served> kernels = kernels_for(find_named("fault", all_faults(), name));
  const std::string own_name = "fault:" + kernels[0].fault.name;
  std::vector<assay_op> ops;
  for (auto& [fault, op_name, opt_in_types] : kernels) {
    for (const std::string_view type : fault.op->opt_in_types)
      opt_in_types += text(opt_in_types.empty() ? "" : " ", type);
    ops.push_back({.name = op_name.c_str(), .run = run, .user = &fault});
    if (opt_in_types.empty()) continue;
    ops.push_back(ops.back());
    ops.back().types = opt_in_types.c_str();
  }
  const assay_backend backend{.name = own_name.c_str(),
                              .ops = ops.data(),
                              .op_count = ops.size(),
                              .digest = assay_xxh3_digest};
  return assay_serve_stdio(&backend);
}

}  // namespace
}  // namespace assay

int main(int argc, char** argv) {
  try {
    return assay::serve(argc == 2 ? argv[1] : "");
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
  }
}
