// A second opinion on tfl.quantize, from the host's division and gemmlowp's fixed point.
#include <array>

#include <algorithm>
#include <cmath>
#include "oracle/formulas/int8.h"

namespace assay::opinion::tfl::quantize {
namespace {

Opinion from_f32(const Operand& x, const Operand& output) {
  if (const Refusal refusal = check_int8_by_axis(output, x.shape)) return *refusal;
  Result result{x.shape, {}};
  const Integers own = scale_positions(output, x.shape);
  for (const float real : lanes_of<float>(x)) {
    if (std::isnan(real)) return undefined("an element is NaN");
    const std::int64_t i = own[result.lanes.size()];
    result.lanes.push_back(output.zero_points[i] +
                           std::lround(std::clamp(real / output.scales[i], -256.0f, 256.0f)));
  }
  return activated(result, output, "NONE");
}

Opinion answer(const Question& question) {
  if (!question.has_operands(1)) return rejected("it takes one input");
  const Operand& x = question.input(0);
  const Operand output = question.output_or({"i8"});

  if (x.type == "f32") return from_f32(x, output);
  if (const Refusal refusal = check_int8({&x, &output})) return *refusal;
  const double ratio = double{scale_of(x)} / scale_of(output);
  return rescaled({x.shape, less_zero_point(x)}, std::array{ratio}, output, "NONE");
}

}  // namespace

Methods methods() { return {{answer}}; }

}  // namespace assay::opinion::tfl::quantize
