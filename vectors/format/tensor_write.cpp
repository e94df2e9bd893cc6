#include <algorithm>
#include <array>
#include <charconv>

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

constexpr std::size_t kLongestLane = 40;

// Returns the end of the text.
char* print_lane(char* to, ElementType type, Bits bits) {
  char* const limit = to + kLongestLane;
  if (!is_written_as_bits(type)) {
    return type.is_signed() ? std::to_chars(to, limit, type.integer(bits)).ptr
                            : std::to_chars(to, limit, static_cast<std::uint64_t>(bits)).ptr;
  }
  *to++ = '"';
  to = std::ranges::copy(hexadecimal(bits, type.width()), to).out;
  *to++ = '"';
  return to;
}

void write_lane(JsonWriter& out, ElementType type, Bits bits) {
  std::array<char, kLongestLane> digits{};
  out.raw({digits.data(), print_lane(digits.data(), type, bits)});
}

// Nearly all of a suite's bytes pass through here, so the lanes are handed over many at a time.
void write_lanes(JsonWriter& out, const Tensor& tensor, std::size_t first, std::size_t end) {
  constexpr std::size_t kAtOnce = 64;
  std::array<char, kAtOnce*(kLongestLane + 1)> text{};
  while (first < end) {
    char* to = text.data();
    for (const std::size_t last = std::min(first + kAtOnce, end); first < last; ++first) {
      to = print_lane(to, tensor.type(), tensor.bits(first));
      *to++ = ',';
    }
    out.raw({text.data(), to - 1});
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

void write_tensor(JsonWriter& out, const Tensor& tensor, std::span<const Freedom> freedoms) {
  out.begin_object().member("type", tensor.type().name()).key("shape").list(tensor.shape());
  write_quantization(out, tensor.quantization);
  if (tensor.constant) out.member("constant", true);
  out.key(is_written_as_bits(tensor.type()) ? "bits" : "values").begin_array();
  std::size_t lane = 0;
  for (const Freedom& freedom : freedoms) {
    if (lane < freedom.lane) write_lanes(out, tensor, lane, freedom.lane);
    write_freedom(out, tensor.type(), freedom);
    lane = freedom.lane + 1;
  }
  write_lanes(out, tensor, lane, tensor.size());
  out.end_array().end_object();
}

}  // namespace

void write_json(JsonWriter& out, const Tensor& tensor) { write_tensor(out, tensor, {}); }

void write_json(JsonWriter& out, const ExpectedTensor& tensor) {
  write_tensor(out, tensor.tensor(), tensor.freedoms());
}

void write_json(JsonWriter& out, const OutputDeclaration& declaration) {
  out.begin_object().member("type", declaration.type.name());
  if (declaration.shape) out.key("shape").list(*declaration.shape);
  write_quantization(out, declaration.quantization);
  out.end_object();
}

}  // namespace assay
