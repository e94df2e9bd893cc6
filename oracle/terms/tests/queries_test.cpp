#include "oracle/terms/queries.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "oracle/terms/points.h"
#include "reference/terms/tests/random_terms.h"

namespace assay::terms {
namespace {

// At the point the term has its value, and no other.
RC_GTEST_PROP(TermQueries, BothTheoriesMeanWhatEvaluationDoes, ()) {
  // A small size has few seeds, and all of them may be discarded.
  const auto seed = *rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<std::uint32_t>());
  static z3::context context;
  static const QueryLog no_log;
  static smt::Solver solver(context, 1'000'000, no_log);
  RandomTerms terms(seed, {1, 2, 3, 5});
  const auto [term, value] = terms.any(terms.any_width(), 2);
  Term is_elsewhere = 0;
  for (const auto& [id, own] : terms.point)
    is_elsewhere = is_elsewhere || differ({terms.graph, id}, Term(terms.graph, id).like(own));
  const Term right = is_elsewhere || equal(term, term.like(value));
  const Term wrong = is_elsewhere || differ(term, term.like(value));
  RC_PRE(!right.is_constant());
  RC_ASSERT(ask_in_bit_vectors(context, solver, right).verdict == Proof::proved);
  RC_ASSERT(ask_in_bit_vectors(context, solver, wrong).verdict == Proof::refuted);
  RC_ASSERT(ask_in_integers(context, solver, wrong).verdict != Proof::proved);
  const auto can_be_said = [&](TermId id) {
    return integers_can_say(terms.graph, terms.graph[id]);
  };
  if (std::ranges::all_of(terms.graph.cone(right), can_be_said))
    RC_ASSERT(ask_in_integers(context, solver, right).verdict != Proof::refuted);
}

RC_GTEST_PROP(Decider, SaysWhatTryingEveryPointSays, (std::uint32_t seed)) {
  static Decider decider(1'000'000);
  RandomTerms terms(seed, {1, 1, 2, 3});
  for (int i = 0; i < 10; ++i) {
    const Term first = terms.any(1, i % 3).term;
    const Claim claim{first || terms.any(1, i % 2).term, terms.any(1, 2).term};
    const Trial trial(claim.whole());
    if (cost_of_all_points(trial) > 1 << 16) continue;
    const Answer answer = decider.decide(claim);
    RC_ASSERT(answer.verdict == (search_all_points(trial) ? Proof::refuted : Proof::proved));
    if (answer.verdict == Proof::refuted) RC_ASSERT(!Valuation(answer.point).holds(claim.whole()));
  }
}

TEST(Decider, FindsTheOneWrongPointOfAWideClaim) {
  Graph graph;
  const Term x = graph.variable(64);
  const Answer answer =
      Decider(1'000'000).decide({0, differ(x * 3 + 1, x.like(Number("1000000000000000003")))});
  ASSERT_EQ(answer.verdict, Proof::refuted);
  EXPECT_EQ(answer.point.at(x.id()), Number("333333333333333334"));
}

}  // namespace
}  // namespace assay::terms
