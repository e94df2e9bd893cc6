#include "reference/terms/simplify.h"

#include <algorithm>

#include "reference/terms/evaluate.h"

namespace assay::terms {
namespace {

using Simpler = std::optional<Term>;

bool is_one(Term x) { return x.is_constant() && x.value() == 1; }

bool is_complement(Term a, Term b) {
  return a.kind() == Kind::bit_xor && a.operand(0).is(b) && a.operand(1).is_all_ones();
}

Simpler simplify_bitwise(Kind kind, Term a, Term b) {
  const bool are_opposite = is_complement(a, b) || is_complement(b, a);
  if (kind == Kind::bit_xor) {
    if (a.is(b)) return a.like(0);
    if (b.is_zero()) return a;
    // Complements move outward, where two of them cancel.
    if (a.kind() == kind && a.operand(1).is_constant())
      return b.is_constant() ? a.operand(0) ^ (a.operand(1) ^ b)
                             : (a.operand(0) ^ b) ^ a.operand(1);
    if (b.kind() == kind && b.operand(1).is_constant()) return (a ^ b.operand(0)) ^ b.operand(1);
    return std::nullopt;
  }
  const bool is_and = kind == Kind::bit_and;
  if (a.is(b) || (is_and ? b.is_all_ones() : b.is_zero())) return a;
  if (are_opposite || b.is_zero() || b.is_all_ones()) return a.like(is_and ? 0 : -1);
  return std::nullopt;
}

Simpler simplify_arithmetic(Kind kind, Term a, Term b) {
  using enum Kind;
  if (kind == subtract && a.is(b)) return a.like(0);
  if (kind == subtract && b.is_constant()) return a + -b;
  if ((kind == add || kind == multiply) && b.is_constant() && a.kind() == kind &&
      a.operand(1).is_constant())
    return binary(kind, a.operand(0), binary(kind, a.operand(1), b));
  const bool shifts = kind == shift_left || kind == shift_right || kind == Kind::signed_shift_right;
  if (b.is_zero() && (kind == add || shifts)) return a;
  if (b.is_zero() && kind == multiply) return b;
  if (!is_one(b) || (a.width() == 1 && kind != multiply)) return std::nullopt;
  if (kind == unsigned_remainder || kind == signed_remainder || kind == floor_remainder)
    return a.like(0);
  return kind == multiply || divides(kind) ? Simpler(a) : std::nullopt;
}

Simpler simplify_comparison(Kind kind, Term a, Term b) {
  if (a.is(b)) return a.graph().small_constant(1, kind == Kind::equal ? 1 : 0);
  if (kind == Kind::equal && a.width() == 1) return ~(a ^ b);
  if (kind == Kind::unsigned_less && b.is_zero()) return a.graph().small_constant(1, 0);
  return std::nullopt;
}

Simpler simplify_select(Term truth, Term yes, Term no) {
  if (truth.is_constant()) return truth.is_zero() ? no : yes;
  if (yes.is(no)) return yes;
  if (truth.kind() == Kind::bit_xor && truth.operand(1).is_constant())
    return select(truth.operand(0), no, yes);
  if (yes.width() > 1) return std::nullopt;
  if (yes.is_constant()) return yes.is_zero() ? ~truth & no : truth | no;
  if (no.is_constant()) return no.is_zero() ? truth & yes : ~truth | yes;
  return std::nullopt;
}

Simpler simplify_extract(Term x, int low, int width) {
  using enum Kind;
  if (width == x.width()) return x;
  const Kind kind = x.kind();
  if (kind == extract)
    return terms::extract(x.operand(0), static_cast<int>(x.node().detail) + low, width);
  if (kind == concatenate) {
    const int border = x.operand(1).width();
    if (low >= border) return terms::extract(x.operand(0), low - border, width);
    if (low + width <= border) return terms::extract(x.operand(1), low, width);
    const Term upper = terms::extract(x.operand(0), 0, low + width - border);
    return terms::concatenate(upper, terms::extract(x.operand(1), low, border - low));
  }
  if (kind == zero_extend || kind == sign_extend) {
    const Term inner = x.operand(0);
    if (low + width <= inner.width()) return terms::extract(inner, low, width);
    if (low == 0) return (kind == zero_extend ? resize_unsigned : resize_signed)(inner, width);
    if (kind == zero_extend && low >= inner.width()) return x.graph().small_constant(width, 0);
  }
  // The low bits of these depend on low bits alone.
  if (low > 0 || (kind != add && kind != subtract && kind != multiply)) return std::nullopt;
  const Term left = terms::extract(x.operand(0), 0, width);
  return binary(kind, left, terms::extract(x.operand(1), 0, width));
}

Simpler simplify_concatenation(Term high, Term low) {
  if (high.is_zero()) return resize_unsigned(low, high.width() + low.width());
  if (high.kind() != Kind::extract || low.kind() != Kind::extract ||
      !high.operand(0).is(low.operand(0)) || high.node().detail != low.node().detail + low.width())
    return std::nullopt;
  return extract(low.operand(0), static_cast<int>(low.node().detail), high.width() + low.width());
}

}  // namespace

void order_operands(const Graph& graph, Node& node) {
  using enum Kind;
  constexpr std::array kCommuting{add, multiply, bit_and, bit_or, bit_xor, equal};
  if (std::ranges::count(kCommuting, node.kind) == 0) return;
  const auto rank = [&](TermId id) { return std::pair(graph[id].kind == constant, id); };
  if (rank(node.of[1]) < rank(node.of[0])) std::swap(node.of[0], node.of[1]);
}

std::optional<Term> simplify(Graph& graph, const Node& node) {
  using enum Kind;
  const auto is_known = [&](TermId id) { return id == kNoTerm || graph[id].kind == constant; };
  if (std::ranges::all_of(node.of, is_known)) return fold(graph, node);
  const Term a(graph, node.of[0]);
  const Term b(graph, node.of[1]);
  switch (node.kind) {
    case bit_and:
    case bit_or:
    case bit_xor: return simplify_bitwise(node.kind, a, b);
    case equal:
    case unsigned_less:
    case signed_less: return simplify_comparison(node.kind, a, b);
    case select: return simplify_select(a, b, {graph, node.of[2]});
    case zero_extend:
    case sign_extend:
      if (a.kind() != node.kind && a.kind() != zero_extend) return std::nullopt;
      return graph.make({a.kind(), node.width, a.node().of});
    case extract: return simplify_extract(a, static_cast<int>(node.detail), node.width);
    case concatenate: return simplify_concatenation(a, b);
    default: return simplify_arithmetic(node.kind, a, b);
  }
}

}  // namespace assay::terms
