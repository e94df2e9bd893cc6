#include "reference/ir/described.h"

#include <algorithm>
#include <deque>

#include "reference/core/error.h"
#include "reference/ir/custom_form.h"
#include "reference/ir/execution.h"
#include "reference/ir/parse.h"
#include "reference/ir/print.h"

namespace assay::ir {
namespace {

constexpr std::size_t kMostCaseElements = 4096;

ElementType element_type_of(Scalar type) { return ElementType::named(type.name()).value(); }

Type type_with(ElementType element, const Shape& shape) {
  const std::optional<Scalar> scalar = Scalar::named(element.name());
  if (!scalar) throw Unmodelled{element.name() + " is not signless"};
  return Type::of(*scalar, shape);
}

// An output that is not declared has the type of the first input, and a shape that is not declared
// is that input's.
Operation operation_of(const Case& test) {
  const auto& source = test.attributes.get<std::string>("properties");
  auto properties = parse_properties(source);
  if (const auto* error = std::get_if<SyntaxError>(&properties))
    throw Unmodelled{"properties:" + error->describe(source)};
  Operation op{.name = std::string(test.op->name),
               .properties = std::get<0>(std::move(properties))};
  for (const std::optional<Tensor>& input : test.inputs) {
    if (!input || input->quantization) throw Unmodelled{"an input is absent or has a scale"};
    op.operands.push_back(
        {text("%x", op.operands.size()), type_with(input->type(), input->shape())});
  }
  const Shape usual = op.operands.empty() ? Shape{} : op.operands[0].type.shape;
  for (const OutputDeclaration& output : test.outputs) {
    if (output.quantization) throw Unmodelled{"an output has a scale"};
    op.results.push_back(
        {text("%y", op.results.size()), type_with(output.type, output.shape.value_or(usual))});
  }
  if (op.results.empty() && !op.operands.empty()) op.results = {{"%y0", op.operands[0].type}};
  std::size_t elements = test.input_lanes();
  for (const Value& result : op.results)
    elements += std::min(result.type.count(), kMostCaseElements + 1);
  if (elements > kMostCaseElements)
    throw Error(text("a case of ", op.name, " has at most ", kMostCaseElements, " elements"));
  return op;
}

// On constants, so every term of it is a constant.
struct Run {
  Run(const Case& test, int index_bits) : op(operation_of(test)) {
    world.index_bits = index_bits;
    std::deque<Elements> operands;
    std::vector<const Elements*> uses;
    for (const Value& operand : op.operands) {
      const Tensor& input = *test.inputs[uses.size()];
      uses.push_back(&operands.emplace_back());
      for (std::size_t i = 0; i < input.size(); ++i) {
        const Term bits = world.graph.constant(world.width_of(operand.type.element),
                                               terms::number_of(input.bits(i)));
        const FloatFormat* format = operand.type.element.format;
        if (format && !canonical(bits, *format).is(bits))
          throw Unmodelled{"an f80 is not canonical"};
        operands.back().push_back({bits});
      }
    }
    Step step(world, effects, op, uses);
    results = apply(*test.op->defined, step);
  }

  World world;
  Effects effects{Side::original};
  Operation op;
  Results results;
};

ExpectedTensor expected_of(const Elements& elements, const Type& type) {
  Tensor tensor(element_type_of(type.element), type.shape);
  for (std::size_t i = 0; i < elements.size(); ++i)
    tensor.set_bits(i, terms::low_bits_of(elements[i].bits.value()));
  ExpectedTensor expected(tensor);
  for (std::size_t i = 0; i < elements.size(); ++i) {
    const Element& one = elements[i];
    if (!one.is_poison.is_zero() || !one.is_loose.is_zero()) {
      expected.allow({i, Freedom::Kind::anything});
    } else if (!one.is_any_nan.is_zero()) {
      expected.allow({i, Freedom::Kind::any_nan});
    } else if (!one.has_any_sign.is_zero()) {
      const Bits other = terms::low_bits_of(negate(one.bits, *type.element.format).code.value());
      expected.allow({i, Freedom::Kind::one_of, {tensor.bits(i), other}});
    }
  }
  return expected;
}

Expectation evaluate_case(const Case& test, const Profile& /*profile*/, Trace* trace) {
  try {
    const Run run(test, 64);
    if (!run.effects.hazards.empty())
      return unspecified(test.op->rules.at(1), run.effects.hazards[0].what);
    ExpectedOutputs outputs;
    for (const Elements& elements : run.results)
      outputs.push_back(expected_of(elements, run.op.results[outputs.size()].type));
    if (trace)
      trace->note("y", outputs.at(trace->output).describe_lane(trace->lane), custom_line(run.op));
    return outputs;
  } catch (const Unmodelled& invalid) {
    return reject(test.op->rules[0], invalid.why);
  } catch (const terms::Graph::TooLarge&) {
    throw Error(text("the case of ", test.op->name, " is too large to compute"));
  }
}

bool has_index(const Operation& op) {
  const auto is_index = [](const Value& value) { return value.type.element.is_index(); };
  return std::ranges::any_of(op.operands, is_index) || std::ranges::any_of(op.results, is_index);
}

// Disputed if an index of 32 bits would not give the same low bits.
Level level_of_case(const Case& valid) {
  if (!has_index(operation_of(valid))) return Level::core;
  const Run wide(valid, 64);
  const Run narrow(valid, 32);
  const auto agree = [](const Element& ours, const Element& theirs) {
    const terms::Number low = ours.bits.value() & terms::all_ones(theirs.bits.width());
    return !ours.is_poison.is_zero() || (theirs.is_poison.is_zero() && low == theirs.bits.value());
  };
  const auto all_agree = [&](const Elements& ours, const Elements& theirs) {
    return std::ranges::equal(ours, theirs, agree);
  };
  return narrow.effects.hazards.empty() &&
                 std::ranges::equal(wide.results, narrow.results, all_agree)
             ? Level::core
             : Level::disputed;
}

std::string describe_operands(const Case& valid, Place place) {
  constexpr std::size_t kMostShown = 8;
  Words parts;
  for (std::size_t i = 0; i < std::min(valid.inputs.size(), kMostShown); ++i) {
    const Tensor& input = *valid.inputs[i];
    const bool has_one = valid.op->defined->form != Form::own || input.rank() == 0;
    parts.push_back(text(
        "x", i, " = ",
        has_one ? input.describe_lane(input.rank() == 0 ? 0 : place.lane) : input.describe_type()));
  }
  const auto& properties = valid.attributes.get<std::string>("properties");
  if (!properties.empty()) parts.push_back(properties);
  return listed(parts, std::identity());
}

std::string type_of_case(const Case& any) {
  if (any.data()) return any.data()->type().name();
  return any.outputs.empty() ? "none" : any.outputs[0].type.name();
}

OpDescriptor descriptor_of(const OpDefinition& definition, std::deque<std::string>& ids) {
  OpDescriptor op{
      .name = definition.name,
      .summary = definition.summary,
      .input_roles = {"x"},
      .attributes = {{"properties", AttributeKind::text, std::string()}},
      .rules = {{ids.emplace_back(text(definition.name, ".C1")),
                 "The operands, results and properties are ones that the op takes"}},
      .data = definition.name == "arith.select" ? 1U : 0U,
      .is_variadic = true,
      .type_of = type_of_case,
      .output_count = [](const Case& any) { return std::max<std::size_t>(any.outputs.size(), 1); },
      .evaluate = evaluate_case,
      .has_answer =
          [](const Case& any) {
            return std::holds_alternative<ExpectedOutputs>(evaluate_case(any, {}, nullptr));
          },
      .level = level_of_case,
      .describe_lane = describe_operands,
      .defined = &definition};
  if (definition.can_be_undefined)
    op.rules.push_back(
        {ids.emplace_back(text(definition.name, ".U1")), "The op has no undefined behaviour"});
  return op;
}

}  // namespace

std::span<const OpDescriptor> all_described() {
  static std::deque<std::string> rule_ids;
  static const std::vector<OpDescriptor> all = [] {
    std::vector<OpDescriptor> ops;
    for (const OpDefinition& one : all_definitions()) ops.push_back(descriptor_of(one, rule_ids));
    return ops;
  }();
  return all;
}

Case case_of(const Operation& op) {
  Case test(*std::ranges::find(all_described(), op.name, &OpDescriptor::name));
  test.attributes.set("properties", properties_text(op.properties));
  for (const Value& one : op.operands)
    test.inputs.emplace_back(Tensor(element_type_of(one.type.element), one.type.shape));
  for (const Value& one : op.results)
    test.outputs.push_back({element_type_of(one.type.element), std::nullopt, one.type.shape});
  return test;
}

}  // namespace assay::ir
