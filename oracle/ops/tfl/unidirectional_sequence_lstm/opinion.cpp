// A second opinion on the LSTM, from Eigen's products, gemmlowp's fixed point and the host's exp.
#include <algorithm>
#include <array>
#include <cmath>

#include "oracle/formulas/by_eigen.h"
#include "oracle/formulas/floats.h"
#include "oracle/formulas/multiplier.h"
#include "oracle/formulas/sigmoid.h"

namespace assay::opinion::tfl::unidirectional_sequence_lstm {
namespace {

enum : std::uint8_t {
  kOverX = 1,
  kOverHidden = 5,
  kBiases = 9,
  kHidden = 13,
  kCell = 14,
  kInputs = 15
};
enum : std::uint8_t { kInputGate, kForgetGate, kCellGate, kOutputGate, kGates };

struct Lstm {
  const Operand& operator[](std::size_t input) const { return question.input(input); }
  std::int64_t rows() const { return (*this)[0].shape[is_time_major ? 1 : 0]; }
  std::int64_t steps() const { return (*this)[0].shape[is_time_major ? 0 : 1]; }
  std::int64_t size() const { return (*this)[0].shape[2]; }
  std::int64_t units() const { return (*this)[kOverX].shape[0]; }

  const Question& question;
  bool is_time_major;
  float clip;
};

Refusal check_operand_types(const Lstm& layer) {
  const bool is_real = layer[0].type == "f32";
  const auto type_of = [&](std::size_t input) {
    if (is_real) return "f32";
    if (input == kCell) return "i16";
    return input >= kBiases && input < kHidden ? "i32" : "i8";
  };
  for (std::size_t i = 0; i < kInputs; ++i) {
    if (layer[i].type != type_of(i)) return undefined("an input has a wrong type");
    if (!is_quantized(layer[i].type)) continue;
    if (const Refusal refusal = check_quantized(layer[i].type, {&layer[i]})) return refusal;
  }
  const std::vector<Operand>& outputs = layer.question.declared_outputs;
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    if (outputs[i].type != type_of(i == 2 ? kCell : kHidden))
      return undefined("an output has a wrong type");
  }
  return std::nullopt;
}

Refusal check_operand_shapes(const Lstm& layer) {
  if (layer[0].shape.size() != 3 || layer[kOverX].shape.size() != 2)
    return rejected("a rank is wrong");
  const std::int64_t units = layer.units();
  const std::array<Shape, 4> shapes{
      {{units, layer.size()}, {units, units}, {units}, {layer.rows(), units}}};
  for (std::size_t i = kOverX; i < kInputs; ++i) {
    if (layer[i].shape != shapes.at((i - 1) / kGates)) return rejected("a shape is wrong");
  }
  if (layer[kHidden].constant || layer[kCell].constant) return rejected("a state is constant");
  if (layer.steps() == 0 || units == 0 || layer.size() == 0) return undefined("it is empty");
  return std::nullopt;
}

Refusal check_numbers(const Lstm& layer) {
  if (layer.question.attributes.text("cell_activation") != "TANH" || std::isnan(layer.clip) ||
      layer.clip < 0 || layer.clip >= 0x1p127f)
    return undefined("the activation or the clip is unusual");
  for (std::size_t i = 0; i < kInputs; ++i) {
    if (const Refusal refusal = check_finite({&layer[i]})) return refusal;
    if (layer[i].type == "i8" && i >= kOverX && i < kBiases && zero_point_of(layer[i]) != 0)
      return undefined("some weights have a zero point");
  }
  if (layer[0].type == "f32") return std::nullopt;
  int exponent = 0;
  if (std::frexp(scale_of(layer[kCell]), &exponent) != 0.5f || exponent < -14 || exponent > -8 ||
      scale_of(layer[kHidden]) < 0x1p-20f)
    return undefined("a state has an unusual scale");
  return std::nullopt;
}

std::int64_t in_int16(std::int64_t x) { return std::clamp<std::int64_t>(x, INT16_MIN, INT16_MAX); }

// `row` is x or the hidden state, which is the input `from`.
Integers gate_part(const Lstm& layer, std::span<const std::int8_t> row, std::size_t from,
                   std::size_t weights, const Operand* bias) {
  Integers sums(layer.units());
  multiply(row, zero_point_of(layer[from]), lanes_of<std::int8_t>(layer[weights]), std::ssize(row),
           {sums.data(), layer.units()});
  const float product = scale_of(layer[from]) * scale_of(layer[weights]);
  const Multiplier multiplier(std::min(4096.0 * product, 0x1p30));
  for (std::size_t unit = 0; unit < sums.size(); ++unit) {
    const std::int64_t addend = bias == nullptr ? 0 : lanes_of<std::int32_t>(*bias)[unit];
    sums[unit] = in_int16(multiplier.of_any_size(sums[unit] + addend));
  }
  return sums;
}

void step(const Lstm& layer, std::span<const std::int8_t> x, std::span<std::int8_t> hidden,
          std::span<std::int16_t> cell) {
  std::array<Integers, kGates> gates;
  for (std::size_t i = 0; i < kGates; ++i) {
    Integers& gate = gates.at(i) = gate_part(layer, x, 0, kOverX + i, &layer[kBiases + i]);
    const Integers more = gate_part(layer, hidden, kHidden, kOverHidden + i, nullptr);
    for (std::size_t unit = 0; unit < gate.size(); ++unit) {
      const auto steps = static_cast<double>(3 * in_int16(gate[unit] + more[unit]));
      gate[unit] = i == kCellGate ? tanh_of_steps(steps) : logistic_of_steps(steps);
    }
  }
  const double of_cell = scale_of(layer[kCell]);
  const auto clip = static_cast<std::int64_t>(std::min(layer.clip / of_cell, 32767.0));
  for (std::size_t unit = 0; unit < cell.size(); ++unit) {
    std::int64_t c =
        in_int16(Multiplier(0x1p-15)(gates[kForgetGate][unit] * cell[unit]) +
                 Multiplier(0x1p-30 / of_cell)(gates[kInputGate][unit] * gates[kCellGate][unit]));
    if (layer.clip > 0) c = std::clamp(c, -clip, clip);
    cell[unit] = static_cast<std::int16_t>(c);
    const std::int64_t t =
        tanh_of_steps(std::floor(static_cast<double>(c) * of_cell * 12288 + 0.5));
    const std::int64_t shown =
        Multiplier(0x1p-30 / scale_of(layer[kHidden]))(gates[kOutputGate][unit] * t);
    hidden[unit] = static_cast<std::int8_t>(
        std::clamp<std::int64_t>(shown + zero_point_of(layer[kHidden]), INT8_MIN, INT8_MAX));
  }
}

void step(const Lstm& layer, std::span<const float> x, std::span<float> hidden,
          std::span<float> cell) {
  std::array<std::vector<float>, kGates> gates;
  std::vector<float> more(cell.size());
  for (std::size_t i = 0; i < kGates; ++i) {
    std::vector<float>& gate = gates.at(i) = more;
    multiply(x, lanes_of<float>(layer[kOverX + i]), layer.size(), gate.data(), layer.units());
    multiply(hidden, lanes_of<float>(layer[kOverHidden + i]), layer.units(), more.data(),
             layer.units());
    for (std::size_t unit = 0; unit < gate.size(); ++unit) {
      const float sum = gate[unit] + more[unit] + lanes_of<float>(layer[kBiases + i])[unit];
      gate[unit] = i == kCellGate ? std::tanh(sum) : 1 / (1 + std::exp(-sum));
    }
  }
  for (std::size_t unit = 0; unit < cell.size(); ++unit) {
    float& c = cell[unit];
    c = std::fma(gates[kForgetGate][unit], c, gates[kInputGate][unit] * gates[kCellGate][unit]);
    if (layer.clip > 0) c = std::clamp(c, -layer.clip, layer.clip);
    hidden[unit] = gates[kOutputGate][unit] * std::tanh(c);
  }
}

template <typename T, typename Cell>
Opinion walk(const Lstm& layer) {
  const std::int64_t units = layer.units();
  const Shape shape{layer[0].shape[0], layer[0].shape[1], units};
  if (const Refusal refusal = check_size(shape)) return *refusal;
  const auto first_hidden = lanes_of<T>(layer[kHidden]);
  const auto first_cell = lanes_of<Cell>(layer[kCell]);
  std::vector hidden(first_hidden.begin(), first_hidden.end());
  std::vector cell(first_cell.begin(), first_cell.end());
  std::vector<T> y;
  // In the order of x, each row still meets its steps one after another.
  for (std::int64_t line = 0; line < shape[0] * shape[1]; ++line) {
    const std::int64_t row = layer.is_time_major ? line % layer.rows() : line / layer.steps();
    const auto own = std::span(hidden).subspan(row * units, units);
    step(layer, lanes_of<T>(layer[0]).subspan(line * layer.size(), layer.size()), own,
         std::span(cell).subspan(row * units, units));
    y.insert(y.end(), own.begin(), own.end());
  }
  const Shape& of_states = layer[kCell].shape;
  return {
      .outputs = {output_of(shape, y), output_of(of_states, hidden), output_of(of_states, cell)}};
}

Opinion answer(const Question& question) {
  if (!question.has_inputs(kInputs) || question.declared_outputs.size() > 3)
    return rejected("it takes x, eight tensors of weights, four biases and two states");
  const Lstm layer{question, question.attributes.integer("time_major") != 0,
                   question.attributes.real("cell_clip")};
  for (const auto check : {check_operand_types, check_operand_shapes, check_numbers}) {
    if (const Refusal refusal = check(layer)) return *refusal;
  }
  return layer[0].type == "f32" ? walk<float, float>(layer)
                                : walk<std::int8_t, std::int16_t>(layer);
}

}  // namespace

Methods methods() { return {{answer}}; }

}  // namespace assay::opinion::tfl::unidirectional_sequence_lstm
