#include "oracle/layer/witness.h"

#include <algorithm>
#include <cmath>

#include "reference/core/concatenate.h"
#include "reference/frame/activation.h"

namespace assay::layer {
namespace {

// A multiplier has 7 more bits than a scale, so one in 2^7 draws gives it exactly. ADD needs two.
constexpr int kMostDrawsOfScales = 1 << 16;
constexpr std::size_t kMostNodesOfAllDraws = 50'000'000;
constexpr std::array kActivations{"NONE", "RELU", "RELU6", "RELU_N1_TO_1"};

// Its guesses are all checked by preparing the case.
class ScaleGuesser {
 public:
  ScaleGuesser(const Unknowns& unknowns, const exact::Point& wanted)
      : unknowns_(unknowns), wanted_(wanted), test_(*unknowns.test) {
    for (std::size_t i = 0; i < unknowns.inputs.size(); ++i) {
      for (std::size_t lane = 0; lane < unknowns.inputs[i].size(); ++lane)
        test_.inputs[i]->set_bits(lane, value_at(wanted, unknowns.inputs[i][lane]));
    }
  }

  const Case& guess(int number) {
    const int kind = number % 2 == 0 ? 0 : number / 2 % 4;
    if (frame::has_activation(test_))
      test_.attributes.set("activation", std::string(kActivations.at(kind)));
    if (unknowns_.parameters.empty() || !test_.data()->quantization || has("pad_value"))
      return test_;
    const Value low = value("activation_min");
    const Value high = value("activation_max");
    // A pool has no offset, and its zero point only places the bounds.
    const Value of_a_pool = kind == 3 ? (low + high) / 2 : low;
    const Value zero =
        has("output_offset") || has("input1_shift") ? value("output_offset") : of_a_pool;
    const auto steps = static_cast<double>(std::max({high - zero, zero - low, Value{1}}));
    const double bound = kind == 2 ? 6 : 1;
    double scale = kind < 2 ? any_scale() : bound / (steps + any_scale() - 0.75);
    if (has("power_of_two")) scale = 1;
    set_scales(
        Quantization::per_tensor(static_cast<float>(scale), static_cast<std::int32_t>(zero)));
    return test_;
  }

 private:
  bool has(std::string_view name) const { return unknowns_.parameters.contains(name); }
  Value value(std::string_view name, std::size_t channel = 0) const {
    return has(name) ? value_at(wanted_, unknowns_.parameter(name)[channel]) : 0;
  }
  double ratio(std::string_view multiplier, std::size_t channel = 0) const {
    return std::ldexp(std::max(static_cast<double>(value(multiplier, channel)), 0x1p-9),
                      static_cast<int>(value(shift_of_multiplier(multiplier), channel)) - 31);
  }
  float any_scale() {
    return std::ldexp(static_cast<float>(random_.between(1 << 23, 1 << 24)), -24);
  }

  void set_input(std::size_t input, double scale, std::string_view offset) {
    test_.inputs[input]->quantization = Quantization::per_tensor(
        static_cast<float>(scale), static_cast<std::int32_t>(-value(offset)));
  }

  void set_scales(const Quantization& output) {
    if (!test_.outputs.empty()) test_.outputs[0].quantization = output;
    const double so = output.scales[0];
    const double free = any_scale();
    if (has("multipliers")) {
      set_input(0, free, "input_offset");
      Quantization& weights = *test_.inputs[1]->quantization;
      for (std::size_t c = 0; c < weights.scales.size(); ++c)
        weights.scales[c] = static_cast<float>(ratio("multipliers", c) * so / free);
      std::ranges::fill(weights.zero_points, static_cast<std::int32_t>(-value("filter_offset")));
      if (test_.input(2)) test_.inputs[2]->quantization.reset();
    } else if (has("power_of_two")) {
      set_input(0, std::ldexp(so, static_cast<int>(value("input1_shift"))), {});
      set_input(1, std::ldexp(so, static_cast<int>(value("input2_shift"))), {});
    } else if (has("left_shift")) {
      const double common = static_cast<float>(
          std::ldexp(ratio("output_multiplier") * so, static_cast<int>(value("left_shift"))));
      set_input(0, ratio("input1_multiplier") * common, "input1_offset");
      set_input(1, ratio("input2_multiplier") * common, "input2_offset");
    } else if (has("output_multiplier")) {
      set_input(0, ratio("output_multiplier") * so / free, "input1_offset");
      set_input(1, free, "input2_offset");
    } else if (has("multiplier")) {
      set_input(0, ratio("multiplier") * so, "input_offset");
    } else {
      test_.inputs[test_.op->data]->quantization = output;
    }
  }

  const Unknowns& unknowns_;
  const exact::Point& wanted_;
  Case test_;
  Random random_{0, "scales"};
};

// False if a value is not one that the unknown can have.
bool take_parameters(const Unknowns& unknowns, const Prepared& prepared, exact::Point& point) {
  for (const auto& [name, values] : prepared) {
    const std::span<const Term> terms = unknowns.parameter(name);
    for (std::size_t i = 0; i < terms.size(); ++i) {
      if (!terms[i].range().contains({values[i], values[i]})) return false;
      if (!terms[i].is_constant()) point[terms[i].id()] = values[i];
    }
  }
  return true;
}

Witness in_parameters_alone(const exact::Graph& graph, const Unknowns& unknowns,
                            const Specification& specification, exact::Point point, Case test) {
  Witness witness{make_golden(*unknowns.test, unknowns.profile),
                  unknowns.test->op->prepare(*unknowns.test, unknowns.profile)};
  witness.golden.test = std::move(test);
  for (auto& [name, values] : *witness.prepared) {
    const std::span<const Term> terms = unknowns.parameter(name);
    for (std::size_t i = 0; i < terms.size(); ++i)
      values[i] = static_cast<std::int64_t>(value_at(point, terms[i]));
  }
  auto& outputs = std::get<ExpectedOutputs>(witness.golden.expected);
  for (std::size_t output = 0; output < outputs.size(); ++output) {
    const std::vector<Term>& elements = specification.outputs[output];
    evaluate(graph, graph.cone(elements), point);
    Tensor y = outputs[output].tensor();
    for (std::size_t lane = 0; lane < y.size(); ++lane)
      y.set_bits(lane, value_at(point, elements[lane]));
    outputs[output] = ExpectedTensor(std::move(y));
  }
  return witness;
}

}  // namespace

Witness witness_of(const exact::Graph& graph, const Unknowns& unknowns, const LayerProver& prover,
                   const Term& goal, const exact::Point& counterexample) {
  const std::vector<exact::Id> own = graph.cone(goal);
  const std::vector<exact::Id> of_facts = graph.cone(prover.facts());
  ScaleGuesser guesser(unknowns, counterexample);
  exact::Point point = counterexample;
  std::size_t nodes = 0;
  for (int number = 0; number < kMostDrawsOfScales && nodes < kMostNodesOfAllDraws; ++number) {
    const Case& test = guesser.guess(number);
    if (!has_answer_under(test, unknowns.profile)) continue;
    const std::optional<Prepared> prepared = test.op->prepare(test, unknowns.profile);
    if (!prepared || !take_parameters(unknowns, *prepared, point)) continue;
    evaluate(graph, own, point);
    nodes += own.size();
    if (value_at(point, goal) != 0) continue;
    evaluate(graph, of_facts, point);
    nodes += of_facts.size();
    if (std::ranges::all_of(prover.facts(),
                            [&](const Term& one) { return value_at(point, one) != 0; }))
      return {make_golden(test, unknowns.profile)};
  }
  return in_parameters_alone(graph, unknowns, prover.specification(), counterexample,
                             guesser.guess(0));
}

}  // namespace assay::layer
