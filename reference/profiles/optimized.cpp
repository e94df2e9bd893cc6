// Where TFLite's vector kernels on x86 depart.
#include <functional>

#include "reference/frame/lane.h"
#include "reference/patterns/contraction.h"
#include "reference/profiles/departure.h"

namespace assay::frame {
namespace {

constexpr Input kX{0, "x"};

template <std::size_t size>
Blocks blocks_of_all(const Case& valid) {
  return {valid[kX].size(), size};
}

Blocks blocks_of_channels(const Case& valid) {
  return {static_cast<std::size_t>(layer_of(valid).output_channels), 8};
}

bool has_one_group(const Case& valid) { return layer_of(valid).groups() == 1; }

bool requantizes_bytes(const Case& valid) {
  return valid[kX].type().width() == 8 && valid.outputs[0].type.width() == 8;
}
bool has_one_input_scale(const Case& valid) { return !is_per_axis(valid[kX].quantization); }

Word quantized_from(Lane& l, Word quotient, Rounds rounds) {
  const Word steps = step("rescaled", to_integer(step("quotient", quotient), rounds));
  return saturate(step("unclamped", steps + l.parameter("output_offset")), l.output_type());
}

Word divided_in_f64(Lane& l) {
  const Word x = to_float(l[kX], kF64);
  return quantized_from(l, fdiv(x, to_float(l.parameter("output_scale"), kF64)), Rounds::ties_away);
}

// The AVX2 build fuses the product and the sum, which is exact in float64.
template <bool is_fused>
Word dequantized_in_a_block(Lane& l) {
  const Word scale = l.parameter("input_scale");
  const Word shift = step("shift", fmul(scale, to_float(l.parameter("input_offset"), kF32)));
  if (!is_fused) return fadd(fmul(scale, to_float(l[kX], kF32)), shift);
  const Word wide_scale = to_float(scale, kF64);
  const Word product = fmul(wide_scale, to_float(l[kX], kF64));
  return to_float(fadd(product, to_float(shift, kF64)), kF32);
}

// The product is rounded down, and the shift sends ties up. A left shift joins the multiplier's.
Word rescale_truncating(std::string_view name, Word x, Word multiplier, Word shift) {
  const Word scaled = x << max(shift, 0);
  const Word high = step_of(name, "high", (scaled * multiplier) >> 31);
  return step(name, round_shift(high, max(-shift, 0), Rounds::ties_up));
}

Word subtracted_in_a_block(Lane& l) {
  const auto operand = [&](std::size_t i, const Names& names) {
    const Word shift = l.parameter(names.shift) + l.parameter("left_shift");
    return rescale_truncating(names.result, l[op_of(l.test).inputs[i]],
                              l.parameter(names.multiplier), shift);
  };
  const Word u = operand(0, {"input1_multiplier", "input1_shift", "u"});
  const Word v = operand(1, {"input2_multiplier", "input2_shift", "v"});
  const Word w = rescale_truncating("w", step("difference", u - v),
                                    l.parameter("output_multiplier"), l.parameter("output_shift"));
  return clamp(w, l.parameter("activation_min"), l.parameter("activation_max"));
}

bool is_ordinary_i16(const Case& valid) {
  return valid[kX].type() == kI16 && op_of(valid).can_be_prepared(valid);
}

Shape padded_to(std::size_t rank, Shape shape) {
  shape.insert(shape.begin(), rank - shape.size(), 1);
  return shape;
}

// The kernel has five loops. From the innermost: over both operands, over one of them, over both,
// over the other, and over both. It leaves any other broadcast to the reference.
Blocks blocks_of_a_broadcast(const Case& valid) {
  std::size_t axes = std::max(valid.inputs[0]->rank(), valid.inputs[1]->rank());
  Shape first = padded_to(axes, valid.inputs[0]->shape());
  Shape second = padded_to(axes, valid.inputs[1]->shape());
  const auto merge_while = [&](auto holds) {
    std::size_t lanes = 1;
    for (; axes > 0 && holds(first[axes - 1], second[axes - 1]); --axes) lanes *= first[axes - 1];
    return lanes;
  };
  const std::size_t stretch = merge_while(std::equal_to{});
  if (axes > 0 && first[axes - 1] != 1) first.swap(second);
  merge_while([](std::int64_t of_first, std::int64_t) { return of_first == 1; });
  merge_while(std::equal_to{});
  merge_while([](std::int64_t, std::int64_t of_second) { return of_second == 1; });
  merge_while(std::equal_to{});
  return {axes == 0 ? stretch : 1, 16};
}

}  // namespace

Word times_the_reciprocal(Lane& l) {
  const Word reciprocal = l.real_parameter("1 / output_scale", 1 / output_of(l.test).scale);
  return quantized_from(l, fmul(l[kX], reciprocal), Rounds::ties_to_even);
}

Word softmax_in_f32(Lane& l) {
  const Word largest = step("greatest", greatest(l.each(kX)));
  const Word factor =
      l.real_parameter("beta * sx", input_of(l.test).scale * l.test.attributes.get<float>("beta"));
  const Word one = l.real_constant(1);
  const auto exponential = [&](Word d) {
    const Word power = fexp(fmul(factor, to_float(d, kF32)));
    return select(d == 0, one, power);
  };
  const Word e = step("E", exponential(step("d", l[kX] - largest)), "exp(beta * sx * d), in f32");
  const Word total = step("sum", sum(exponential(l.each(kX) - largest)), "of the row's E, in f32");
  const Word scale = l.real_parameter("output_scale", output_of(l.test).scale);
  const Word share = step("share", fmul(e, fdiv(one, fmul(total, scale))));
  const Word steps = step("steps", to_integer(share, Rounds::ties_away));
  return min(steps - -l.output_type().min(), l.output_type().max());
}

Departures optimized_departures() {
  constexpr auto kTiesUp = round_with<Rounder::ties_up>;
  return {
      {{"tfl.conv_2d"}, kTiesUp, has_one_group},
      {{"tfl.depthwise_conv_2d"}, kTiesUp, is_i8, blocks_of_channels},
      {{"tfl.fully_connected"}, kTiesUp},
      {{"tfl.softmax"}, compute_with<softmax_in_f32>, has_8_bits},
      {computes_in_floats, sum_in_order<false>},
      {{"tfl.logistic"}, compute_with<logistic_in_f32>, is_i8},
      {{"tfl.logistic"}, compute_with<logistic_in_16_bits>, has_12_fraction_bits},
      {{"tfl.quantize"}, kTiesUp, requantizes_bytes, blocks_of_all<16>},
      {{"tfl.quantize"}, compute_with<divided_in_f64>, quantizes_floats},
      {{"tfl.quantize"}, compute_with<times_the_reciprocal>, quantizes_floats, blocks_of_all<8>},
      {{"tfl.dequantize"},
       compute_with<dequantized_in_a_block<false>>,
       has_one_input_scale,
       blocks_of_all<8>}};
}

Departures avx2_departures() {
  return {
      {{"tfl.sub"}, compute_with<subtracted_in_a_block>, is_ordinary_i16, blocks_of_a_broadcast},
      {{"tfl.dequantize"},
       compute_with<dequantized_in_a_block<true>>,
       has_one_input_scale,
       blocks_of_all<8>}};
}

}  // namespace assay::frame
