#include "oracle/layer/unknowns.h"

#include <algorithm>

#include "reference/lane/integers.h"
#include "reference/lane/intervals.h"
#include "reference/profiles/profiles.h"

namespace assay::layer {
namespace {

constexpr Value kHalf = exact::power_of_two(30);

// PADV2's last input reaches a bare kernel both as a tensor and as a parameter.
bool is_the_pad_value(const frame::Computation& by, std::size_t input) {
  return by.program().find_parameter("pad_value") && input + 1 == by.layout->test.inputs.size();
}

bool has_one_ratio(const Case& test) {
  const Tensor* weights = test.input(1);
  return !weights || !weights->quantization || weights->quantization->scales.size() == 1;
}

Interval range_within(const frame::Computation& by, const frame::Known& known,
                      const ParameterLimits& limits) {
  const Interval range = known.range;
  if (known.name == "filter_offset" && !has_a_weight_offset(by)) return {0, 0};
  if (!limits.takes_activations && known.name == "activation_min") return {range.low, range.low};
  if (!limits.takes_activations && known.name == "activation_max") return {range.high, range.high};
  return range;
}

// A ratio just below a power of two is rounded up to it, and one below 2^-32 becomes 0.
Term has_an_exponent_in(const Interval& exponents, const Term& multiplier, const Term& shift) {
  const Term is_rounded_up = equal(shift, exponents.high + 2) & equal(multiplier, kHalf);
  return select(equal(multiplier, 0), exponents.low < -32 ? 1 : 0,
                lies_in(shift, {exponents.low + 1, exponents.high + 1}) | is_rounded_up);
}

}  // namespace

bool is_free_input(const frame::Computation& by, std::size_t input) {
  const Case& test = by.layout->test;
  if (test.op->is_variadic) input = std::min(input, test.op->input_roles.size() - 1);
  return is_the_pad_value(by, input) ||
         std::ranges::any_of(by.program().nodes, [&](const frame::Node& node) {
           return node.source == input && (node.operation == frame::Operation::element ||
                                           node.operation == frame::Operation::term);
         });
}

bool has_a_weight_offset(const frame::Computation& by) {
  const frame::Known* offset = by.program().find_parameter("filter_offset");
  return offset && (offset->values[0] != 0 || by.layout->test.input(1)->type() == kUI8);
}

std::string shift_of_multiplier(std::string_view name) {
  constexpr std::string_view kWord = "multiplier";
  const std::size_t at = name.find(kWord);
  return at == std::string_view::npos ? "" : std::string(name).replace(at, kWord.size(), "shift");
}

Unknowns::Unknowns(exact::Graph& graph, const Case& of, const Profile& under,
                   const ParameterLimits& limits)
    : test(&of), profile(under), graph_(&graph) {
  const frame::Computation by(of, 0, frame::methods_for(of, under).usual);
  add_parameters(by, limits);
  add_inputs(by);
  add_relations(limits);
}

Term Unknowns::variable(const Interval& range, Value own) {
  const Term term = graph_->variable(range);
  if (!term.is_constant()) own_values_.emplace_back(term.id(), own);
  return term;
}

void Unknowns::add_parameters(const frame::Computation& by, const ParameterLimits& limits) {
  for (const frame::Known& known : by.program().parameters) {
    std::vector<Term>& terms = parameters[known.name];
    for (const std::int64_t own : known.values) {
      terms.push_back(terms.empty() || !has_one_ratio(*test)
                          ? variable(range_within(by, known, limits), own)
                          : terms[0]);
    }
  }
}

void Unknowns::add_inputs(const frame::Computation& by) {
  for (std::size_t i = 0; i < test->inputs.size(); ++i) {
    std::vector<Term>& elements = inputs.emplace_back();
    const Tensor* x = test->input(i);
    const bool is_free = is_free_input(by, i);
    for (std::size_t lane = 0; x && lane < x->size(); ++lane) {
      const Value own = frame::wrapped(x->bits(lane), x->type());
      elements.push_back(is_free ? variable(frame::range_of(x->type()), own) : own);
    }
    if (is_the_pad_value(by, i)) parameters["pad_value"] = elements;
  }
}

void Unknowns::add_relations(const ParameterLimits& limits) {
  for (const auto& [name, multipliers] : parameters) {
    const std::span<const Term> shifts = parameter(shift_of_multiplier(name));
    for (std::size_t i = 0; i < shifts.size(); ++i) {
      const Term is_zero = equal(multipliers[i], 0) & equal(shifts[i], 0);
      relations.push_back(less(kHalf - 1, multipliers[i]) | is_zero);
      // The limits of ADD and SUB are on other ratios than their multipliers stand for.
      if (!parameters.contains("left_shift") && !limits.ratio_exponents.contains({-127, 128}))
        relations.push_back(has_an_exponent_in(limits.ratio_exponents, multipliers[i], shifts[i]));
      if (name.starts_with("input"))
        relations.push_back(less(shifts[i], 0) | less(multipliers[i], kHalf + 1));
    }
  }
  if (parameters.contains("activation_min")) {
    const Term low = parameter("activation_min")[0];
    const Term high = parameter("activation_max")[0];
    const Term zero = zero_point_of_output().value_or(low);
    relations.push_back(!(less(zero, low) | less(high, zero)));
  }
}

std::span<const Term> Unknowns::parameter(std::string_view name) const {
  const auto found = parameters.find(name);
  return found == parameters.end() ? std::span<const Term>() : found->second;
}

std::optional<Term> Unknowns::zero_point_of_input(std::size_t input) const {
  constexpr std::array<std::array<std::string_view, 2>, 2> kNames{
      {{"input_offset", "input1_offset"}, {"filter_offset", "input2_offset"}}};
  for (const std::string_view name : input < 2 ? kNames[input] : decltype(kNames)::value_type()) {
    if (parameters.contains(name)) return -parameter(name)[0];
  }
  // The arithmetic ignores that of the weights, and it counts as a part of the shape.
  if (input == 1 && parameters.contains("multipliers"))
    return test->input(1)->quantization->zero_points[0];
  return std::nullopt;
}

std::optional<Term> Unknowns::zero_point_of_output() const {
  if (!parameters.contains("output_offset")) return std::nullopt;
  return parameter("output_offset")[0];
}

void Unknowns::assume(const Term& truth) {
  if (truth.kind() == exact::Kind::bit_and && truth.operand(0).is_truth() &&
      truth.operand(1).is_truth()) {
    assume(truth.operand(0));
    assume(truth.operand(1));
  }
  assumptions.push_back(truth);
  if (truth.kind() != exact::Kind::equal || !truth.operand(1).is_constant()) return;
  for (auto& [name, terms] : parameters) {
    for (Term& term : terms) term = term.is(truth.operand(0)) ? truth.operand(1) : term;
  }
}

// ADD and SUB move the coarser input by exactly a half, or by no shift at all.
std::vector<Unknowns> Unknowns::alternatives() const {
  if (!parameters.contains("input1_shift")) return {*this};
  const auto is_coarser = [&](std::string_view input) {
    const std::span<const Term> multiplier = parameter(text(input, "_multiplier"));
    const Term is_unshifted = equal(parameter(text(input, "_shift"))[0], 0);
    return multiplier.empty() ? is_unshifted : is_unshifted & equal(multiplier[0], kHalf);
  };
  std::vector<Unknowns> both(2, *this);
  both[0].assume(is_coarser("input1"));
  both[1].assume(is_coarser("input2"));
  both[1].assume(!is_coarser("input1"));
  return both;
}

exact::Point Unknowns::own_point() const {
  exact::Point point(graph_->size());
  for (const auto& [id, value] : own_values_) point[id] = value;
  return point;
}

}  // namespace assay::layer
