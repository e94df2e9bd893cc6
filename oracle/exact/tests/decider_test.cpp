#include "oracle/exact/decider.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "oracle/exact/tests/random_terms.h"

namespace assay::exact {
namespace {

constexpr unsigned kAmpleWork = 100'000'000;

// Where every variable has one value, a circuit can only have the term's.
RC_GTEST_PROP(Circuit, HasTheValueOfItsTerm, (std::uint64_t seed)) {
  RandomTerms terms(seed);
  const auto& [term, value] = terms.all[terms.all.size() - 1 - seed % 40];
  RC_PRE(!term.is_constant() && terms.graph.cone(term).size() < 24);
  std::vector<Term> truths;
  for (const auto& [id, own] : terms.at)
    truths.push_back(terms.graph.node(Kind::equal, terms.graph.at(id), own));
  truths.push_back(terms.graph.node(Kind::equal, term, value));
  RC_ASSERT(ask_z3(terms.graph, truths, kAmpleWork, {}).verdict == Proof::proved);
  truths.back() = !truths.back();
  const Answer answer = ask_z3(terms.graph, truths, kAmpleWork, {});
  RC_ASSERT(answer.verdict == Proof::refuted);
  RC_ASSERT((answer.point == terms.at) == true);
}

class Rescaling : public testing::Test {
 protected:
  Answer decide(const Term& kernel, unsigned work = kAmpleWork) {
    return Decider(work).decide(graph, {{}, equal(kernel, expected), expected},
                                {high.id(), expected.id()});
  }
  // By a mask and a threshold, as gemmlowp does.
  Term rounded(const Term& x) const {
    const Term mask = (Term(1) << right) - 1;
    return (x >> right) + less((mask >> 1) + less(x, 0), x & mask);
  }
  static Term high_of(const Term& a, const Term& b) { return (a * b + (1 << 30)) >> 31; }

  Graph graph;
  Term sum = graph.variable(signed_range(32));
  Term multiplier = graph.variable({1 << 30, INT32_MAX});
  Term right = graph.variable({1, 31});
  Term high = high_of(sum, multiplier);
  Term expected = (high + ((Term(1) << right) >> 1) - less(high, 0)) >> right;
};

TEST_F(Rescaling, AnotherWayToRoundIsProved) {
  EXPECT_EQ(decide(rounded(high)).verdict, Proof::proved);
}

TEST_F(Rescaling, AFlawAtOneSumIsRefutedThere) {
  const Answer answer = decide(rounded(high) + equal(sum, 123456789));
  ASSERT_EQ(answer.verdict, Proof::refuted);
  EXPECT_TRUE(answer.point.at(sum.id()) == 123456789);
}

TEST_F(Rescaling, AFlawAtOneMultiplierIsRefutedThere) {
  const Answer answer = decide(rounded(high_of(sum, multiplier + equal(multiplier, 1234567891))));
  ASSERT_EQ(answer.verdict, Proof::refuted);
  EXPECT_TRUE(answer.point.at(multiplier.id()) == 1234567891);
}

TEST_F(Rescaling, WithoutTheWorkItIsUnknown) {
  EXPECT_EQ(decide(rounded(high), 1000).verdict, Proof::unknown);
}

}  // namespace
}  // namespace assay::exact
