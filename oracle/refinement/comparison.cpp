#include "oracle/refinement/comparison.h"

#include <algorithm>
#include <set>

namespace assay::ir {
namespace {

const std::vector<Value>& arguments_of(const Operation& function) {
  return function.regions[0][0].arguments;
}

bool have_the_same_types(const std::vector<Value>& ours, const std::vector<Value>& theirs) {
  return std::ranges::equal(ours, theirs, {}, &Value::type, &Value::type);
}

// As arith-emulate-wide-int passes an integer: a last axis has its low half and its high half.
bool is_in_halves(const Type& whole, const Type& halves) {
  if (!whole.element.is_integer() || whole.element.width % 2 != 0 ||
      (!whole.is_scalar() && !whole.is_vector()))
    return false;
  Shape shape = whole.shape;
  shape.push_back(2);
  return halves == Type::vector_of(Scalar::integer(whole.element.width / 2), shape);
}

bool can_pass_as(const std::vector<Value>& ours, const std::vector<Value>& theirs) {
  return std::ranges::equal(ours, theirs, [](const Value& a, const Value& b) {
    return a.type == b.type || is_in_halves(a.type, b.type);
  });
}

Elements in_halves(const Elements& wholes) {
  Elements halves;
  for (const Element& whole : wholes) {
    const int width = whole.bits.width() / 2;
    for (const int low : {0, width})
      halves.push_back({extract(whole.bits, low, width), whole.is_poison});
  }
  return halves;
}

Element joined(const Element& low, const Element& high) {
  return {concatenate(high.bits, low.bits), low.is_poison || high.is_poison};
}

bool is_the_same(const Event& ours, const Event& theirs) {
  const Operation& a = *ours.op;
  const Operation& b = *theirs.op;
  if (ours.kind != theirs.kind || a.name != b.name) return false;
  if (ours.kind != Event::Kind::operation)
    return ours.always_happens ||
           have_the_same_types(ours.block->arguments, theirs.block->arguments);
  if (returns(ours)) return returns(theirs) && can_pass_as(a.operands, b.operands);
  return a.properties == b.properties && a.attributes == b.attributes &&
         a.successors == b.successors && have_the_same_types(a.operands, b.operands) &&
         have_the_same_types(a.results, b.results) &&
         std::ranges::equal(a.regions, b.regions, {}, &Region::size, &Region::size);
}

// Its text holds only the name of the data.
void refuse_a_resource(const Operation& op) {
  for (const Properties* list : {&op.properties, &op.attributes}) {
    for (const Property& one : *list) {
      if (one.value.find("dense_resource<") != std::string::npos)
        throw Unmodelled{text(op.name, " has a dense_resource, whose data is not modelled")};
    }
  }
}

std::string why_they_part(std::span<const Event> ours, std::span<const Event> theirs) {
  if (returns(ours[0]) && returns(theirs[0])) return "the types of its results have changed";
  const auto count = [](std::span<const Event> events, const std::string& name) {
    return std::ranges::count_if(events, [&](const Event& one) {
      return one.kind == Event::Kind::operation && one.op->name == name;
    });
  };
  const std::string& name = ours[0].op->name;
  const bool is_ours = count(ours, name) > count(theirs, name) || name == theirs[0].op->name;
  const Event& odd = is_ours ? ours[0] : theirs[0];
  return text(odd.op->name, " is not modelled",
              odd.why_opaque.empty() ? "" : text(" here (", odd.why_opaque, ")"),
              ", and the two sides do not have it alike");
}

Term has_the_value(const Element& result, const Element& original, const Type& type) {
  const Term is_same =
      equal(original.bits, result.bits) && !result.is_any_nan && !result.has_any_sign;
  if (original.is_any_nan.is_zero() && original.has_any_sign.is_zero()) return is_same;
  const terms::Real given = unpack(result.bits, *type.element.format);
  return select(original.is_any_nan, given.is_nan,
                select(original.has_any_sign, given.is_zero(), is_same));
}

std::set<terms::TermId> terms_in(const Execution& run) {
  std::set<terms::TermId> ids;
  for (const Definition& value : run.values) {
    for (const Element& one : value.elements) ids.insert(one.bits.id());
  }
  return ids;
}

// Behind a variable. The others cost little, and say something of the value.
bool is_worth_hiding(Term x) {
  return x.kind() > terms::Kind::variable && x.kind() != terms::Kind::zero_extend &&
         x.kind() != terms::Kind::sign_extend;
}

}  // namespace

bool returns(const Event& event) {
  return event.kind == Event::Kind::operation && event.always_happens &&
         event.op == &event.block->operations.back() && event.op->name.ends_with(".return");
}

Comparison::Comparison(const Operation& original, const Operation& result, int index_bits,
                       bool contracts)
    : original_(original), result_(result) {
  if (!can_pass_as(arguments_of(original), arguments_of(result)))
    throw Unmodelled{"the types of its arguments have changed"};
  walk(original, refuse_a_resource);
  world_.index_bits = index_bits;
  world_.contracts = contracts;
  world_.is_uniform = are_uniform(original, result);
  run();
}

Comparison::Comparison(const Comparison& other, terms::Valuation& point)
    : original_(other.original_), result_(other.result_) {
  world_.index_bits = other.world_.index_bits;
  world_.is_uniform = other.world_.is_uniform;
  inputs_.fix_as(other.inputs_, point);
  run();
}

std::unique_ptr<Comparison> Comparison::replayed(terms::Valuation& point) const {
  return std::unique_ptr<Comparison>(new Comparison(*this, point));
}

void Comparison::merge(
    const std::function<bool(const terms::Claim&, std::span<const Term> shared)>& proves) {
  constexpr int kMostTries = 4096;
  std::vector<Term> shared = shared_terms();
  const Execution earlier = std::move(before_);
  std::set<terms::TermId> known = terms_in(after_);
  int tries = 0;
  run([&](const Value& value, Elements& elements) {
    for (const Definition& theirs : earlier.values) {
      for (std::size_t lane = 0; theirs.value->type == value.type && lane < elements.size();
           ++lane) {
        const Element& wanted = theirs.elements[lane];
        Element& own = elements[lane];
        if (own.bits.is_constant() || known.contains(wanted.bits.id()) || ++tries > kMostTries)
          continue;
        const Term excuse = earlier.events[0].is_undefined || wanted.is_poison;
        if (!proves({excuse || own.is_poison, has_the_value(own, wanted, value.type)}, shared) ||
            !proves({excuse, !own.is_poison}, shared))
          continue;
        own = wanted;
        known.insert(wanted.bits.id());
        if (is_worth_hiding(wanted.bits)) shared.push_back(wanted.bits);
      }
    }
  });
}

void Comparison::run(const Amend& amend) {
  obligations_.clear();
  const std::vector<Elements> arguments = free_arguments(inputs_, original_);
  std::vector<Elements> passed = arguments;
  for (std::size_t i = 0; i < passed.size(); ++i) {
    if (arguments_of(original_)[i].type != arguments_of(result_)[i].type)
      passed[i] = in_halves(arguments[i]);
  }
  after_ = execute(world_, inputs_, result_, Side::result, std::move(passed), amend);
  before_ = execute(world_, inputs_, original_, Side::original, arguments);
  const std::vector<Event>& ours = before_.events;
  const std::vector<Event>& theirs = after_.events;
  const auto [own, other] = std::ranges::mismatch(ours, theirs, is_the_same);
  if (own != ours.end() && other != theirs.end())
    throw Unmodelled{why_they_part({own, ours.end()}, {other, theirs.end()})};
  if (ours.size() != theirs.size()) throw Unmodelled{"the two sides do not have the same blocks"};

  std::set<std::pair<terms::TermId, terms::TermId>> asked;
  for (std::size_t event = 0; event < ours.size(); ++event) {
    const Term excuse = ours[event].is_undefined.in(world_.graph, 1);
    const Term is_undefined = theirs[event].is_undefined.in(world_.graph, 1);
    if (!is_undefined.is_zero() && !is_undefined.is(excuse) &&
        asked.emplace(excuse.id(), is_undefined.id()).second)
      obligations_.push_back({Symptom::undefined_behaviour, event, {excuse, !is_undefined}});
    for (std::size_t operand = 0; operand < ours[event].operands.size(); ++operand)
      oblige(event, operand);
  }
}

void Comparison::oblige(std::size_t event, std::size_t operand) {
  const Event& ours = before_.events[event];
  const Elements& wanted = *ours.operands[operand];
  const Elements& given = *after_.events[event].operands[operand];
  for (std::size_t lane = 0; lane < wanted.size(); ++lane) {
    const Element& original = wanted[lane];
    const Element result =
        given.size() == wanted.size() ? given[lane] : joined(given[2 * lane], given[2 * lane + 1]);
    const Term excuse = ours.is_undefined || original.is_poison;
    const auto add = [&](Symptom symptom, const terms::Claim& claim) {
      if (!claim.whole().is_all_ones())
        obligations_.push_back({symptom, event, claim, operand, lane, original, result});
    };
    if (!result.bits.is(original.bits) || !result.is_any_nan.is(original.is_any_nan) ||
        !result.has_any_sign.is(original.has_any_sign))
      add(Symptom::wrong_value, {excuse || result.is_poison,
                                 has_the_value(result, original, ours.op->operands[operand].type)});
    if (!result.is_poison.is(original.is_poison)) add(Symptom::poison, {excuse, !result.is_poison});
  }
}

std::vector<Term> Comparison::shared_terms() const {
  std::set<terms::TermId> ours = terms_in(before_);
  std::vector<Term> shared;
  for (const Definition& value : after_.values) {
    for (const Element& one : value.elements) {
      if (is_worth_hiding(one.bits) && ours.erase(one.bits.id()) > 0) shared.push_back(one.bits);
    }
  }
  return shared;
}

}  // namespace assay::ir
