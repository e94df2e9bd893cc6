// The second opinions as a backend.
#include <algorithm>
#include <list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "assay/host.h"
#include "assay/xxh3.h"
#include "conformance/backends/adapter/call.h"
#include "oracle/opinion/registry.h"

namespace assay::opinion {
namespace {

class CallAttributes final : public AttributeLookup {
 public:
  explicit CallAttributes(assay_call* call) : call_(call) {}

  std::int64_t integer(const char* name) const override { return assay_attr_int(call_, name); }
  float real(const char* name) const override { return assay_attr_float(call_, name); }
  std::string text(const char* name) const override { return assay_attr_text(call_, name); }
  Integers integers(const char* name) const override {
    const std::vector<std::int32_t> values = adapter::attribute_list(call_, name);
    return {values.begin(), values.end()};
  }

 private:
  assay_call* call_;
};

// The shape that an output arrives with is the reference's, so an opinion is not shown it.
Operand declaration_of(const assay_tensor& tensor) {
  return {.type = tensor.type,
          .element_size = tensor.element_size,
          .scales = {tensor.scales, tensor.scales + tensor.scale_count},
          .zero_points = {tensor.zero_points, tensor.zero_points + tensor.scale_count},
          .axis = tensor.axis};
}

// Holds the data of packed inputs, with a byte for each element.
using Unpacked = std::list<std::vector<std::uint8_t>>;

std::optional<Operand> operand_of(const assay_tensor& tensor, Unpacked& unpacked) {
  if (!tensor.type) return std::nullopt;
  Operand operand = declaration_of(tensor);
  operand.shape.assign(tensor.shape, tensor.shape + tensor.rank);
  operand.constant = tensor.constant;
  operand.data =
      tensor.packed ? unpacked.emplace_back(adapter::unpacked_bits(tensor)).data() : tensor.data;
  return operand;
}

// The host makes up an output for an invalid case that declares none: as a rule the first input's
// type, with no scale. A case that does declare just that either means the same or is unspecified
// and not sent. SPLIT's made-up outputs stay, and to it they say nothing.
bool declares_no_output(const assay_call& call) {
  return call.output_count == 1 && call.outputs[0].scale_count == 0 && call.input_count > 0 &&
         call.inputs[0].type && std::string_view(call.inputs[0].type) == call.outputs[0].type;
}

Question question_of(const assay_call& call, const AttributeLookup& attributes,
                     Unpacked& unpacked) {
  Question question{attributes};
  for (const assay_tensor& input : std::span(call.inputs, call.input_count))
    question.inputs.push_back(operand_of(input, unpacked));
  if (declares_no_output(call)) return question;
  for (const assay_tensor& output : std::span(call.outputs, call.output_count))
    question.declared_outputs.push_back(declaration_of(output));
  return question;
}

assay_status deliver(assay_call* call, const Opinion& opinion) {
  if (opinion.finding == Finding::rejected) return assay_reject(call, opinion.why.c_str());
  if (opinion.finding != Finding::computed) return assay_decline(call, opinion.why.c_str());
  for (std::size_t i = 0; i < opinion.outputs.size(); ++i) {
    const Output& output = opinion.outputs[i];
    const std::vector<std::int32_t> shape(output.shape.begin(), output.shape.end());
    void* data = assay_shape_output(call, i, shape.size(), shape.data());
    if (data) std::ranges::copy(output.data, static_cast<std::uint8_t*>(data));
  }
  return ASSAY_OK;
}

assay_status run(assay_call* call) {
  const CallAttributes attributes(call);
  Unpacked unpacked;
  const Question question = question_of(*call, attributes, unpacked);
  Opinion opinion;
  for (const Method method : static_cast<const Methods*>(call->user)->by_preference) {
    opinion = method(question);
    if (opinion.finding != Finding::beyond_limits) break;
  }
  return deliver(call, opinion);
}

}  // namespace
}  // namespace assay::opinion

int main() {
  std::vector<assay_op> ops;
  for (const auto& [op, methods] : assay::opinion::all_subjects()) {
    ops.push_back({.name = op,
                   .run = assay::opinion::run,
                   .types = methods.usual_types,
                   .limits = methods.limits,
                   .user = const_cast<assay::opinion::Methods*>(&methods)});
    if (!methods.opt_in_types) continue;
    ops.push_back(ops.back());
    ops.back().types = methods.opt_in_types;
  }
  const assay_backend backend{
      .name = "eigen", .ops = ops.data(), .op_count = ops.size(), .digest = assay_xxh3_digest};
  return assay_serve_stdio(&backend);
}
