#include <algorithm>

#include "oracle/terms/queries.h"

namespace assay::terms {
namespace {

// A term's signed value, and bounds that follow from its form. A term of one bit is 0 or -1.
struct Whole {
  z3::expr value;
  Number low;
  Number high;
};

Number power(int exponent) { return Number(1) << exponent; }

std::optional<int> small_constant(const Graph& graph, TermId id, int below) {
  if (graph[id].kind != Kind::constant || graph.value_of(graph[id]) >= below) return std::nullopt;
  return static_cast<int>(graph.value_of(graph[id]).get_si());
}

// How many low bits it keeps, if it is such a mask.
std::optional<int> kept_bits(const Graph& graph, TermId id) {
  if (graph[id].kind != Kind::constant) return std::nullopt;
  const Number mask = graph.value_of(graph[id]);
  if ((mask & (mask + 1)) != 0) return std::nullopt;
  return static_cast<int>(mpz_popcount(mask.get_mpz_t()));
}

class IntegerEncoding {
 public:
  IntegerEncoding(z3::context& context, Term claim)
      : context_(context), graph_(claim.graph()), facts_(context) {
    for (const TermId id : graph_.cone(claim)) {
      const Node& node = graph_[id];
      if (is_logical(node)) {
        const z3::expr truth = truths_.emplace(id, logical(node)).first->second;
        wholes_.emplace(id, Whole{z3::ite(truth, number(-1), number(0)), -1, 0});
      } else {
        const Whole& whole = wholes_.emplace(id, arithmetical(node)).first->second;
        if (node.width == 1) truths_.emplace(id, whole.value != 0);
      }
    }
  }

  z3::expr claim(TermId id) const {
    z3::params as_sums(context_);
    as_sums.set("som", true);
    return z3::implies(z3::mk_and(facts_), truths_.at(id)).simplify(as_sums);
  }
  const std::map<TermId, Whole>& wholes() const { return wholes_; }

 private:
  static bool is_logical(const Node& node) {
    using enum Kind;
    return node.width == 1 &&
           (node.kind <= variable || (node.kind >= bit_and && node.kind <= bit_xor) ||
            (node.kind >= equal && node.kind <= select));
  }

  z3::expr number(const Number& value) const { return context_.int_val(value.get_str().c_str()); }
  Whole known(const Number& value) const { return {number(value), value, value}; }
  std::string fresh_name() { return "v" + std::to_string(names_++); }

  Whole fresh(const Number& low, const Number& high) {
    const z3::expr value = context_.int_const(fresh_name().c_str());
    facts_.push_back(number(low) <= value && value <= number(high));
    return {value, low, high};
  }
  Whole any_of(int width) { return fresh(-power(width - 1), power(width - 1) - 1); }

  static Whole plus(const Whole& a, const Whole& b) {
    return {a.value + b.value, a.low + b.low, a.high + b.high};
  }
  static Whole negated(const Whole& a) { return {-a.value, -a.high, -a.low}; }
  static Whole times(const Whole& a, const Whole& b) {
    const std::array<Number, 4> ends{a.low * b.low, a.low * b.high, a.high * b.low,
                                     a.high * b.high};
    return {a.value * b.value, std::ranges::min(ends), std::ranges::max(ends)};
  }

  Whole wrapped(const Whole& x, int width) {
    const Number half = power(width - 1);
    if (x.low >= -half && x.high < half) return x;
    const Whole turns = fresh((x.low + half) >> width, (x.high + half) >> width);
    const z3::expr value = x.value - number(2 * half) * turns.value;
    facts_.push_back(number(-half) <= value && value < number(half));
    facts_.push_back((number(-half) <= x.value && x.value < number(half)) == (turns.value == 0));
    return {value, -half, half - 1};
  }

  Whole as_unsigned(const Whole& x, int width) const {
    if (x.low >= 0) return x;
    return {z3::ite(x.value < 0, x.value + number(power(width)), x.value), 0, power(width) - 1};
  }

  struct Division {
    Whole quotient;
    Whole remainder;
  };

  // Equal divisions share their quotient.
  Division divided(const Whole& a, const Whole& b, bool truncates) {
    const std::tuple key(a.value.id(), b.value.id(), truncates);
    if (const auto found = divisions_.find(key); found != divisions_.end()) return found->second;
    const Number size = std::max<Number>(abs(a.low), abs(a.high));
    const Number most = size / std::max<Number>(b.low, 1) + 1;
    const Number rest = b.low > 0 ? Number(b.high - 1) : size + std::max<Number>(b.high, 0);
    const bool is_natural = a.low >= 0 && b.low >= 0;
    Division result{fresh(is_natural ? Number(0) : Number(-most), most),
                    fresh(is_natural ? Number(0) : Number(-rest), rest)};
    const z3::expr& q = result.quotient.value;
    const z3::expr& r = result.remainder.value;
    const z3::expr magnitude = z3::ite(b.value < 0, -b.value, b.value);
    const z3::expr upward = 0 <= r && r < magnitude;
    const z3::expr is_rest =
        truncates ? z3::ite(a.value < 0, -magnitude < r && r <= 0, upward) : upward;
    facts_.push_back(z3::ite(truncates ? b.value != 0 : b.value > 0,
                             a.value == b.value * q + r && is_rest, q == 0 && r == a.value));
    if (b.low != b.high) add_hints(a.value, b.value, q);
    kept_.insert(kept_.end(), {a.value, b.value});
    return divisions_.emplace(key, result).first->second;
  }

  // What follows for a divisor that is no constant, in linear terms. Z3 is slow to find it.
  void add_hints(const z3::expr& a, const z3::expr& b, const z3::expr& q) {
    facts_.push_back(z3::implies(b > 0 && a >= 0, 0 <= q && q <= a && (q == 0) == (a < b)));
    facts_.push_back(z3::implies(b > 0 && a < 0, a <= q && q <= 0));
    // z3::abs of Z3 4.8.12 frees its condition before it uses it.
    const auto size = [](const z3::expr& x) { return z3::ite(x >= 0, x, -x); };
    facts_.push_back(z3::implies(b != 0, size(q) <= size(a)));
    facts_.push_back(z3::implies(q == 0, b * q == 0));
    for (const auto& [divisor, other] : quotients_) {
      if (divisor.id() != b.id()) continue;
      // A dividend that was complemented gives a quotient that is.
      for (const z3::expr& gap : {q - other, q + other + 1}) {
        const z3::expr product = b * gap;
        facts_.push_back(z3::implies(
            b > 0, z3::ite(gap == 0, product == 0, z3::ite(gap > 0, product >= b, product <= -b))));
      }
    }
    quotients_.emplace_back(b, q);
  }

  Division by_power(const Whole& a, int exponent) {
    return divided(a, known(power(exponent)), false);
  }

  z3::expr logical(const Node& node) {
    using enum Kind;
    const auto truth = [&](int k) { return truths_.at(node.of[k]); };
    const auto whole = [&](int k) { return wholes_.at(node.of[k]); };
    switch (node.kind) {
      case constant: return context_.bool_val(node.detail != 0);
      case variable: return context_.bool_const(fresh_name().c_str());
      case bit_and: return truth(0) && truth(1);
      case bit_or: return truth(0) || truth(1);
      case bit_xor: return truth(0) != truth(1);
      case select: return z3::ite(truth(0), truth(1), truth(2));
      case equal: return whole(0).value == whole(1).value;
      case signed_less: return whole(0).value < whole(1).value;
      default: {
        const int width = graph_[node.of[0]].width;
        return as_unsigned(whole(0), width).value < as_unsigned(whole(1), width).value;
      }
    }
  }

  Whole arithmetical(const Node& node) {
    using enum Kind;
    const int width = node.width;
    if (node.kind == constant) return known(as_signed(graph_.value_of(node), width));
    if (node.kind == variable || !integers_can_say(graph_, node)) return any_of(width);
    const Whole& a = wholes_.at(node.of[0]);
    const Whole& b = wholes_.at(node.of[node.of[1] == kNoTerm ? 0 : 1]);
    const auto count = [&] { return small_constant(graph_, node.of[1], width).value(); };
    const auto naturally = [&] {
      return divided(as_unsigned(a, width), as_unsigned(b, width), false);
    };
    switch (node.kind) {
      case add: return wrapped(plus(a, b), width);
      case subtract: return wrapped(plus(a, negated(b)), width);
      case multiply: return wrapped(times(a, b), width);
      case unsigned_quotient: return wrapped(naturally().quotient, width);
      case unsigned_remainder: return wrapped(naturally().remainder, width);
      case signed_quotient: return wrapped(divided(a, b, true).quotient, width);
      case signed_remainder: return divided(a, b, true).remainder;
      case floor_quotient: return divided(a, b, false).quotient;
      case floor_remainder: return divided(a, b, false).remainder;
      case bit_and: return by_power(a, kept_bits(graph_, node.of[1]).value()).remainder;
      case bit_xor: return plus(negated(a), known(-1));
      case shift_left: return wrapped(times(a, known(power(count()))), width);
      case shift_right: return by_power(as_unsigned(a, width), count()).quotient;
      case signed_shift_right: return by_power(a, count()).quotient;
      case select: {
        const Whole& c = wholes_.at(node.of[2]);
        return {z3::ite(truths_.at(node.of[0]), b.value, c.value), std::min(b.low, c.low),
                std::max(b.high, c.high)};
      }
      case zero_extend: return as_unsigned(a, graph_[node.of[0]].width);
      case sign_extend: return a;
      case extract:
        return wrapped(node.detail == 0 ? a : by_power(a, static_cast<int>(node.detail)).quotient,
                       width);
      default: {
        const int low_width = graph_[node.of[1]].width;
        return plus(times(a, known(power(low_width))), as_unsigned(b, low_width));
      }
    }
  }

  z3::context& context_;
  const Graph& graph_;
  z3::expr_vector facts_;
  std::map<TermId, Whole> wholes_;
  std::map<TermId, z3::expr> truths_;
  std::map<std::tuple<unsigned, unsigned, bool>, Division> divisions_;
  std::vector<z3::expr> kept_;  // so that Z3 does not give their ids to others
  std::vector<std::pair<z3::expr, z3::expr>> quotients_;  // each with its divisor before it
  int names_ = 0;
};

}  // namespace

bool integers_can_say(const Graph& graph, const Node& node) {
  using enum Kind;
  switch (node.kind) {
    case bit_and: return node.width == 1 || kept_bits(graph, node.of[1]);
    case bit_or: return node.width == 1;
    case bit_xor: return node.width == 1 || kept_bits(graph, node.of[1]) == node.width;
    case shift_left:
    case shift_right:
    case signed_shift_right: return small_constant(graph, node.of[1], node.width).has_value();
    default: return true;
  }
}

Answer ask_in_integers(z3::context& context, smt::Solver& solver, Term claim) {
  const IntegerEncoding encoding(context, claim);
  Answer answer{solver.prove(encoding.claim(claim.id()), "integers"), kByZ3};
  for (const auto& [id, whole] : encoding.wholes()) {
    const Node& node = claim.graph()[id];
    if (answer.verdict == Proof::refuted && node.kind == Kind::variable)
      answer.point[id] = number_in(solver, whole.value, node.width);
  }
  return answer;
}

}  // namespace assay::terms
