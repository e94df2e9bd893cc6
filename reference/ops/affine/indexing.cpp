// The affine ops that compute indices. They compute in unbounded integers, and pass those on to one
// another, since MLIR composes and splits their maps freely.
#include <algorithm>

#include "reference/affine/parse.h"
#include "reference/ir/definition.h"

namespace assay::ir {
namespace {

// Past this, a chain of ops would make ever wider terms.
constexpr int kMostExactBits = 512;

class Exactly {
 public:
  explicit Exactly(Step& s) : s_(s) {
    const auto is_index = [](const Value& one) { return one.type.text == "index"; };
    s.require(
        std::ranges::all_of(s.op.operands, is_index) && std::ranges::all_of(s.op.results, is_index),
        "operands and results of type index");
  }

  Element operand(std::size_t position) const {
    Element x = s_[position][0];
    if (!x.exact.is_bare()) x.bits = x.exact;
    return x;
  }

  Element number(std::int64_t value) const { return {s_.index(value)}; }

  Element sum(const Element& a, const Element& b) const {
    return checked(joined(exact_sum(a.bits, b.bits), a, b));
  }
  Element product(const Element& a, const Element& b) const {
    return checked(joined(exact_product(a.bits, b.bits), a, b));
  }
  Element floor_quotient(const Element& a, const Element& b) const {
    return joined(exact_floor_quotient(a.bits, positive(b)), a, b);
  }
  Element ceiling_quotient(const Element& a, const Element& b) const {
    const Term below = exact_floor_quotient(exact_sum(a.bits, s_.index(-1)), positive(b));
    // MLIR takes it as -(-a floordiv b), so the negation counts as a step.
    return joined(exact_sum(below, s_.index(1)), product(a, number(-1)), b);
  }
  Element remainder(const Element& a, const Element& b) const {
    return joined(exact_floor_remainder(a.bits, positive(b)), a, b);
  }

  static Element extreme(const Element& a, const Element& b, bool wants_greater) {
    const Term takes_b = wants_greater ? exact_less(a.bits, b.bits) : exact_less(b.bits, a.bits);
    return joined(exact_select(takes_b, b.bits, a.bits), a, b);
  }

  Term positive(const Element& divisor) const {
    s_.undefined_if(s_.open(OpenPoint::poison_divisor, divisor.is_poison), "a divisor is poison",
                    divisor);
    s_.undefined_if(!exact_less(s_.index(0), divisor.bits), "a divisor is not positive", divisor);
    return divisor.bits;
  }

  // Poison where x is not below the bound, or else is negative.
  Term breaks(const Element& x, const Element& bound, bool may_be_negative) const {
    const Term is_outside =
        !exact_less(x.bits, bound.bits) || (may_be_negative ? 0 : is_negative(x.bits));
    s_.open(OpenPoint::broken_bound, (is_outside || bound.is_poison) && !x.is_poison);
    return is_outside || bound.is_poison;
  }

  Elements result(Element x) const {
    x.exact = signed_bits(x.bits) <= kMostExactBits ? x.bits : 0;
    x.bits = resize_signed(x.bits, s_.width_of(Scalar::index()));
    return {x};
  }

 private:
  static Element joined(Term bits, const Element& a, const Element& b) {
    return {.bits = bits,
            .is_poison = a.is_poison || b.is_poison,
            .is_loose = a.is_loose || b.is_loose};
  }

  Element checked(Element x) const {
    x.is_poison = x.is_poison || s_.overflows_index(x.bits);
    return x;
  }

  Step& s_;
};

Element value_of(const Exactly& in, const affine::Map& map, const affine::Expr& expr) {
  using enum affine::Kind;
  if (expr.is(constant)) return in.number(expr.value());
  if (expr.is_leaf()) return in.operand(map.column_of(expr));
  const Element a = value_of(in, map, expr.lhs());
  const Element b = value_of(in, map, expr.rhs());
  switch (expr.kind()) {
    case add: return in.sum(a, b);
    case mul: return in.product(a, b);
    case floordiv: return in.floor_quotient(a, b);
    case ceildiv: return in.ceiling_quotient(a, b);
    default: return in.remainder(a, b);
  }
}

Results of_a_map(Step& s) {
  const Exactly in(s);
  const std::string* source = s.op.property("map");
  s.require(source && source->starts_with("affine_map<"), "a `map`");
  const auto parsed = affine::parse(*source);
  if (const auto* error = std::get_if<affine::ParseError>(&parsed))
    throw Unmodelled{text("the map of ", s.op.name, ": ", error->message)};
  const affine::Map& map = std::get<affine::Parsed>(parsed).map;
  s.require(map.variables() == s.size(), "an operand for each dim and symbol");
  s.require(s.op.name == "affine.apply" ? map.results.size() == 1 : !map.results.empty(),
            "another number of results in its map");
  Element value = value_of(in, map, map.results[0]);
  for (const affine::Expr& other : std::span(map.results).subspan(1))
    value = Exactly::extreme(value, value_of(in, map, other), s.op.name == "affine.max");
  return {in.result(value)};
}

// Its dynamic sizes are the operands after the first `indices`. MLIR 19 has only those.
Elements basis_of(const Step& s, const Exactly& in, std::size_t indices, std::size_t digits) {
  s.require(indices <= s.size(), "an index");
  const Integers sizes = s.op.property("static_basis") ? s.integers("static_basis")
                                                       : Integers(s.size() - indices, kDynamic);
  s.require(indices + std::ranges::count(sizes, kDynamic) == s.size() &&
                (sizes.size() == digits || sizes.size() + 1 == digits),
            "a size for each index, or for each but the first");
  Elements basis;
  for (const std::int64_t size : sizes) {
    s.require(size == kDynamic || size > 0 || s.op.name == "affine.linearize_index",
              "positive sizes");
    basis.push_back(size == kDynamic ? in.operand(indices++) : in.number(size));
  }
  return basis;
}

Results delinearize(Step& s) {
  const Exactly in(s);
  const std::size_t digits = s.op.results.size();
  const Elements basis = basis_of(s, in, 1, digits);
  const Element index = in.operand(0);
  Elements strides{in.number(1)};
  for (std::size_t i = basis.size(); i-- > 0;) {
    in.positive(basis[i]);
    strides.push_back(in.product(strides.back(), basis[i]));
  }
  s.undefined_if(strides.back().is_poison, "the product of its sizes overflows", strides.back());
  const Term is_outside = basis.size() == digits ? in.breaks(index, strides.back(), false) : 0;
  Results results;
  for (std::size_t i = digits; i-- > 0;) {
    Element digit = in.floor_quotient(results.empty() ? index : in.remainder(index, strides[i + 1]),
                                      strides[i]);
    digit.is_poison = digit.is_poison || is_outside;
    results.push_back(in.result(digit));
  }
  return results;
}

Results linearize(Step& s) {
  const Exactly in(s);
  const Integers segments = s.integers("operandSegmentSizes");
  s.require(segments.size() == 2 && segments[0] > 0 &&
                segments[1] == std::ssize(s.op.operands) - segments[0],
            "at least one index");
  const auto digits = static_cast<std::size_t>(segments[0]);
  const Elements basis = basis_of(s, in, digits, digits);
  Element total = in.number(0);
  Element stride = in.number(1);
  Element greatest = total;  // of a partial sum, in whatever order it is taken
  Term is_outside = 0;
  for (std::size_t i = digits, size = basis.size(); i-- > 0;) {
    const Element index = in.operand(i);
    const Element term = in.product(index, stride);
    total = in.sum(total, term);
    greatest = in.sum(greatest, Exactly::extreme(term, in.product(term, in.number(-1)), true));
    if (size-- == 0) break;
    if (s.has("disjoint")) is_outside = is_outside || in.breaks(index, basis[size], i == 0);
    if (i > 0) stride = in.product(stride, basis[size]);
  }
  total.is_poison = total.is_poison || greatest.is_poison || is_outside;
  return {in.result(total)};
}

}  // namespace

OpDefinitions indexing_ops() {
  return {own_op("affine.apply", "the one result of a map", of_a_map, {"map"}, true),
          own_op("affine.min", "the least result of a map", of_a_map, {"map"}, true),
          own_op("affine.max", "the greatest result of a map", of_a_map, {"map"}, true),
          own_op("affine.delinearize_index", "the digits of an index in a basis", delinearize,
                 {"static_basis"}, true),
          own_op("affine.linearize_index", "the index that has these digits in a basis", linearize,
                 {"static_basis", "disjoint", "operandSegmentSizes"})};
}

}  // namespace assay::ir
