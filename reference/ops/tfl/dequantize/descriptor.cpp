#include "reference/ops/tfl/dequantize/descriptor.h"

#include <bit>
#include <utility>

#include "reference/families/int8/features.h"
#include "reference/families/int8/operands.h"
#include "reference/numeric/single.h"

namespace assay::tfl::dequantize {
namespace {

using namespace int8;

Breach check(const Case& test) {
  if (Breach found = check_operands(test, 1)) return found;
  if (Breach found = check_types(test, {kI8}, kF32)) return found;
  return check_scales(test, "x", test.inputs[0]->quantization, test.inputs[0]->shape());
}

bool has_axis(const Case& valid) { return is_per_axis(valid.inputs[0]->quantization); }

QuantParams input_at(const Case& valid, std::size_t lane) {
  return at_lane(*valid.inputs[0]->quantization, valid.inputs[0]->shape(), lane);
}

float scaled(float scale, std::int64_t steps) {
  return single_product(scale, static_cast<float>(steps));
}

// As the optimized kernel has it. Its AVX2 build fuses the product and the sum, which is exact in
// float64.
float in_a_block(QuantParams own, std::int64_t x, bool is_fused) {
  const double product =
      is_fused ? double{own.scale} * static_cast<double>(x) : scaled(own.scale, x);
  return static_cast<float>(product + scaled(own.scale, -own.zero_point));
}

Expectation evaluate(const Case& test, const Profile& profile, Trace* trace) {
  if (Breach found = check(test)) return *found;
  const Tensor& x = *test.inputs[0];
  const bool has_blocks =
      profile.choices.is_optimized && !has_axis(test) && !is_delegated(test, profile.choices);
  const std::size_t in_blocks = has_blocks ? x.size() / 8 * 8 : 0;
  Tensor y(kF32, x.shape());
  for (std::size_t lane = 0; lane < y.size(); ++lane) {
    const QuantParams own = input_at(test, lane);
    const std::int64_t steps = x.integer(lane) - own.zero_point;
    const float real = lane < in_blocks
                           ? in_a_block(own, x.integer(lane), profile.choices.has_avx2_blocks)
                           : scaled(own.scale, steps);
    y.set_bits(lane, std::bit_cast<std::uint32_t>(real));
    if (!trace_of(trace, lane)) continue;
    trace->note("steps", steps, text("x - zx, zx = ", own.zero_point));
    trace->note("y", y.describe_lane(lane),
                lane < in_blocks ? "sx * x + f32(-zx * sx)" : "sx * steps, in f32");
  }
  ExpectedTensor expected(std::move(y));
  // Both terms of a block's sum may overflow, and hosts differ in the NaN of inf - inf.
  for (std::size_t lane = 0; lane < in_blocks; ++lane) {
    if (kSingle.is_nan(expected.tensor().bits(lane)))
      expected.allow({lane, Freedom::Kind::any_nan});
  }
  return expect(std::move(expected));
}

std::optional<Prepared> prepare(const Case& valid, const Profile& /*profile*/) {
  if (has_axis(valid)) return std::nullopt;
  return Prepared{{"input_offset", {-input_of(valid).zero_point}},
                  {"input_scale", {std::bit_cast<std::uint32_t>(input_of(valid).scale)}}};
}

std::string describe_lane(const Case& valid, std::size_t lane) {
  return text(valid.inputs[0]->integer(lane), " at scale ", input_at(valid, lane).scale,
              ", zero point ", input_at(valid, lane).zero_point);
}

}  // namespace

const OpDescriptor& descriptor() {
  constexpr std::string_view kName = "tfl.dequantize";
  static const OpDescriptor op{
      .name = kName,
      .summary = "from i8 to f32",
      .input_roles = {"x"},
      .attributes = {},
      .rules = list_rules(kName, {kOperands}, {kTypes, kScales}),
      .features = {kRank<shape_of_first_input>,
                   kElements<shape_of_first_input>,
                   {"per_axis", "1 if x has more than one scale",
                    [](const Case& test) { return one_if(has_axis(test)); }}},
      .evaluate = evaluate,
      .has_answer = [](const Case& test) { return !check(test); },
      .level =
          [](const Case& valid) {
            return usual_level(valid, valid.inputs[0]->shape(), has_axis(valid));
          },
      .prepare = prepare,
      .describe_lane = describe_lane,
      .is_elementwise = true};
  return op;
}

}  // namespace assay::tfl::dequantize
