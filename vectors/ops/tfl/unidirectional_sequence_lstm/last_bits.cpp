// The three products of a step lose 15 to 23 bits, so chance hardly ever meets a tie of one. Here
// the weights are 0, the biases set the gates, and a search picks the biases and the cell.
#include "reference/registry/registry.h"
#include "vectors/cases/int8/drawing.h"
#include "vectors/ops/tfl/unidirectional_sequence_lstm/recipe.h"

namespace assay::tfl::unidirectional_sequence_lstm {
namespace {

using namespace frame::lstm;

constexpr std::int64_t kReach = 1 << 14;  // of the arguments, in steps of 2^-12

// For each argument from -kReach on.
Integers table_of(std::string_view op) {
  Case test(find_op(all_ops(), op));
  Tensor& x =
      *test.inputs.emplace_back(Tensor(kI16, {2 * kReach}, Quantization::per_tensor(0x1p-12F, 0)));
  for (std::size_t i = 0; i < x.size(); ++i)
    x.set_integer(i, static_cast<std::int64_t>(i) - kReach);
  return std::get<ExpectedOutputs>(test.op->evaluate(test, kDefaultProfile, nullptr))[0]
      .tensor()
      .integers();
}

struct Arguments {
  std::int64_t of_gate;
  std::int64_t of_other;
};

// The size of logistic(of_gate) * other(of_other) is `short_by` below a tie of a shift by `bits`.
Arguments near_a_tie(Random& random, bool other_is_a_tangent, int bits, std::int64_t short_by,
                     int sign) {
  static const Integers logistics = table_of("tfl.logistic");
  static const Integers tangents = table_of("tfl.tanh");
  const std::int64_t wanted = (1 << (bits - 1)) - short_by;
  while (true) {
    const std::int64_t of_gate = random.between(0, kReach - 1);
    for (std::int64_t other = 1; other < kReach; ++other) {
      const std::int64_t factor = other_is_a_tangent ? tangents[kReach + other] : other;
      if ((logistics[kReach + of_gate] * factor & ((1 << bits) - 1)) == wanted)
        return {of_gate, sign * other};
    }
  }
}

}  // namespace

Case with_last_bits(Draw& draw) {
  constexpr std::int64_t kUnits = 4;
  Random& random = draw.random;
  const std::size_t product = draw.digit(3);
  Case test = drawn_layer(random, {.units = kUnits});
  test.attributes.set("cell_clip", 0.0F);
  operand(test, kX).quantization = Quantization::per_tensor(1, 0);
  operand(test, kHidden).quantization = Quantization::per_tensor(0x1p-7F, 0);
  operand(test, kCell).quantization = Quantization::per_tensor(0x1p-12F, 0);
  for (const Gate& gate : kGates) {
    for (const Input& input : {gate.over_x, gate.over_hidden, gate.bias})
      int8::fill(random, operand(test, input), 0, 0);
    for (const Input& weights : {gate.over_x, gate.over_hidden}) set_ratio(test, weights, 1);
  }
  constexpr std::array kShifts{15, 18, 23};
  for (std::int64_t unit = 0; unit < kUnits; ++unit) {
    const auto set = [&](const Input& input, std::int64_t value) {
      operand(test, input).set_integer(unit, value);
    };
    const auto [of_gate, of_other] =
        near_a_tie(random, product > 0, kShifts.at(product), unit / 2, unit % 2 == 0 ? 1 : -1);
    set(std::array{kForgetGate, kInputGate, kOutputGate}.at(product).bias, of_gate);
    set(product == 1 ? kCellGate.bias : kCell, of_other);
    // The last product needs the cell as it was, and the open gate keeps all but 11 in 32,768 of
    // it.
    if (product != 2) continue;
    set(kForgetGate.bias, INT16_MAX);
    set(kCell, of_other + (of_other * 11 + (of_other < 0 ? -kReach : kReach)) / (2 * kReach));
  }
  return test;
}

}  // namespace assay::tfl::unidirectional_sequence_lstm
