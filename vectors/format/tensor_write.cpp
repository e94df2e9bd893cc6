#include "reference/core/text.h"
#include "vectors/format/tensor_json.h"

namespace assay {
namespace {

bool is_written_as_bits(ElementType type) { return type.is_float() || type.width() > 64; }

void write_quantization(JsonWriter& out, const std::optional<Quantization>& quantization) {
  if (!quantization) return;
  if (quantization->axis) {
    out.key("scale").list(quantization->scales);
    out.key("zero_point").list(quantization->zero_points);
    out.member("axis", *quantization->axis);
  } else {
    out.member("scale", quantization->scales.at(0));
    out.member("zero_point", quantization->zero_points.at(0));
  }
}

void write_lane(JsonWriter& out, ElementType type, Bits bits) {
  if (is_written_as_bits(type)) {
    out.raw('"' + hexadecimal(bits, type.width()) + '"');
  } else if (type.is_signed()) {
    out.value(type.integer(bits));
  } else {
    out.value(static_cast<std::uint64_t>(bits));
  }
}

void write_freedom(JsonWriter& out, ElementType type, const Freedom& freedom) {
  if (freedom.kind == Freedom::Kind::within) {
    out.begin_object();
    for (std::size_t i = 0; i < kIntervalKeys.size(); ++i)
      write_lane(out.key(kIntervalKeys[i]), type, freedom.choices[i]);
    out.end_object();
    return;
  }
  if (freedom.kind != Freedom::Kind::one_of) {
    out.value(freedom.kind == Freedom::Kind::any_nan ? "nan" : "any");
    return;
  }
  out.begin_array();
  for (const Bits choice : freedom.choices) write_lane(out, type, choice);
  out.end_array();
}

void write_tensor(JsonWriter& out, const Tensor& tensor, const ExpectedTensor* freedoms) {
  out.begin_object().member("type", tensor.type().name()).key("shape").list(tensor.shape());
  write_quantization(out, tensor.quantization);
  if (tensor.constant) out.member("constant", true);
  out.key(is_written_as_bits(tensor.type()) ? "bits" : "values").begin_array();
  for (std::size_t lane = 0; lane < tensor.size(); ++lane) {
    if (const Freedom* freedom = freedoms ? freedoms->freedom_of(lane) : nullptr) {
      write_freedom(out, tensor.type(), *freedom);
    } else {
      write_lane(out, tensor.type(), tensor.bits(lane));
    }
  }
  out.end_array().end_object();
}

}  // namespace

void write_json(JsonWriter& out, const Tensor& tensor) { write_tensor(out, tensor, nullptr); }

void write_json(JsonWriter& out, const ExpectedTensor& tensor) {
  write_tensor(out, tensor.tensor(), &tensor);
}

void write_json(JsonWriter& out, const OutputDeclaration& declaration) {
  out.begin_object().member("type", declaration.type.name());
  if (declaration.shape) out.key("shape").list(*declaration.shape);
  write_quantization(out, declaration.quantization);
  out.end_object();
}

}  // namespace assay
