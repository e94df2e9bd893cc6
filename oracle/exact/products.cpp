#include "oracle/exact/products.h"

#include <algorithm>
#include <set>
#include <tuple>

namespace assay::exact {
namespace {

constexpr std::size_t kMostProducts = 8;
constexpr int kNarrowProduct = 20;
constexpr Value kGreatestShift = 31;

void add_signs(const Term& product, std::vector<Term>& lemmas) {
  const Term a = product.operand(0);
  const Term b = product.operand(1);
  const Term is_zero = equal(a, 0) | equal(b, 0);
  lemmas.push_back(equal(equal(product, 0), is_zero));
  lemmas.push_back(is_zero | equal(less(product, 0), less(a, 0) ^ less(b, 0)));
}

// What holds of a product with a multiplier of under 2^k, or of at most 2^(k - 1).
void add_bounds(const Term& product, std::vector<Term>& lemmas) {
  const Term x = product.operand(0);
  const Term multiplier = product.operand(1);
  const int bits = width_of(multiplier.range()) - 1;
  if (multiplier.range().low < 0 || bits < 1 || width_of(x.range()) + bits > 120) return;
  const auto is_within = [&](int exponent) {
    const Value most = power_of_two(exponent);
    return !(less(product, min(x, 0) * most) | less(max(x, 0) * most, product));
  };
  lemmas.push_back(is_within(bits));
  lemmas.push_back(less(power_of_two(bits - 1), multiplier) | is_within(bits - 1));
}

// Equal operands have equal products.
Term if_operands_agree(const Term& product, const Term& a, const Term& b) {
  const Term agree = equal(product.operand(0), a) & equal(product.operand(1), b);
  return (!agree) | equal(product, a * b);
}

// A kernel may multiply by a magnitude, and put the sign back afterwards.
void add_mirrored(const Term& product, const Term& other, std::vector<Term>& lemmas) {
  const auto is_of_magnitudes = [](const Term& one) { return one.range().low >= 0; };
  if (is_of_magnitudes(product) == is_of_magnitudes(other)) return;
  for (const std::size_t side : {0, 1}) {
    for (const std::size_t its_side : {0, 1}) {
      if (!product.operand(side).is(other.operand(its_side))) continue;
      const Term mirrors = equal(product.operand(1 - side), -other.operand(1 - its_side));
      lemmas.push_back((!mirrors) | equal(product, -other));
    }
  }
}

// A kernel may have a fast path for one value of an operand.
void add_special_values(const Term& product, const Term& truth, std::vector<Term>& lemmas) {
  if (!truth.operand(1).is_constant() || truth.operand(1).is(0)) return;
  for (const std::size_t side : {0, 1}) {
    if (product.operand(side).is(truth.operand(0)))
      lemmas.push_back((!truth) | equal(product, product.operand(1 - side) * truth.operand(1)));
  }
}

// Through these, a shift before a product meets one after it.
void add_unwrapped(const Term& product, std::vector<Term>& lemmas) {
  const Term a = product.operand(0);
  const Term b = product.operand(1);
  const auto is_a_wrapped_shift = [](const Term& x, const Term& other) {
    return x.kind() == Kind::wrap && x.operand(0).kind() == Kind::shift_left &&
           width_of(x.operand(0).range()) + width_of(other.range()) < 120;
  };
  if (is_a_wrapped_shift(a, b)) lemmas.push_back(if_operands_agree(product, a.operand(0), b));
  if (is_a_wrapped_shift(b, a)) lemmas.push_back(if_operands_agree(product, a, b.operand(0)));
}

}  // namespace

std::vector<Term> lemmas_on_products(const Term& goal) {
  Graph& graph = *goal.graph();
  const auto is_product = [&](Id id) { return is_a_product(graph, id); };
  std::vector<Term> products;
  std::vector<Term> equalities;
  for (const Id id : graph.cone(goal, is_product)) {
    if (is_product(id) && products.size() < kMostProducts) products.push_back(graph.at(id));
    if (graph[id].kind == Kind::equal) equalities.push_back(graph.at(id));
  }
  std::vector<Term> lemmas;
  for (const Term& product : products) {
    add_signs(product, lemmas);
    for (const Term& truth : equalities) add_special_values(product, truth, lemmas);
    if (products.size() > 1) add_unwrapped(product, lemmas);
    for (const Term& other : products) {
      if (other.is(product)) break;
      lemmas.push_back(if_operands_agree(product, other.operand(0), other.operand(1)));
      lemmas.push_back(if_operands_agree(product, other.operand(1), other.operand(0)));
      add_mirrored(product, other, lemmas);
    }
  }
  return lemmas;
}

std::vector<Term> bounds_on_products(const Term& goal) {
  Graph& graph = *goal.graph();
  std::vector<Term> lemmas;
  for (const Id id : graph.cone(goal)) {
    if (is_a_product(graph, id) && lemmas.size() < 2 * kMostProducts)
      add_bounds(graph.at(id), lemmas);
  }
  return lemmas;
}

Term with_choices_outside(const Term& product) {
  for (const std::size_t side : {0, 1}) {
    if (product.kind() != Kind::multiply) break;
    const Term choice = product.operand(side);
    const Term other = product.operand(1 - side);
    if (choice.kind() != Kind::select || (choice.operand(1).kind() != Kind::shift_left &&
                                          choice.operand(2).kind() != Kind::shift_left))
      continue;
    const Term if_true = other * choice.operand(1);
    return select(choice.operand(0), if_true, other * choice.operand(2));
  }
  return product;
}

std::vector<Id> variables_to_pin(const Term& goal, bool of_the_multipliers) {
  Graph& graph = *goal.graph();
  std::set<Id> pinned;
  std::set<Id> others;
  // A multiplier is never negative, and a sum may be.
  const auto rank_of = [&](const Term& operand) {
    std::vector<Id> left = graph.variables_in(operand);
    std::erase_if(left, [&](Id id) { return pinned.contains(id); });
    int bits = 0;
    for (const Id id : left) bits += width_of(graph[id].range);
    return std::tuple(left.size(), bits, operand.range().low < 0);
  };
  for (const Id id : graph.cone(goal)) {
    if (!is_a_product(graph, id) || width_of(graph[id].range) <= kNarrowProduct) continue;
    const Term a = graph.at(graph[id].of[0]);
    const Term b = graph.at(graph[id].of[1]);
    const bool is_first = rank_of(a) < rank_of(b);
    for (const Id variable : graph.variables_in(is_first ? a : b)) pinned.insert(variable);
    for (const Id variable : graph.variables_in(is_first ? b : a)) {
      if (graph[variable].range.high > kGreatestShift) others.insert(variable);
    }
  }
  return of_the_multipliers ? std::vector(pinned.begin(), pinned.end())
                            : std::vector(others.begin(), others.end());
}

}  // namespace assay::exact
