#include "conformance/link/request.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>

#include "conformance/kit/src/protocol.h"
#include "conformance/link/fields.h"
#include "conformance/link/packing.h"

namespace assay {
namespace {

struct AttributeEncoder {
  void operator()(std::monostate /*left out*/) const {}
  void operator()(bool value) const { out.integer(ASSAY_ATTRIBUTE_INTEGERS, value ? 1 : 0); }
  void operator()(std::int64_t value) const { out.integer(ASSAY_ATTRIBUTE_INTEGERS, value); }
  void operator()(const Integers& list) const { out.integers(ASSAY_ATTRIBUTE_INTEGERS, list); }
  void operator()(const std::string& value) const { out.bytes(ASSAY_ATTRIBUTE_TEXT, value); }
  void operator()(const Words& list) const { (*this)(fmt::format("{}", fmt::join(list, ","))); }
  void operator()(float value) const {
    out.integer(ASSAY_ATTRIBUTE_FLOAT, std::bit_cast<std::uint32_t>(value));
  }

  FieldWriter& out;
};

FieldWriter describe(ElementType type, const Shape* shape,
                     const std::optional<Quantization>& quantization) {
  FieldWriter out;
  out.bytes(ASSAY_TENSOR_TYPE, type.name());
  out.integer(ASSAY_TENSOR_ELEMENT_SIZE, static_cast<std::int64_t>(type.bytes()));
  if (shape) out.integers(ASSAY_TENSOR_SHAPE, *shape);
  if (!quantization) return out;
  Integers scales;
  for (const float scale : quantization->scales)
    scales.push_back(std::bit_cast<std::uint32_t>(scale));
  out.integers(ASSAY_TENSOR_SCALES, scales);
  out.integers(ASSAY_TENSOR_ZERO_POINTS,
               Integers(quantization->zero_points.begin(), quantization->zero_points.end()));
  if (quantization->axis) out.integer(ASSAY_TENSOR_AXIS, *quantization->axis);
  return out;
}

FieldWriter encode_input(const Case& test, std::size_t position) {
  const Tensor* input = test.input(position);
  if (!input) return {};
  FieldWriter out = describe(input->type(), &input->shape(), input->quantization);
  if (input->constant) out.integer(ASSAY_TENSOR_CONSTANT, 1);
  if (is_packed(test, position)) {
    out.bytes(ASSAY_TENSOR_DATA, packed_bytes(*input));
  } else {
    out.bytes(ASSAY_TENSOR_DATA,
              {reinterpret_cast<const char*>(input->bytes().data()), input->bytes().size()});
  }
  return out;
}

void add_outputs(FieldWriter& request, const Golden& golden) {
  const Case& test = golden.test;
  if (const auto* outputs = std::get_if<ExpectedOutputs>(&golden.expected)) {
    for (std::size_t i = 0; i < outputs->size(); ++i) {
      const Tensor& output = (*outputs)[i].tensor();
      // A hand-written expectation may not bother to repeat the declared scale.
      const bool declared = !output.quantization && i < test.outputs.size();
      request.nested(ASSAY_REQUEST_OUTPUT,
                     describe(output.type(), &output.shape(),
                              declared ? test.outputs[i].quantization : output.quantization));
    }
    return;
  }
  for (const OutputDeclaration& output : test.outputs) {
    request.nested(ASSAY_REQUEST_OUTPUT, describe(output.type, nullptr, output.quantization));
  }
  for (std::size_t i = test.outputs.size(); i < test.output_count(); ++i) {
    const auto state = std::ranges::find(test.op->states, i, &State::output);
    const bool is_state = state != test.op->states.end();
    const Tensor* like = is_state ? test.input(state->input) : test.data();
    if (!like) return;
    request.nested(ASSAY_REQUEST_OUTPUT,
                   describe(like->type(), nullptr, is_state ? like->quantization : std::nullopt));
  }
}

// Their tags are essential, so a case that needs neither must not have them.
void add_packing_and_states(FieldWriter& request, const Golden& golden) {
  Integers packed;
  for (std::size_t i = 0; i < golden.test.inputs.size(); ++i) {
    if (is_packed(golden.test, i)) packed.push_back(static_cast<std::int64_t>(i));
  }
  if (!packed.empty()) request.integers(ASSAY_REQUEST_PACKED, packed);
  Integers pairs;
  for (const auto& [input, output] : shared_states(golden))
    pairs.insert(pairs.end(),
                 {static_cast<std::int64_t>(input), static_cast<std::int64_t>(output)});
  if (!pairs.empty()) request.integers(ASSAY_REQUEST_STATES, pairs);
}

FieldWriter begin_request(const Case& test, const Admission& admission) {
  FieldWriter request;
  request.bytes(ASSAY_REQUEST_OP, test.op->name);
  request.integer(ASSAY_REQUEST_ENTRY, static_cast<std::int64_t>(admission.entry));
  if (admission.prepared) {
    FieldWriter parameters;
    int tag = 0;
    for (const Parameter& parameter : *admission.prepared)
      parameters.integers(++tag, parameter.values);
    request.nested(ASSAY_REQUEST_PREPARED, parameters);
  }
  for (std::size_t i = 0; i < test.attributes.schema().size(); ++i) {
    FieldWriter attribute;
    attribute.bytes(ASSAY_ATTRIBUTE_NAME, test.attributes.schema()[i].name);
    std::visit(AttributeEncoder{attribute}, test.attributes.values()[i]);
    request.nested(ASSAY_REQUEST_ATTRIBUTE, attribute);
  }
  return request;
}

void add_run(FieldWriter& request, const Placement& run) {
  Integers values{run.anchor, run.fill};
  values.insert(values.end(), run.offsets.begin(), run.offsets.end());
  request.integers(ASSAY_REQUEST_RUN, values);
}

Integers sweep_numbers(const Sweep& sweep, ElementType type) {
  Integers numbers(ASSAY_SWEEP_NUMBERS);
  numbers[ASSAY_SWEEP_FIRST] = static_cast<std::int64_t>(sweep.first);
  numbers[ASSAY_SWEEP_COUNT] = static_cast<std::int64_t>(sweep.count);
  numbers[ASSAY_SWEEP_WIDTH] = type.width();
  if (const auto greatest = type.is_float() ? type.format().greatest_below_nans() : std::nullopt) {
    numbers[ASSAY_SWEEP_MAGNITUDE_MASK] = static_cast<std::int64_t>(type.format().magnitude_mask());
    numbers[ASSAY_SWEEP_GREATEST_NUMBER] = static_cast<std::int64_t>(*greatest);
    numbers[ASSAY_SWEEP_CANONICAL_NAN] = static_cast<std::int64_t>(*type.format().canonical_nan());
  }
  return numbers;
}

}  // namespace

std::string encode_request(const Golden& golden, const Admission& admission,
                           const std::vector<Placement>& runs) {
  FieldWriter request = begin_request(golden.test, admission);
  for (std::size_t i = 0; i < golden.test.inputs.size(); ++i)
    request.nested(ASSAY_REQUEST_INPUT, encode_input(golden.test, i));
  add_outputs(request, golden);
  add_packing_and_states(request, golden);
  for (const Placement& run : runs) add_run(request, run);
  if (admission.model) request.bytes(ASSAY_REQUEST_MODEL, write_model(golden, *admission.model));
  return request.take();
}

std::string encode_sweep(const Case& swept, std::uint64_t row, const Admission& admission,
                         const Placement& run) {
  FieldWriter request = begin_request(swept, admission);
  const Shape shape{static_cast<std::int64_t>(row)};
  const ElementType type = swept.inputs[0]->type();
  for (const auto& input : swept.inputs)
    request.nested(ASSAY_REQUEST_INPUT, describe(type, &shape, input->quantization));
  request.nested(
      ASSAY_REQUEST_OUTPUT,
      describe(type, &shape, swept.outputs.empty() ? std::nullopt : swept.outputs[0].quantization));
  add_run(request, run);
  request.integers(ASSAY_REQUEST_SWEEP, sweep_numbers(*swept.sweep, type));
  return request.take();
}

std::string encode_without_data(const Golden& golden, const Prepared& prepared) {
  FieldWriter request = begin_request(golden.test, {0, prepared});
  for (const auto& input : golden.test.inputs)
    request.nested(
        ASSAY_REQUEST_INPUT,
        input ? describe(input->type(), &input->shape(), input->quantization) : FieldWriter());
  add_outputs(request, golden);
  add_packing_and_states(request, golden);
  return request.take();
}

std::size_t memory_needed(const Case& test, std::size_t output_lanes) {
  constexpr std::size_t kBookkeeping = 2560;
  constexpr std::size_t kInputsInThat = 3;
  constexpr std::size_t kForAFurtherTensor = 512;  // its guards, its struct and its fields
  const std::size_t further =
      std::max(test.inputs.size(), kInputsInThat) - kInputsInThat + test.output_count() - 1;
  std::size_t bytes = kBookkeeping + kForAFurtherTensor * further;
  if (test.data()) bytes += 3 * output_lanes * test.data()->type().bytes();
  for (const auto& input : test.inputs) bytes += input ? 2 * input->bytes().size() : 0;
  return bytes;
}

std::size_t memory_needed(const Golden& golden) {
  // The kit decodes a channel's scale, zero point, multiplier and shift, and copies the last two.
  constexpr std::size_t kBytesAScale = 24;
  const Case& test = golden.test;
  std::size_t bytes = memory_needed(test, 0);
  if (const auto* outputs = std::get_if<ExpectedOutputs>(&golden.expected)) {
    for (const ExpectedTensor& output : *outputs) bytes += 3 * output.tensor().bytes().size();
  }
  for (const std::optional<Tensor>& input : test.inputs) {
    if (input && input->quantization && input->quantization->axis)
      bytes += kBytesAScale * input->quantization->scales.size();
  }
  return bytes;
}

}  // namespace assay
