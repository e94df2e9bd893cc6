// The second opinions as a backend.
#include <algorithm>
#include <array>

#include "assay/host.h"
#include "assay/xxh3.h"
#include "conformance/backends/adapter/call.h"
#include "oracle/ops/arith/subf/opinion.h"
#include "oracle/ops/tfl/strided_slice/opinion.h"
#include "oracle/ops/tfl/sub/opinion.h"
#include "oracle/ops/vector/extractelement/opinion.h"

namespace assay::opinion {
namespace {

Operand operand_of(const assay_tensor& tensor) {
  return {tensor.type,
          tensor.element_size,
          {tensor.shape, tensor.shape + tensor.rank},
          {tensor.scales, tensor.scales + tensor.scale_count},
          {tensor.zero_points, tensor.zero_points + tensor.scale_count},
          tensor.data};
}

assay_status deliver(assay_call* call, const Opinion& opinion) {
  if (opinion.finding == Finding::rejected) return assay_reject(call, opinion.why.c_str());
  if (opinion.finding != Finding::computed) return assay_decline(call, opinion.why.c_str());
  const std::vector<std::int32_t> shape(opinion.shape.begin(), opinion.shape.end());
  void* output = assay_shape_output(call, 0, shape.size(), shape.data());
  if (output) std::ranges::copy(opinion.data, static_cast<std::uint8_t*>(output));
  return ASSAY_OK;
}

assay_status run_sub(assay_call* call) {
  if (!adapter::has_operands(call, 2)) return assay_reject(call, "it takes two inputs");
  return deliver(call, sub(operand_of(call->inputs[0]), operand_of(call->inputs[1]),
                           operand_of(call->outputs[0]), assay_attr_text(call, "activation"),
                           assay_attr_int(call, "pot_scale_int16") != 0));
}

assay_status run_strided_slice(assay_call* call) {
  if (!adapter::has_operands(call, 1)) return assay_reject(call, "it takes one input");
  const auto list = [&](const char* name) {
    const std::vector<std::int32_t> values = adapter::attribute_list(call, name);
    return std::vector<std::int64_t>(values.begin(), values.end());
  };
  const auto mask = [&](const char* name) { return adapter::attribute_mask(call, name); };
  const SliceSpec spec{list("begin"),
                       list("end"),
                       list("strides"),
                       mask("begin_mask"),
                       mask("end_mask"),
                       mask("ellipsis_mask"),
                       mask("new_axis_mask"),
                       mask("shrink_axis_mask"),
                       assay_attr_int(call, "offset") != 0};
  return deliver(call, strided_slice(operand_of(call->inputs[0]), spec));
}

bool keeps_its_type(const assay_call* call) {
  return call->output_count == 1 && std::string_view(call->inputs[0].type) == call->outputs[0].type;
}

assay_status run_subf(assay_call* call) {
  if (!adapter::has_operands(call, 2) || !keeps_its_type(call))
    return assay_reject(call, "it takes two inputs, and keeps their type");
  const Operand a = operand_of(call->inputs[0]);
  const Operand b = operand_of(call->inputs[1]);
  const std::string_view rounding = assay_attr_text(call, "rounding");
  if (rounding == "to_nearest_even") {
    const Opinion eigen = subf_by_eigen(a, b);
    if (eigen.finding != Finding::beyond_limits) return deliver(call, eigen);
  }
  return deliver(call, subf_by_mpfr(a, b, rounding));
}

assay_status run_extractelement(assay_call* call) {
  if (call->input_count < 1 || call->input_count > 2 || !call->inputs[0].type ||
      !keeps_its_type(call))
    return assay_reject(call, "it takes a vector and perhaps a position, and keeps the type");
  if (call->input_count == 1 || !call->inputs[1].type)
    return deliver(call, extractelement(operand_of(call->inputs[0]), nullptr));
  const Operand position = operand_of(call->inputs[1]);
  return deliver(call, extractelement(operand_of(call->inputs[0]), &position));
}

}  // namespace
}  // namespace assay::opinion

int main() {
  const std::array<assay_op, 4> ops{{
      {.name = "tfl.sub", .run = assay::opinion::run_sub, .limits = "runs<=8"},
      {.name = "tfl.strided_slice", .run = assay::opinion::run_strided_slice, .limits = "rank<=8"},
      {.name = "arith.subf", .run = assay::opinion::run_subf},
      {.name = "vector.extractelement", .run = assay::opinion::run_extractelement},
  }};
  const assay_backend backend{
      .name = "eigen", .ops = ops.data(), .op_count = ops.size(), .digest = assay_xxh3_digest};
  return assay_serve_stdio(&backend);
}
