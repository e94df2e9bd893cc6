// At each step, four gates weigh x and the hidden state. The cell keeps a share of itself and gains
// a new value, and the hidden state shows a share of the cell.
#include "reference/frame/frame.h"
#include "reference/frame/lstm_gates.h"
#include "reference/frame/table_sigmoids.h"
#include "reference/patterns/recurrence.h"

namespace assay::tfl::unidirectional_sequence_lstm {
using namespace frame;
using namespace frame::lstm;
namespace {

template <const Input& state>
MaybeQuantized that_of(const Case& c, const MaybeQuantized& /*declared*/) {
  return c.has(state) ? c[state].quantization : std::nullopt;
}

constexpr Output y{0, "y", that_of<kHidden>};
constexpr Output new_hidden{1, "new_hidden", that_of<kHidden>, {}, kHidden.position};
constexpr Output new_cell{kNewCell, "new_cell", that_of<kCell>, {}, kCell.position};

float clip_of(const Case& c) { return c.attributes.get<float>("cell_clip"); }

// A gate's argument has 12 fraction bits, and its result 15.
Word quantized_gate(Lane& l, const Gate& gate) {
  const auto in_16_bits = [&](Word total, const Names& names, const Input& from, const Input& w) {
    const Ratio ratio = l.scale(from) * l.scale(w) / Scale{{0x1p-12F}};
    const Rescaler r = l.multiplier(names, ratio, RatioRule::f32_product);
    return saturate(l.test[kX].type() == kI16 ? rescale_wide(total, r) : rescale(total, r), kI16);
  };
  const auto [of_x, of_hidden] = gate_sums(l, gate);
  const Word first = in_16_bits(of_x, gate.of_x, kX, gate.over_x);
  const Word second = in_16_bits(of_hidden, gate.of_hidden, kHidden, gate.over_hidden);
  const Word s = 3 * saturate(first + second, kI16);
  if (gate.name == kCellGate.name)
    return step(gate.name, tanh_from_table(s, Steps::unnamed), "TANH(gx + gh), each within i16");
  return step(gate.name, logistic_from_table(s, Steps::unnamed),
              "LOGISTIC of the sum of its two parts, each within i16");
}

Word quantized(Lane& l) {
  const int exponent = cell_exponent(l.test);
  const double steps = std::min<double>(clip_of(l.test) / l.scale(kCell).values[0], INT16_MAX);
  l.parameter("cell_clip", clip_of(l.test) > 0 ? static_cast<int>(steps) : -1, {-1, INT16_MAX});
  l.offset("input_offset", kX);
  const Word zero_point = l.offset("output_offset", y);
  const Word i = quantized_gate(l, kInputGate);
  const Word f = quantized_gate(l, kForgetGate);
  const Word g = quantized_gate(l, kCellGate);
  const Word o = quantized_gate(l, kOutputGate);
  const Scale of_two_gates{{0x1p-30F}};
  const Word kept = rescale(f * l[kCell], l.fraction(kKept, Ratio{0x1p-15F}, RatioRule::f64));
  const Word added =
      rescale(i * g, l.fraction(kAdded, of_two_gates / l.scale(kCell), RatioRule::f64));
  const Word cell = clipped_cell(l, kept + added);
  const Rescaler shown = l.fraction(kShown, of_two_gates / l.scale(y), RatioRule::f64);
  if (l.gives(new_cell)) return cell;
  const Word power = l.parameter("cell_scale_power", exponent, {-15, -9});
  const Word s = shift_half_up(3 * step("c", cell) << max(power + 12, 0), max(-12 - power, 0));
  const Word t = step("t", tanh_from_table(s, Steps::unnamed), "TANH(c)");
  return saturate(rescale(o * t, shown) + zero_point, l.test[kX].type());
}

// Libraries approximate both functions as a whole, so that their errors are shares of 1, and not of
// a small result. These formulas have such errors. Past 20, a tangent is 1 in f32.
Word tangent(Lane& l, Word v) {
  const Word one = l.real_constant(1);
  const Word near = clamp(v, l.real_constant(-20), l.real_constant(20));
  const Word e = fexp(fmul(near, l.real_constant(-2)));
  return fsub(fdiv(l.real_constant(2), fadd(one, e)), one);
}

Word gate_in_floats(Lane& l, const Gate& gate) {
  const Word of_x = fadd(sum(fmul(l.each(kX), l.each(gate.over_x))), l[gate.bias]);
  const Word total = fadd(of_x, sum(fmul(l.each(kHidden), l.each(gate.over_hidden))));
  const Word v = step_of(gate.name, "sum", total);
  if (gate.name == kCellGate.name) return step(gate.name, tangent(l, v), "tanh(g sum)");
  const Word half = l.real_constant(0.5F);
  return step(gate.name, fadd(half, fmul(half, tangent(l, fmul(half, v)))), "logistic of its sum");
}

Word in_floats(Lane& l) {
  const float clip = clip_of(l.test) > 0 ? clip_of(l.test) : std::numeric_limits<float>::max();
  const Word kept = fmul(gate_in_floats(l, kForgetGate), l[kCell]);
  const Word i = gate_in_floats(l, kInputGate);
  const Word total = fadd(kept, fmul(i, gate_in_floats(l, kCellGate)));
  const Word low = l.real_parameter("-cell_clip", -clip);
  const Word cell = clamp(total, low, l.real_parameter("cell_clip", clip));
  if (l.gives(new_cell)) return cell;
  const Word t = step("t", tangent(l, step("c", cell)), "tanh(c)");
  return fmul(gate_in_floats(l, kOutputGate), t);
}

Breach check_shapes(const Case& c) {
  if (c[kX].rank() != 3 || c[kInputGate.over_x].rank() != 2)
    return text("x is ", c[kX].shape(), " and input_to_input is ", c[kInputGate.over_x].shape());
  const Sequence n(c);
  std::vector<std::pair<Input, Shape>> all{{kHidden, {n.batch, n.units}},
                                           {kCell, {n.batch, n.units}}};
  for (const Gate& gate : kGates) {
    all.insert(all.end(), {{gate.over_x, {n.units, n.size}},
                           {gate.over_hidden, {n.units, n.units}},
                           {gate.bias, {n.units}}});
  }
  for (const auto& [input, shape] : all) {
    if (c[input].shape() != shape)
      return text(input.name, " is ", c[input].shape(), ", not ", shape);
  }
  return std::nullopt;
}

void give_the_least_shapes(Case& c) {
  for (std::size_t i = 0; i < c.inputs.size(); ++i) {
    const bool is_bias = i >= kInputGate.bias.position && i <= kOutputGate.bias.position;
    const Tensor& old = *c.inputs[i];
    c.inputs[i] = Tensor(old.type(), Shape(i == 0 ? 3 : 2 - one_if(is_bias), 1), old.quantization);
  }
}

constexpr Condition kShapesAgree{.statement =
                                     "x has rank 3. The weights are [units, size] and [units, "
                                     "units], the biases [units], and the states [batch, units]",
                                 .check = check_shapes,
                                 .mend = give_the_least_shapes};
constexpr Condition kHasSteps{
    .statement = "There is at least one step, and no tensor of weights is empty",
    .check =
        [](const Case& c) {
          return unless(Sequence(c).steps > 0 && c[kInputGate.over_x].size() > 0, "x is ",
                        c[kX].shape(), " for ", Sequence(c).units, " units");
        },
    .spoil =
        [](Case& c) {
          Shape shape = c[kX].shape();
          shape[Sequence(c).is_time_major ? 0 : 1] = 0;
          c.inputs[0] = Tensor(c[kX].type(), shape, c[kX].quantization);
        }};
constexpr Condition kVariableStates{
    .statement = "Neither state is constant",
    .check =
        [](const Case& c) {
          return unless(!c[kHidden].constant && !c[kCell].constant, "one of them is");
        },
    .spoil = [](Case& c) { c.inputs[kCell.position]->constant = true; }};
constexpr Condition kTangent{
    "`cell_activation` is `TANH`, and `cell_clip` is finite and not negative", [](const Case& c) {
      const auto& name = c.attributes.get<std::string>("cell_activation");
      const float clip = clip_of(c);
      return unless(name == "TANH" && clip >= 0 && clip < 0x1p127F, "they are ", name, " and ",
                    clip);
    }};

Breach check_fixed_point(const Case& c) {
  if (c[kX].type() == kF32) return std::nullopt;
  for (std::size_t w = kInputGate.over_x.position; w <= kOutputGate.over_hidden.position; ++w) {
    if (input_of(c, w).zero_point != 0) return text(c.op->input_name(w), " has a zero point");
  }
  const float cell = input_of(c, kCell.position).scale;
  const float hidden = input_of(c, kHidden.position).scale;
  const bool is_a_power = (std::bit_cast<std::uint32_t>(cell) & 0x7fffff) == 0;
  return unless(is_a_power && cell >= 0x1p-15F && cell <= 0x1p-9F && hidden >= 0x1p-20F,
                "the cell has the scale ", cell, ", and the hidden state ", hidden);
}

constexpr Condition kFixedPoint{
    .statement =
        "When quantized, no weights have a zero point, the cell's scale is a power of two from "
        "2^-15 to 2^-9, and the hidden state's is at least 2^-20",
    .check = check_fixed_point,
    .mend = [](Case& c) {
      c.inputs[kCell.position]->quantization = Quantization::per_tensor(0x1p-12F, 0);
    }};

// TFLite Micro checks the biases' scales, which a case may leave out.
void give_the_biases_scales(Case& c) {
  for (const Gate& gate : kGates) {
    if (!c.has(gate.bias) || !c.has(gate.over_x) || c[gate.bias].type().is_float()) continue;
    const float scale = input_of(c).scale * input_of(c, gate.over_x.position).scale;
    c.inputs[gate.bias.position]->quantization = Quantization::per_tensor(scale, 0);
  }
}

// LiteRT takes five of them as the mark of an integer layer, and reads the last.
std::vector<OutputDeclaration> intermediates(const Case& c) {
  if (c[kX].type().is_float() || !c.has(kHidden)) return {};
  std::vector<OutputDeclaration> all(4, {kF32, std::nullopt, Shape{0}});
  all.push_back({c[kX].type(), c[kHidden].quantization, Shape{0}});
  return all;
}

std::vector<Input> all_inputs() {
  std::vector<Input> all{kX};
  for (const auto part : {&Gate::over_x, &Gate::over_hidden, &Gate::bias}) {
    for (const Gate& gate : kGates) all.push_back(gate.*part);
  }
  return concatenate(all, {kHidden, kCell});
}

std::vector<Slot> slots_of(Slot values, Slot weights, Slot bias, Slot cell) {
  return concatenate(std::vector{values}, std::vector(8, weights), std::vector(4, bias),
                     std::vector{values, cell, values, values, cell});
}

bool has_variable_weights(const Case& c) {
  return std::ranges::any_of(std::span(c.inputs).subspan(1, kHidden.position - 1),
                             [](const std::optional<Tensor>& one) { return !one->constant; });
}

template <auto size>
std::int64_t size_of(const Case& c) {
  return Sequence(c).*size;
}

std::vector<ParameterSpec> parameters() {
  std::vector<ParameterSpec> all{
      {"time_major", "The attribute", scalar<size_of<&Sequence::is_time_major>>, Held::truth},
      {"batch_size", "The number of sequences", scalar<size_of<&Sequence::batch>>},
      {"time_steps", "The number of steps in each", scalar<size_of<&Sequence::steps>>},
      {"input_size", "The number of elements of x in a step", scalar<size_of<&Sequence::size>>},
      {"hidden_size", "The number of units", scalar<size_of<&Sequence::units>>},
      kInputOffset,
      {"output_offset", "The zero point of y and of the hidden state"},
      {"cell_clip", "The greatest size of a cell. Without a clip, it is -1 or the greatest f32"},
      {"cell_scale_power", "The cell's scale is 2 to this power"}};
  const auto add = [&](const Names& names, std::string_view meaning) {
    all.insert(all.end(), {{names.multiplier, meaning}, {names.shift, kShiftMeaning}});
  };
  add(kKept, "The multiplier of 2^-15");
  add(kAdded, "The multiplier of 2^-30 over the cell's scale");
  add(kShown, "The multiplier of 2^-30 over the hidden state's scale");
  for (const Gate& gate : kGates) {
    add(gate.of_x, "The multiplier of 2^12 times the scales of x and of the gate's weights for it");
    add(gate.of_hidden, "The same for the hidden state");
  }
  return all;
}

}  // namespace

Op declare() {
  constexpr std::string_view kFraction = "its size is at most 32767";
  AttributeSpec activation = activation_attribute();
  activation.name = "cell_activation";
  activation.default_value = std::string("TANH");
  return {.name = "tfl.unidirectional_sequence_lstm",
          .summary = "an LSTM over a sequence, with a hidden state and a cell: i8, i16, f32",
          .inputs = all_inputs(),
          .outputs = {y, new_hidden, new_cell},
          .attributes = {activation,
                         {"cell_clip", AttributeKind::real, 0.0F},
                         {"time_major", AttributeKind::boolean, false}},
          .builtin = {{.name = "UNIDIRECTIONAL_SEQUENCE_LSTM",
                       .code = 44,
                       .options_table = "UnidirectionalSequenceLSTMOptions",
                       .options_type = 71,
                       .options = {{"cell_activation", "fused_activation_function"},
                                   {"cell_clip"},
                                   kRetiredOption,
                                   {"time_major"},
                                   kRetiredOption,
                                   {"", "diagonal_recurrent_tensors"}},
                       .complete = give_the_biases_scales,
                       .places = {0, 1, 2, 3, 4, 5, 6, 7, 8, 12, 13, 14, 15, 18, 19},
                       .all_inputs = 24,
                       .intermediates = intermediates}},
          .rules = {{"C1", kOperands},
                    {"U1", kTypes},
                    {"U2", kScales},
                    {"C2", kShapesAgree},
                    {"C3", kVariableStates},
                    {"U3", kHasSteps},
                    {"U4", kTangent},
                    {"U5", kFixedPoint},
                    {"U6", kFinite}},
          .pattern = recurrence(
              {{kInputGate.over_x, kForgetGate.over_x, kCellGate.over_x, kOutputGate.over_x}}),
          .forms = {{slots_of(q8, q8, i32, q16), quantized},
                    {slots_of(f32, f32, f32, f32), in_floats},
                    {slots_of(q16, q8, i64, q16), quantized, {}, "i16"}},
          .caveats = {kOverflows,
                      {Level::extended, "some weights or a bias are not constant",
                       has_variable_weights}},
          .features = {kElements,
                       {"batch_size", "The number of sequences", size_of<&Sequence::batch>},
                       {"time_steps", "The number of steps in each", size_of<&Sequence::steps>},
                       {"input_size", "The number of elements of x in a step",
                        size_of<&Sequence::size>},
                       {"hidden_size", "The number of units", size_of<&Sequence::units>},
                       {"variable_weights", "1 if some weights or a bias are not constant",
                        number<has_variable_weights>},
                       kOverflow},
          .parameters = parameters(),
          .harmless = {{"i-in-16-bits", kFraction},
                       {"f-in-16-bits", kFraction},
                       {"g-in-16-bits", kFraction},
                       {"o-in-16-bits", kFraction},
                       {"t-in-16-bits", kFraction},
                       {"kept-in-16-bits", "it is a fraction of the cell"},
                       {"added-in-16-bits", "it is a fraction, with at most 15 fraction bits"}}};
}

}  // namespace assay::tfl::unidirectional_sequence_lstm
