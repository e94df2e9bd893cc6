// A case for each rule. Nobody writes them: a valid case gets random edits until that rule is the
// first that it breaks.
#include <limits>
#include <stdexcept>

#include "reference/interpreter/interpreter.h"
#include "vectors/cases/edits.h"
#include "vectors/cases/values.h"
#include "vectors/derived/derived.h"

namespace assay::derived {
using namespace frame;
namespace {

constexpr std::array kOtherTypes{kI8, kUI8, kI16, kI32, kI64, kF32, ElementType::floating(kDouble)};

// No count of tensors is wrong for a variadic input, but one may be missing or of another type.
void edit_variadic_operands(Random& random, Case& test) {
  const Tensor first = *test.data();
  switch (random.below(3)) {
    case 0: test.inputs.insert(test.inputs.end(), {std::nullopt, first}); break;
    case 1: test.inputs.emplace_back(Tensor(random.pick(kOtherTypes), first.shape())); break;
    default: test.outputs.resize(test.output_count() + 1, {first.type(), first.quantization});
  }
}

void edit_operands(Random& random, Case& test) {
  if (test.op->is_variadic) {
    edit_variadic_operands(random, test);
    return;
  }
  switch (random.below(4)) {
    case 0: test.inputs.push_back(test.inputs[0]); break;
    case 1:
      if (test.inputs.size() > op_of(test).data + 1) test.inputs.pop_back();
      break;
    default:
      test.outputs.resize(std::max<std::size_t>(test.outputs.size(), 1), {kI64});
      test.outputs[random.below(test.outputs.size())].type = random.pick(kOtherTypes);
  }
}

void edit_shape(Random& random, Tensor& x) {
  const std::size_t axis = random.below(std::max<std::size_t>(x.rank(), 1));
  if (x.rank() == 0 || random.one_in(6)) {
    Shape shape = x.shape();
    shape.push_back(1);
    x = reshaped(x, shape);
  } else if (random.one_in(4)) {
    x = squeezed(window(x, axis, 0, 1), axis);
  } else {
    x = window(x, axis, 0, random.pick<std::int64_t>({0, 1, x.shape()[axis] + 1}));
  }
}

void edit_element(Random& random, Tensor& x) {
  if (x.size() == 0) return;
  const Bits nan = x.type().is_float() ? x.type().format().canonical_nan().value_or(0) : 0;
  const Bits value = x.type().is_float() ? nan : random.pick({-1, -2, 0, 7, 100});
  x.set_bits(random.below(x.size()), value);
}

void edit_scales(Random& random, Case& test) {
  std::vector<MaybeQuantized*> all;
  for (std::optional<Tensor>& input : test.inputs) {
    if (input && input->quantization) all.push_back(&input->quantization);
  }
  for (OutputDeclaration& output : test.outputs) {
    if (output.quantization) all.push_back(&output.quantization);
  }
  if (all.empty()) return;
  MaybeQuantized& one = *random.pick(all);
  switch (random.below(5)) {
    case 0: one.reset(); break;
    case 1: one->zero_points[0] = random.pick({1, 3, 300}); break;
    case 2:
      one->scales[0] = random.pick({-1.0F, 0.0F, 0x1p110F, std::numeric_limits<float>::max()});
      break;
    case 3: one->scales[0] *= two_to_the(random.between(-24, 24)); break;
    default:
      const float scale = two_to_the(random.between(-32, -30));
      for (MaybeQuantized* each : all) std::ranges::fill((*each)->scales, scale);
  }
}

void edit_attribute(Random& random, Case& test) {
  if (test.attributes.schema().empty()) return;
  const AttributeSpec& spec =
      test.attributes.schema()[random.below(test.attributes.schema().size())];
  const auto number = random.pick<std::int64_t>({0, -1, -2, 3, 7});
  switch (spec.kind) {
    case AttributeKind::boolean:
      test.attributes.set(spec.name, !test.attributes.get<bool>(spec.name));
      break;
    case AttributeKind::integer: test.attributes.set(spec.name, number); break;
    case AttributeKind::real: test.attributes.set(spec.name, static_cast<float>(number)); break;
    case AttributeKind::text:
      test.attributes.set(spec.name, std::string(random.pick(spec.choices)));
      break;
    case AttributeKind::integers:
      test.attributes.set(spec.name, Integers(random.between(1, 2), number));
      break;
    case AttributeKind::words: break;
  }
}

void edit(Random& random, Case& test) {
  std::optional<Tensor>& input = test.inputs[random.below(test.inputs.size())];
  switch (random.below(8)) {
    case 0: edit_operands(random, test); break;
    case 1:
    case 2: edit_scales(random, test); break;
    case 3:
    case 4: edit_attribute(random, test); break;
    case 5:
      if (input) edit_element(random, *input);
      return;
    default:
      if (input) edit_shape(random, *input);
  }
}

// It does not depend on the suite's seed, so it is found under every seed if under one.
std::optional<Case> breaking(const OpDescriptor& op, const Family& ordinary, ElementType type,
                             const Numbered& rule, std::size_t variant) {
  constexpr int kBases = 200;
  constexpr int kTries = 100;
  constexpr std::size_t kSmall = 100;
  Random random(variant, text(op.name, rule.id));
  for (int base = 0; base < kBases; ++base) {
    Draw draw{Random(random.next(), ""), type, static_cast<std::size_t>(base), &op};
    const Case valid = ordinary.make(draw);
    for (int attempt = 0; attempt < kTries && valid.input_lanes() <= kSmall; ++attempt) {
      Case test = valid;
      if (rule.condition.spoil) rule.condition.spoil(test);
      for (int edits = rule.condition.spoil ? 0 : 1 + attempt % 3; edits > 0; --edits)
        edit(random, test);
      // The id of a case names its type.
      if (!rule.condition.spoil && test.type_name() != valid.type_name()) continue;
      if (const auto broken = find_broken_rule(test); broken && broken->rule == &rule) return test;
    }
  }
  return std::nullopt;
}

// The first of `ordinary`, unless the rule is about another type, to which it spoils.
Family::Share share_that_breaks(const OpDescriptor& op, const Family& ordinary,
                                const Numbered& rule) {
  const ElementType usual = ordinary.shares[0].type;
  if (!rule.condition.spoil) return {usual, 0, 0};
  Draw draw{Random(0, ""), usual, 0, &op};
  Case test = ordinary.make(draw);
  rule.condition.spoil(test);
  const Form* form = find_form(test);
  return {test.data()->type(), 0, 0, 0, form ? form->opt_in_label : ""};
}

Family family_for(const OpDescriptor& op, const Family& ordinary, bool constraints) {
  constexpr std::size_t kVariants = 2;
  struct Group {
    Family::Share share;
    std::vector<const Numbered*> rules = {};
  };
  const auto type_of_group = [](const Group& one) {
    return std::pair(one.share.type, one.share.opt_in_label);
  };
  std::vector<Group> groups{{{ordinary.shares[0].type, 0, 0}}};
  for (const Numbered& rule : op.declared->rules) {
    if (rule.is_constraint() != constraints) continue;
    const Group alone{share_that_breaks(op, ordinary, rule)};
    auto own = std::ranges::find(groups, type_of_group(alone), type_of_group);
    if (own == groups.end()) own = groups.insert(own, alone);
    own->rules.push_back(&rule);
  }
  const auto make = [&op, ordinary, groups, type_of_group](Draw& draw) {
    // A form with packed weights has no group, and takes the rules of the first.
    const auto own =
        std::ranges::find(groups, std::pair(draw.type, draw.opt_in_label), type_of_group);
    const bool is_packed = own == groups.end();
    const Numbered& rule = *draw.each((is_packed ? groups[0] : *own).rules);
    const ElementType base = is_packed ? draw.type : groups[0].share.type;
    if (auto test = breaking(op, ordinary, base, rule, draw.rest)) return *test;
    throw std::logic_error(
        text("no edit breaks ", op.name, ".", rule.id, "; give its condition a `spoil`"));
  };
  Family family{constraints ? "bad-rules" : "undefined",
                constraints ? "no check of the operands, shapes or attributes"
                            : "nothing: it marks where no answer is right, and is not run",
                make,
                {}};
  for (auto& [share, rules] : groups) {
    share.smoke = rules.size();
    share.standard = (constraints ? kVariants : 1) * rules.size();
    if (!rules.empty()) family.shares.push_back(share);
  }
  return family;
}

}  // namespace

Families rule_families(const OpDescriptor& op, const Family& ordinary) {
  Families both{family_for(op, ordinary, true), family_for(op, ordinary, false)};
  std::erase_if(both, [](const Family& family) { return family.shares.empty(); });
  return both;
}

}  // namespace assay::derived
