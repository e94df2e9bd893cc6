#include "reference/frame/frame.h"
#include "reference/numeric/fixed_functions.h"
#include "reference/patterns/arranging.h"
#include "reference/patterns/rows.h"

namespace assay::tfl::l2_normalization {
using namespace frame;
namespace {

constexpr Input x{0, "x"};

// The results from -1 to 1 span the type.
QuantParams usual(const Case& c) { return {0x1p-7F, c[x].type() == kUI8 ? 128 : 0}; }

constexpr Output y{0, "y", declared_or<usual>};

// For ui8, all 7 fraction bits are added before the product. For i8, they join the shift.
Word fixed_point(Lane& l) {
  const Word ox = l.offset("input_offset", x);
  const Word total = step("sum", fits(sum((l.each(x) + ox) * (l.each(x) + ox))));
  const auto [root, shift] = fixed_inverse_root(saturated(total));
  const Word multiplier = step("V", root, "1 / sqrt(sum), by five of Newton's steps");
  const Word a = step("A", l[x] + ox);
  const bool is_signed = l.output_type().is_signed();
  const Word own_shift = step("shift of V", is_signed ? shift + 7 : shift,
                              is_signed ? "its shift, plus 7" : "its shift");
  const Word high =
      step("high", high_product(is_signed ? a << max(own_shift, 0) : a * 128, multiplier),
           is_signed ? "H(A * 2^max(shift of V, 0), V)" : "H(128 A, V)");
  const Word steps = step("steps", called("", "shift", rounding_shift(high, max(-own_shift, 0))));
  return saturate(is_signed ? steps : steps + 128, l.output_type());
}

Word in_floats(Lane& l) {
  const Word total = step("sum", sum(fmul(l.each(x), l.each(x))));
  const Word greatest_float = l.real_constant(std::numeric_limits<float>::infinity());
  return fdiv(l[x], step("norm", clamp(fsqrt(total), l.real_constant(1e-6F), greatest_float),
                         "sqrt(sum), but at least 1e-6"));
}

// A small norm takes other shifts, and one element alone reaches the end of the type.
void arrange(Random& random, Case& c) {
  Tensor& own = *c.inputs[x.position];
  if (own.rank() == 0) give_shape(own, {1});
  if (own.rank() > 4 && !random.one_in(4)) make_an_image(own);
  c.outputs.clear();
  const std::int64_t divisor = random.pick({1, 1, 1, 1, 3, 10, 60});
  const std::int64_t zero_point = input_of(c).zero_point;
  for (std::size_t lane = 0; divisor > 1 && lane < own.size(); ++lane) {
    if (own.quantization)
      own.set_integer(lane, zero_point + (own.integer(lane) - zero_point) / divisor);
    else if (divisor == 60)
      own.set_bits(lane, std::bit_cast<std::uint32_t>(single_of(own.bits(lane)) * 0x1p-22F));
  }
}

constexpr Condition kUsualOutput{
    .statement = "A quantized output has the scale 1/128, and the zero point 0, or for ui8 128",
    .check = check_usual_output<usual>,
    .spoil = [](Case& c) { c.outputs = {{kI8, Quantization::per_tensor(1, 0)}}; }};

}  // namespace

Op declare() {
  constexpr std::string_view kRowSize = "The last extent of x";
  constexpr std::string_view kShort = "no element is longer than its row";
  return {.name = "tfl.l2_normalization",
          .summary = "each row over its Euclidean length: i8, ui8, f32",
          .inputs = {x},
          .outputs = {y},
          .builtin = {{"L2_NORMALIZATION",
                       11,
                       "L2NormOptions",
                       12,
                       {{"", "fused_activation_function"}},
                       version_by_type<1>}},
          .rules = {{"C1", kOperands},
                    {"U1", kTypes},
                    {"U2", kScales},
                    {"U3", kHasRows},
                    {"U4", kUsualOutput},
                    {"U5", kFinite}},
          .pattern = along_rows(arrange),
          .forms = {{{q8, q8}, fixed_point}, {{qu8, qu8}, fixed_point}, {{f32, f32}, in_floats}},
          .caveats = {kOverflows,
                      {Level::extended, "the rank is above 4",
                       [](const Case& c) { return c[x].rank() > 4; }}},
          .features = {kRank, kElements, {"row_size", kRowSize, row_size}, kOverflow},
          .parameters = {kInputOffset, {"row_size", kRowSize, scalar<row_size>}},
          .harmless = {
              {"high-in-16-bits", kShort}, {"steps-in-16-bits", kShort}, {"y-no-floor", kShort}}};
}

}  // namespace assay::tfl::l2_normalization
