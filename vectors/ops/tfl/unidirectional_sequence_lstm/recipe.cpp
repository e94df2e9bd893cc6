#include "vectors/ops/tfl/unidirectional_sequence_lstm/recipe.h"

#include <bit>

#include "reference/interpreter/example.h"
#include "reference/registry/descriptors.h"
#include "vectors/cases/int8/drawing.h"
#include "vectors/cases/values.h"

namespace assay::tfl::unidirectional_sequence_lstm {

using namespace frame::lstm;
using int8::fill;

Tensor& operand(Case& test, const Input& input) { return *test.inputs[input.position]; }

void set_ratio(Case& test, const Input& weights, float ratio) {
  const Input& from = weights.position <= kOutputGate.over_x.position ? kX : kHidden;
  operand(test, weights).quantization =
      Quantization::per_tensor(ratio * 0x1p-12F / frame::input_of(test, from.position).scale, 0);
}

Case drawn_layer(Random& random, const Extents& extents) {
  const auto [batch, steps, size, units] = extents;
  const bool is_time_major = random.one_in(3);
  const std::vector<Shape> shapes = concatenate(
      std::vector<Shape>{is_time_major ? Shape{steps, batch, size} : Shape{batch, steps, size}},
      std::vector(4, Shape{units, size}), std::vector(4, Shape{units, units}),
      std::vector(4, Shape{units}), std::vector(2, Shape{batch, units}));
  Case test = frame::blank_case(descriptor(), descriptor().declared->forms[0], shapes);
  test.outputs.clear();
  test.attributes.set("time_major", is_time_major);
  test.attributes.set("cell_clip", random.pick({0.0F, 10.0F, 10.0F, 0.75F, 1.3F}));
  operand(test, kX) = int8::random_i8(random, shapes[0], int8::model_like(random));
  const float of_hidden = random_scale(random, -8, -8);
  operand(test, kHidden) = int8::random_i8(
      random, {batch, units}, {of_hidden, static_cast<std::int32_t>(random.between(-20, 20))});
  const std::int64_t exponent =
      random.one_in(2) ? random.between(-12, -11) : random.between(-15, -9);
  operand(test, kCell).quantization = Quantization::per_tensor(two_to_the(exponent), 0);
  const std::int64_t reach = std::min<std::int64_t>(2 << -exponent, INT16_MAX);
  int8::fill(random, operand(test, kCell), -reach, reach);
  for (const Gate& gate : kGates) {
    for (const auto& [weights, terms] : {std::pair{gate.over_x, size}, {gate.over_hidden, units}}) {
      const int spread = -1 - bit_length(terms) / 2;
      set_ratio(test, weights, random_scale(random, spread, spread + 1));
      int8::fill(random, operand(test, weights), -127, 127);
      operand(test, weights).constant = true;
    }
    const std::int64_t greatest = 4000 << bit_length(size) / 2;
    int8::fill(random, operand(test, gate.bias), -greatest, greatest);
    operand(test, gate.bias).constant = true;
  }
  return test;
}

Case in_type(Draw& draw, Case quantized) {
  if (draw.type != kF32) return quantized;
  descriptor().declared->builtin->complete(quantized);
  for (std::optional<Tensor>& input : quantized.inputs) {
    const auto [scale, zero_point] = frame::per_tensor(input->quantization);
    Tensor real(kF32, input->shape());
    real.constant = input->constant;
    for (std::size_t lane = 0; lane < real.size(); ++lane) {
      const float value = static_cast<float>(input->integer(lane) - zero_point) * scale;
      real.set_bits(lane, std::bit_cast<std::uint32_t>(value));
    }
    input = std::move(real);
  }
  return quantized;
}

}  // namespace assay::tfl::unidirectional_sequence_lstm
