#include "reference/ir/step.h"

#include <algorithm>
#include <utility>

namespace assay::ir {
namespace {

enum ChoiceTag : std::uint8_t { kSignOfZero, kBitsOfNan, kApproximation };

// `fast` stands for all of these.
constexpr std::array<std::string_view, 8> kFastMathFlags{"nnan",     "ninf", "nsz", "reassoc",
                                                         "contract", "arcp", "afn", "fast"};

bool is_a_flag(std::string_view word) {
  return word == "nsw" || word == "nuw" || std::ranges::count(kFastMathFlags, word) > 0;
}

}  // namespace

Element either(Term truth, const Element& if_true, const Element& if_false) {
  if (truth.is_constant()) return truth.is_zero() ? if_false : if_true;
  const auto of = [&](Term Element::* part) {
    return select(truth, if_true.*part, if_false.*part);
  };
  return {of(&Element::bits), of(&Element::is_poison), of(&Element::is_any_nan),
          of(&Element::has_any_sign), of(&Element::is_loose)};
}

std::string_view statement_of(OpenPoint point) {
  switch (point) {
    case OpenPoint::remainder_overflow:
      return "the remainder of the least integer by -1 is undefined behaviour";
    case OpenPoint::poison_divisor:
      return "a poison divisor or position is undefined behaviour, and so is poison divided by -1";
    case OpenPoint::broken_bound:
      return "breaking `disjoint`, or the outer bound of delinearize_index, gives poison";
    case OpenPoint::conversion_range:
      return "converting a float that is out of range to an integer gives poison";
    case OpenPoint::missing_code: return "a value for which a float type has no code is poison";
    case OpenPoint::nan_bits: return "an op that only moves a NaN keeps its bits";
    case OpenPoint::map_overflow: break;
  }
  return "an affine op computes in unbounded integers, and does not wrap";
}

Step::Step(World& world, Effects& effects, const Operation& operation,
           std::vector<const Elements*> operands)
    : op(operation), world_(world), effects_(effects), operands_(std::move(operands)) {
  for (const auto& [name, value] : op.properties) {
    if (name == "isExact" || (name == "disjoint" && value != "false")) flags_.push_back(name);
    if (name != "overflowFlags" && name != "fastmath") continue;
    for (std::string& flag : read_words(value)) {
      require(is_a_flag(flag), "flags that MLIR 22 has");
      flags_.push_back(std::move(flag));
    }
  }
  if (has("fast")) flags_.assign(kFastMathFlags.begin(), kFastMathFlags.end());
}

Term Step::constant(Scalar type, const terms::Number& value) const {
  return world_.graph.constant(width_of(type), value);
}

void Step::require(bool holds, std::string_view what) const {
  if (!holds) throw Unmodelled{text(op.name, " needs ", what)};
}

Integers Step::integers(std::string_view property) const {
  const std::string* value = op.property(property);
  std::optional<Integers> found = value ? read_integers(*value) : std::nullopt;
  if (!found) throw Unmodelled{text(op.name, " needs integers in `", property, "`")};
  return std::move(*found);
}

std::int64_t Step::choice_among(std::string_view property, std::size_t count) const {
  const Integers found = integers(property);
  require(found.size() == 1 && found[0] >= 0 && std::cmp_less(found[0], count),
          text("a `", property, "` below ", count));
  return found[0];
}

bool Step::has(std::string_view flag) const { return std::ranges::count(flags_, flag) > 0; }

void Step::undefined_if(Term holds, std::string_view what, const Element& cause) {
  effects_.may_be_undefined = effects_.may_be_undefined || holds || cause.is_loose;
  if (holds.is_zero()) return;
  effects_.is_undefined = effects_.is_undefined || holds;
  effects_.hazards.push_back({holds, what, &op});
}

Term Step::open(OpenPoint point, Term holds) {
  if (!holds.is_zero()) effects_.open_points[point] = effects_.open_points[point] || holds;
  return holds;
}

Term Step::overflows_index(Term exact) {
  const Term overflows = !fits_signed(exact, world_.index_bits);
  if (effects_.side == Side::original) return overflows;
  open(OpenPoint::map_overflow, overflows);
  return 0;
}

// The result of a pass runs first, and may choose anything. The original then follows it where its
// own flags allow, and else takes the usual value.
const World::Choice* Step::choice_at(Term usual, int tag, unsigned licence) {
  const std::pair key(usual.id(), tag);
  auto found = world_.choices.find(key);
  if (effects_.side == Side::original) {
    const bool follows = found != world_.choices.end() && (found->second.licence & ~licence) == 0;
    return follows ? &found->second : nullptr;
  }
  if (found == world_.choices.end()) {
    const World::Choice fresh{world_.graph.variable(1, nullptr, true),
                              world_.graph.variable(usual.width()), 0};
    found = world_.choices.emplace(key, fresh).first;
  }
  found->second.licence |= licence;
  effects_.is_unvouched = effects_.is_unvouched || found->second.is_taken;
  return &found->second;
}

Element Step::with_its_sign(Element x, Scalar type) {
  if (x.has_any_sign.is_zero()) return x;
  if (const World::Choice* choice = choice_at(x.bits, kSignOfZero, 0))
    x.bits = select(x.has_any_sign && choice->is_taken, negate(x.bits, *type.format).code, x.bits);
  x.is_loose = x.is_loose || std::exchange(x.has_any_sign, 0);
  return x;
}

Element Step::with_its_bits(Element x, Scalar type) {
  if (!x.is_any_nan.is_zero() || !x.has_any_sign.is_zero())
    x.cast_from = std::make_shared<std::pair<Element, Scalar>>(x, type);
  x = with_its_sign(x, type);
  if (x.is_any_nan.is_zero()) return x;
  if (const World::Choice* choice = choice_at(x.bits, kBitsOfNan, 0))
    x.bits = select(x.is_any_nan && choice->is_taken, as_nan(choice->other, *type.format), x.bits);
  x.is_loose = x.is_loose || std::exchange(x.is_any_nan, 0);
  return x;
}

void Step::note_rounding(Term rounded, const Element& from, Scalar type) {
  if (effects_.side == Side::original && !rounded.is_constant())
    world_.unrounded.insert({rounded.id(), {from, type}});
}

std::optional<Element> Step::before_rounding(Term rounded, Scalar type) const {
  const auto found = world_.unrounded.find(rounded.id());
  if (!world_.contracts || found == world_.unrounded.end() || found->second.second != type)
    return std::nullopt;
  return found->second.first;
}

Term Step::approximated(Term value, unsigned licence) {
  const World::Choice* choice = choice_at(value, kApproximation, licence);
  return choice ? select(choice->is_taken, choice->other, value) : value;
}

}  // namespace assay::ir
