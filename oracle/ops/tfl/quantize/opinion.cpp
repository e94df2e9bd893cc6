// A second opinion on tfl.quantize, from the host's division and gemmlowp's fixed point.
#include <algorithm>
#include <array>
#include <cmath>

#include "oracle/formulas/int8.h"

namespace assay::opinion::tfl::quantize {
namespace {

constexpr const char* kOptInPairs =
    "f32-ui8 f32-i16 i8-ui8 i8-i16 i8-i32 ui8-i8 ui8-ui8 ui8-i16 i16-i8 i16-i16 i16-i32 i32-i8 "
    "i32-i16";

bool is_a_pair(const std::string& from, const std::string& to) {
  return (" f32-i8 i8-i8 " + std::string(kOptInPairs) + " ").find(" " + from + "-" + to + " ") !=
         std::string::npos;
}

Opinion from_f32(const Operand& x, const Operand& output) {
  if (const Refusal refusal = output.type == "i8" ? check_int8_by_axis(output, x.shape)
                                                  : check_with_any_zero_point(output))
    return *refusal;
  Result result{x.shape, {}};
  const Integers own = scale_positions(output, x.shape);
  for (const float real : lanes_of<float>(x)) {
    if (std::isnan(real)) return undefined("an element is NaN");
    const std::int64_t i = own[result.lanes.size()];
    result.lanes.push_back(output.zero_points[i] +
                           std::lround(std::clamp(real / output.scales[i], -0x1p17f, 0x1p17f)));
  }
  return activated(result, output, "NONE");
}

Opinion answer(const Question& question) {
  if (!question.has_operands(1)) return rejected("it takes one input");
  const Operand& x = question.input(0);
  const Operand output = question.output_or({"i8"});

  if (!is_a_pair(x.type, output.type))
    return undefined("nothing goes from " + x.type + " to " + output.type);
  if (x.type == "f32") return from_f32(x, output);
  for (const Operand* one : {&x, &output}) {
    if (const Refusal refusal = x.type == output.type ? check_quantized(x.type, {one})
                                                      : check_with_any_zero_point(*one))
      return *refusal;
  }
  const double ratio = double{scale_of(x)} / scale_of(output);
  if (output.type == "i32" && ratio >= 0x1p30) return undefined("the ratio is 2^30 or more");
  return rescaled({x.shape, less_zero_point(x)}, std::array{ratio}, output, "NONE");
}

}  // namespace

Methods methods() { return {.by_preference = {answer}, .opt_in_types = kOptInPairs}; }

}  // namespace assay::opinion::tfl::quantize
