// What a proof of a kernel trusts: the rewrites, the ranges, the polynomials and the lemmas.
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "oracle/exact/excerpt.h"
#include "oracle/exact/polynomial.h"
#include "oracle/exact/products.h"
#include "oracle/exact/tests/random_terms.h"
#include "reference/core/concatenate.h"

namespace assay::exact {
namespace {

constexpr std::uint64_t kGraphsInACase = 20;

RC_GTEST_PROP(ExactTerms, RewritesKeepEveryValueWithinItsRange, (std::uint64_t seed)) {
  for (std::uint64_t i = 0; i < kGraphsInACase; ++i) {
    const RandomTerms terms(seed * kGraphsInACase + i);
    const Point point = terms.point();
    for (const auto& [term, value] : terms.all) RC_ASSERT((value_at(point, term) == value) == true);
    for (Id id = 0; id < std::ssize(point); ++id)
      RC_ASSERT(terms.graph[id].range.contains({point[id], point[id]}));
  }
}

RC_GTEST_PROP(ExactTerms, LemmasOnProductsAlwaysHold, (std::uint64_t seed)) {
  RandomTerms terms(seed);
  Term sum = 0;
  for (const auto& [term, value] : terms.all) sum = sum + (width_of(term.range()) < 64 ? term : 0);
  RC_PRE(!sum.is_constant());
  std::vector<Term> lemmas;
  try {
    lemmas = concatenate(lemmas_on_products(sum), bounds_on_products(sum));
    for (const auto& [term, value] : terms.all)
      lemmas.push_back(equal(with_choices_outside(term), term));
  } catch (const TooLarge&) {
    RC_DISCARD("too wide");
  }
  const Point point = terms.point();
  for (const Term& lemma : lemmas) RC_ASSERT((value_at(point, lemma) == 1) == true);
}

TEST(ExactTerms, BoundsHoldForAMultiplierPastTheLongestShift) {
  Graph graph;
  const Term x = graph.variable({-3, 3});
  const Term multiplier = graph.variable({0, power_of_two(80)});
  const std::vector<Term> lemmas = bounds_on_products(x * multiplier);
  ASSERT_FALSE(lemmas.empty());
  Point point(graph.size());
  point[x.id()] = -3;
  point[multiplier.id()] = power_of_two(79);
  evaluate(graph, graph.cone(lemmas), point);
  for (const Term& lemma : lemmas) EXPECT_TRUE(value_at(point, lemma) == 1);
}

// Random terms seldom have these forms.
TEST(ExactTerms, LemmasOnMagnitudesAndSpecialValuesHoldEverywhere) {
  Graph graph;
  const Term x = graph.variable({-5, 5});
  const Term magnitude = graph.variable({0, 5});
  const Term multiplier = graph.variable({0, 5});
  const Term products = (x * multiplier) ^ (magnitude * multiplier);
  const std::vector<Term> lemmas = lemmas_on_products(products ^ equal(multiplier, 3));
  EXPECT_EQ(lemmas.size(), lemmas_on_products(products).size() + 2);
  for (int digits = 0; digits < 11 * 6 * 6; ++digits) {
    Point point(graph.size());
    point[x.id()] = digits / 36 - 5;
    point[magnitude.id()] = digits / 6 % 6;
    point[multiplier.id()] = digits % 6;
    evaluate(graph, graph.cone(lemmas), point);
    for (const Term& lemma : lemmas) EXPECT_TRUE(value_at(point, lemma) == 1) << digits;
  }
}

RC_GTEST_PROP(ExactTerms, OnePolynomialHasOneValueAndOneFingerprint, (std::uint64_t seed)) {
  const RandomTerms terms(seed);
  Fingerprints fingerprints;
  for (const auto& [a, x] : terms.all) {
    for (const auto& [b, y] : terms.all) {
      RC_ASSERT((x == y) || !are_one_polynomial(a, b));
      if (!are_one_polynomial(a, b, 32)) continue;
      RC_ASSERT(static_cast<std::uint32_t>(x) == static_cast<std::uint32_t>(y));
      RC_ASSERT(fingerprints.of(a) == fingerprints.of(b));
    }
  }
}

TEST(ExactTerms, AFoldedOffsetIsTheSamePolynomialAndAMissingTermIsNot) {
  Graph graph;
  const Term offset = graph.variable(signed_range(9));
  const Term bias = graph.variable(signed_range(32));
  Term centred = 0;
  Term raw = bias;
  Term weights = 0;
  for (int i = 0; i < 5; ++i) {
    const Term x = graph.variable(signed_range(8));
    const Term w = graph.variable(signed_range(8));
    centred = centred + (x + offset) * w;
    raw = wrap(w * x + raw, 32);
    weights = weights + w;
  }
  EXPECT_TRUE(are_one_polynomial(centred + bias, raw + weights * offset, 32));
  EXPECT_FALSE(are_one_polynomial(centred + bias, raw + weights * offset));
  EXPECT_FALSE(are_one_polynomial(centred + bias, raw + weights * offset, 64));
  EXPECT_FALSE(are_one_polynomial(centred + bias, raw, 32));
}

TEST(ExactTerms, ExcerptsHaveOneKeyOnlyIfTheyHaveOneForm) {
  Graph graph;
  const auto key_of = [&](const Interval& range, Value bound) {
    const std::array roots{less(graph.variable(range) * 3, bound)};
    return Excerpt(graph, roots).key();
  };
  EXPECT_EQ(key_of({0, 9}, 7), key_of({0, 9}, 7));
  EXPECT_NE(key_of({0, 9}, 7), key_of({0, 9}, 8));
  EXPECT_NE(key_of({0, 9}, 7), key_of({0, 8}, 7));
}

}  // namespace
}  // namespace assay::exact
