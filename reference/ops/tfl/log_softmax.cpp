#include "reference/frame/frame.h"
#include "reference/numeric/fixed_functions.h"
#include "reference/numeric/fixed_point.h"
#include "reference/patterns/arranging.h"
#include "reference/patterns/rows.h"

namespace assay::tfl::log_softmax {
using namespace frame;
namespace {

constexpr Input x{0, "x"};

// The results from -16 to 0 span the type.
QuantParams usual(const Case& c) { return {0x1p-4F, c[x].type() == kUI8 ? 255 : 127}; }

constexpr Output y{0, "y", declared_or<usual>};

Word fixed_point(Lane& l) {
  const auto [m, e] =
      encode_multiplier(std::min<double>(input_of(l.test).scale * 0x1p26, INT32_MAX));
  const Word multiplier = l.parameter("multiplier", m, {1 << 30, INT32_MAX});
  const Word shift = l.parameter("shift", e, {1, 31});
  const Word cutoff = l.parameter("diff_min", -((std::int64_t{31} << 26) >> e), {-(31 << 25), 0});
  const auto real = [&](Word d) { return high_product(saturated(d << shift), multiplier); };
  const Word largest = step("greatest", greatest(l.each(x)));
  const Word each = l.each(x) - largest;
  const Word total = step(
      "sum", fits(sum(rounding_shift(select(each < cutoff, 0, fixed_exponential(real(each))), 12))),
      "of the row's exponentials, as in SOFTMAX");
  const Word logarithm = step("L", fixed_logarithm(saturated(total)), "LOG(sum)");
  const Word d = step("d", l[x] - largest);
  const Word own = step("v", real(d), "H(d * 2^shift, multiplier)");
  const Word steps = step("steps", called("", "shift", rounding_shift(own - logarithm, 22)));
  const ElementType type = l.output_type();
  return select(d < cutoff, type.min(), saturate(steps + type.max(), type));
}

Word in_floats(Lane& l) {
  const Word largest = step("greatest", greatest(l.each(x)));
  const Word total = step("sum", sum(fexp(fsub(l.each(x), largest))));
  return fsub(step("d", fsub(l[x], largest)), step("L", library(Function::log, total)));
}

// Mostly a row spans up to 16, so that few results are clamped.
void arrange(Random& random, Case& c) {
  Tensor& own = *c.inputs[x.position];
  if (own.rank() == 0) give_shape(own, {1});
  c.outputs.clear();
  // Far from 0, the exponentials overflow unless the greatest element is taken off.
  const bool is_far = own.type() == kF32 && random.one_in(6);
  for (std::size_t lane = 0; is_far && lane < own.size(); ++lane)
    own.set_bits(lane, std::bit_cast<std::uint32_t>(single_of(own.bits(lane)) + 100'000));
  if (!own.quantization) return;
  const auto thousandths = static_cast<float>(random.one_in(3) ? 1000 : random.between(1000, 2000));
  own.quantization->scales[0] =
      thousandths / 1000 / static_cast<float>(random.pick({1, 8, 32, 32, 64, 64, 256, 4096}));
  // Many terms of one size would overflow the sum.
  if (row_size(c) > 2000) own.quantization->scales[0] = 0.25F;
}

constexpr Condition kUsualOutput{
    .statement =
        "A quantized output has the scale 1/16, and the greatest value of its type for a zero "
        "point",
    .check = check_usual_output<usual>,
    .spoil = [](Case& c) { c.outputs = {{kI8, Quantization::per_tensor(1, 0)}}; }};

constexpr Condition kLeastScale{"The scale of a quantized x is at least 2^-24", [](const Case& c) {
                                  return unless(
                                      c[x].type() == kF32 || input_of(c).scale >= 0x1p-24F,
                                      "it is ", input_of(c).scale);
                                }};

}  // namespace

Op declare() {
  constexpr std::string_view kRowSize = "The last extent of x";
  return {
      .name = "tfl.log_softmax",
      .summary = "the logarithm of the softmax over the last axis: i8, ui8, f32",
      .inputs = {x},
      .outputs = {y},
      .builtin = {{"LOG_SOFTMAX", 50, "LogSoftmaxOptions", 36, {}, version_by_type<1>}},
      .rules = {{"C1", kOperands},
                {"U1", kTypes},
                {"U2", kScales},
                {"U3", kHasRows},
                {"C2", kUsualOutput},
                {"U4", kLeastScale},
                {"U5", kFinite}},
      .pattern = along_rows(arrange),
      .forms = {{{q8, q8}, fixed_point}, {{qu8, qu8}, fixed_point}, {{f32, f32}, in_floats}},
      .caveats = {kOverflows},
      .features = {kRank, kElements, {"row_size", kRowSize, row_size}, kOverflow},
      .parameters = {{"multiplier", "The multiplier of sx 2^26"},
                     {"shift", "Its shift, which is to the left, by 1 to 31"},
                     {"diff_min",
                      "An element that is further below its row's greatest gets the least level"},
                     {"row_size", kRowSize, scalar<row_size>}},
      .harmless = {{"steps-ties-down", "the logarithm of a share is never positive"}}};
}

}  // namespace assay::tfl::log_softmax
