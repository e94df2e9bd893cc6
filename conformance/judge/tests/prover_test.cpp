#include "oracle/affine/prover.h"
#include <utility>

#include <gtest/gtest.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "conformance/judge/refinement.h"
#include "oracle/affine/form_certificate.h"
#include "oracle/affine/question.h"
#include "oracle/affine/refinement.h"
#include "reference/affine/parse.h"
#include "reference/affine/print.h"
#include "vectors/cases/affine/maps.h"

namespace assay::affine {
namespace {

Map map_of(const std::string& source) { return parse_or_throw(source, "test"); }

Flattening flattened(const Map& map) { return std::get<Flattening>(flatten_map(map)); }

TEST(Prover, DecidesEveryRecordedPairRightly) {
  std::ifstream file("vectors/recorded/affine/open-pairs.jsonl");
  Prover prover({.certify = true});
  int pairs = 0;
  for (std::string line; std::getline(file, line); ++pairs) {
    const auto pair = nlohmann::json::parse(line);
    const Map rhs = map_of(pair["rhs"]);
    const Decision decision = prover.decide(map_of(pair["lhs"]), rhs);
    // The recording says only whether the two agree where both have a value.
    const bool loses_values = decision.witness && !evaluate(rhs, decision.witness->point);
    EXPECT_EQ(name_of(decision.verdict), pair["equivalent"] && !loses_values ? "proved" : "refuted")
        << line;
  }
  EXPECT_EQ(pairs, 200);
}

TEST(Prover, IslDecidesNothingWhenItsWorkRunsOut) {
  const Map odd = map_of("(i, j) : (2 * i + 4 * j == 7, i >= j)");
  const Map some = map_of("(i, j) : (3 * i + 5 * j == 7, i >= j)");
  const Question question(odd, some, false);
  EXPECT_TRUE(decide_with_isl(question, ProverOptions::kDefaultWork).difference);
  for (unsigned work = 1; work < 600; ++work) {
    const IslAnswer answer = decide_with_isl(question, work);
    EXPECT_EQ(answer.is_decided, answer.difference.has_value()) << work;
  }
  EXPECT_FALSE(decide_with_isl(question, 1).is_decided);
}

TEST(Prover, ComparesSetsByTheirMembers) {
  Prover prover;
  EXPECT_EQ(prover.decide(map_of("(i) : (2 * i >= 3)"), map_of("(i) : (i >= 2, 0 == 0)")).verdict,
            Proof::proved);
  EXPECT_EQ(prover.decide(map_of("(i) : (2 * i == 1)"), map_of("(i) : (1 == 0)")).verdict,
            Proof::proved);
  EXPECT_EQ(prover.decide(map_of("(i) : (i >= 0)"), map_of("(i) : (i == 0)")).verdict,
            Proof::refuted);
  EXPECT_EQ(prover.decide(map_of("(i) : (i * 7 == 70007)"), map_of("(i) : (1 == 0)"))
                .witness.value()
                .point,
            Point{10001});
  EXPECT_EQ(prover.decide(map_of("(i)[n] : (i mod n >= 0)"), map_of("(i)[n] : ()")).verdict,
            Proof::proved);
}

TEST(Prover, WantsAValueWhereverTheLeftSideHasOne) {
  const auto outcome = [](const std::string& lhs, const std::string& rhs) -> std::string {
    const Decision plain = Prover().decide(map_of("(i)[n, m] " + lhs), map_of("(i)[n, m] " + rhs));
    const Decision certified =
        Prover({.certify = true}).decide(map_of("(i)[n, m] " + lhs), map_of("(i)[n, m] " + rhs));
    EXPECT_EQ(plain.verdict, certified.verdict) << lhs;
    EXPECT_EQ(certified.certified, certified.verdict == Proof::proved) << lhs;
    if (plain.witness && plain.witness->undefined)
      return to_text(plain.witness->undefined->division);
    return plain.vacuous ? "vacuous" : std::string(name_of(plain.verdict));
  };
  EXPECT_EQ(outcome("-> ((i * n) floordiv n)", "-> (i)"), "proved");
  EXPECT_EQ(outcome("-> (i)", "-> ((i * n) floordiv n)"), "(d0 * s0) floordiv s0");
  EXPECT_EQ(outcome("-> (i)", "-> (i + (1 mod -2) * 0)"), "1 mod -2");
  EXPECT_EQ(outcome(": (i >= 0)", ": (i >= 0, i mod n >= 0)"), "d0 mod s0");
  // No sample comes near the only points without a value.
  EXPECT_EQ(outcome("-> (i + 0 mod n)", "-> (i + 0 mod ((n * 7 + 5) mod (1009 * 1013)))"),
            "0 mod ((s0 * 7 + 5) mod (1009 * 1013))");
  // The right side's divisors are other ones, and positive all the same.
  EXPECT_EQ(outcome("-> (i floordiv n floordiv m)", "-> (i floordiv (n * m))"), "proved");
  EXPECT_EQ(outcome("-> (i floordiv (n * m))", "-> (i floordiv n floordiv m)"), "d0 floordiv s0");
  EXPECT_EQ(outcome("-> ((i * 2) floordiv (n * 2))", "-> (i floordiv n)"), "proved");
  EXPECT_EQ(outcome("-> (i)", "-> (i + 0 mod (n * n + 1))"), "proved");
  EXPECT_EQ(outcome("-> (i mod (n + 1))", "-> (i mod (1 + n))"), "proved");
  // The outer divisor's form is a positive constant, but the inner one need not be positive.
  EXPECT_EQ(outcome("-> (i)", "-> (i floordiv (n floordiv n))"), "s0 floordiv s0");

  EXPECT_EQ(outcome("-> (i floordiv -2)", "-> (i floordiv -2)"), "vacuous");
  EXPECT_EQ(outcome("-> (i mod n, i mod -n)", "-> (1, 2)"), "vacuous");
  EXPECT_EQ(outcome("-> (i mod -(n * n))", "-> (1)"), "vacuous");
  EXPECT_EQ(outcome(": (i mod (n mod 2 - 1) == 0)", ": ()"), "vacuous");
  EXPECT_EQ(outcome("-> (i + 0 mod (n - 1009 * 1013))", "-> (i)"), "proved");
}

TEST(Prover, ProvesNothingThatEvaluationRefutes) {
  Random random(0, "domains");
  Prover prover;
  int lost_values = 0;
  for (int i = 0; i < 200; ++i) {
    const Map space{.dims = 2, .symbols = 2};
    const auto zero = [&] {
      return space.with({{Kind::mod, 0, random_expr(random, 2, Purity::semi_affine, false)}});
    };
    const Map lhs = zero();
    const Map rhs = zero();
    const Decision decision = prover.decide(lhs, rhs);
    lost_values += decision.witness && decision.witness->undefined ? 1 : 0;
    for (int n = -6; n <= 6; ++n) {
      for (int m = -6; m <= 6; ++m) {
        if (!evaluate(lhs, {0, 0, n, m})) continue;
        ASSERT_FALSE(decision.vacuous) << to_text(lhs);
        ASSERT_TRUE(decision.verdict != Proof::proved || evaluate(rhs, {0, 0, n, m}))
            << to_text(rhs);
      }
    }
  }
  EXPECT_GT(lost_values, 50);
}

TEST(Prover, SaysUnknownWhenItsBudgetRunsOut) {
  const Map lhs = map_of("(i)[n] -> (((i * n) floordiv 5) floordiv n)");
  const Map rhs = map_of("(i)[n] -> (i floordiv 5)");
  EXPECT_EQ(Prover({.work = 1}).decide(lhs, rhs).verdict, Proof::unknown);
  EXPECT_EQ(Prover().decide(lhs, rhs).verdict, Proof::proved);
}

TEST(Prover, LeavesNoPureProblemUnknownAndUnderOnePercentOfOthers) {
  Random random(0, "changed");
  Prover prover;
  for (const Purity purity : {Purity::pure, Purity::semi_affine}) {
    int unknown = 0;
    for (int i = 0; i < 1000; ++i) {
      const Map map = kSpace.with(
          {i % 2 == 0 ? near_miss(random, purity) : random_expr(random, 3 + i % 4, purity)});
      Map other = simplified(flattened(map));
      const Expr changed = mutated(random, other.results[0], purity);
      const bool is_changed = random.one_in(2) && is_usable(changed, purity);
      if (is_changed) other.results[0] = changed;
      const Decision decision = prover.decide(map, other);
      const Proof verdict = decision.verdict;
      EXPECT_TRUE(is_changed || verdict != Proof::refuted) << to_text(map);
      unknown += verdict == Proof::unknown && !decision.vacuous ? 1 : 0;
    }
    EXPECT_LT(unknown, purity == Purity::pure ? 1 : 10);
  }
}

TEST(Certificate, HoldsForTenThousandGeneratedMaps) {
  Random random(0, "certified");
  Prover prover;
  for (int i = 0; i < 10000; ++i) {
    const Purity purity = i % 3 == 0 ? Purity::semi_affine : Purity::pure;
    Map map = kSpace.with(
        {i % 2 == 0 ? near_miss(random, purity) : random_expr(random, 2 + i % 5, purity)});
    if (i % 10 == 0) map.results.push_back(random_expr(random, 2, purity));
    const Certificate certificate = prover.certify(map, flattened(map));
    ASSERT_EQ(name_of(certificate.verdict), prover.find_domain(map).is_empty ? "unknown" : "proved")
        << to_text(map) << " at " << certificate.failed_step;
  }
}

// What a flattener with each slip would return, consistent in its steps and its rows.
TEST(Certificate, RefutesAFlattenerWithAPlantedSlip) {
  const auto verdict_with = [](const std::string& source,
                               const std::function<void(Flattening&)>& slip) {
    const Map map = map_of(source);
    Flattening flat = flattened(map);
    EXPECT_EQ(Prover().certify(map, flat).verdict, Proof::proved);
    slip(flat);
    flat.steps.back().row = flat.rows.back();
    const Certificate certificate = Prover().certify(map, flat);
    return std::string(name_of(certificate.verdict)) + " at " + certificate.failed_step;
  };
  // A reused local's coefficient is overwritten in place of added to.
  EXPECT_EQ(verdict_with("(i) -> (((i - (i + 1)) floordiv 2) mod 2)",
                         [](Flattening& flat) { flat.rows[0][1] = -2; }),
            "refuted at the row of ((d0 - (d0 + 1)) floordiv 2) mod 2");
  // A ceildiv's dividend lacks c - 1.
  EXPECT_EQ(
      verdict_with("(i) -> (i ceildiv 4)", [](Flattening& flat) { flat.locals[0].lhs.back() = 0; }),
      "refuted at the text of q0");
  // The constant is left out of the gcd, and then rounded toward zero.
  EXPECT_EQ(verdict_with("(i, j) -> ((i * 2 + j * 2 - 1) ceildiv 2)",
                         [](Flattening& flat) { flat.rows[0] = {1, 1, 0, -1}; })
                .substr(0, 7),
            "refuted");
  EXPECT_EQ(verdict_with("(i)[n] -> (i mod n)",
                         [](Flattening& flat) { flat.locals[0].kind = Kind::floordiv; }),
            "refuted at the text of q0");
  EXPECT_EQ(verdict_with("(i) -> (i + 1)",
                         [](Flattening& flat) {
                           flat.folded.results[0] = Expr(Kind::add, Expr(Kind::dim, 0), 2);
                         }),
            "refuted at folding");
}

TEST(Certificate, RefutesAWrongNormalForm) {
  z3::context context;
  const QueryLog no_log;
  smt::Solver solver(context, ProverOptions::kDefaultWork, no_log);
  for (const char* divisor : {"4", "n"}) {
    Map map = map_of(std::string("(i)[n] -> ((i * 5 + n + 1) floordiv ") + divisor + ")");
    Question question(map, map, true);
    EXPECT_EQ(certify_forms(question, context, solver), Proof::proved);
    const Map original = std::exchange(
        map, map_of(std::string("(i)[n] -> ((i * 5 + n + 2) floordiv ") + divisor + ")"));
    EXPECT_EQ(certify_forms(question, context, solver), Proof::refuted);
    map = original;
    question.lhs_forms[0][0].coefficient = 7;
    EXPECT_EQ(certify_forms(question, context, solver), Proof::refuted);
  }
}

TEST(Judge, TakesAnyEquivalentAnswerAndNoOther) {
  const auto cause_of = [](const Computed& answer) {
    const std::optional<Failure> failure = find_refinement_fault({"(i) -> (i mod 4)"}, answer);
    return failure ? failure->cause : "passes";
  };
  EXPECT_EQ(cause_of({.map = "(x) -> ((x + 8) mod 12 mod 4)"}), "passes");
  EXPECT_EQ(cause_of({.map = "(x) -> (x mod 5)"}), "not equivalent");
  EXPECT_EQ(cause_of({.map = "(x) -> (x floordiv 0)"}), "undefined where its input has values");
  EXPECT_EQ(cause_of({.map = "(x, y) -> (x mod 4)"}), "wrong form");
  EXPECT_EQ(cause_of({.map = "(x) -> (x %"}), "the answer cannot be read");
  EXPECT_EQ(cause_of({}), "no map in the answer");
  EXPECT_TRUE(find_refinement_fault({"(i)[n] -> (i floordiv (n - 32 * 32))"},
                                    {.map = "(i)[n] -> (1 floordiv 0)"}));
  EXPECT_NE(cause_of({.map = "(x) -> (x floordiv 4, x floordiv 0)",
                      .rows = {{1, -4, 0, 0}, {5, 1, 0}, {}}}),
            "passes");
  const std::string locals = "(x) -> ((x - 3) ceildiv 4)";
  EXPECT_EQ(cause_of({.map = locals, .rows = {{1, -4, 0}, {4, 1, 0}}}), "passes");
  EXPECT_EQ(cause_of({.map = locals, .rows = {{1, 4, 0}}}), "not equivalent");
  EXPECT_EQ(cause_of({.map = locals, .rows = {{1, -4}}}), "wrong form");
  EXPECT_EQ(cause_of({.map = locals, .rows = {{1, -4, 0}, {4, 1, -3}}}),
            "a local's bounds and its text: not equivalent");
  EXPECT_EQ(cause_of({.map = "(x) -> (x floordiv 4, x floordiv 0)", .rows = {{1, -4, 0, 0}}}),
            "undefined where its input has values");
}

TEST(Judge, PassesNoAnswerToAMapWithoutValues) {
  const EquivalentTo given{"(i)[n] -> (i mod n + i mod -n)"};
  EXPECT_TRUE(never_has_a_value(given));
  EXPECT_FALSE(never_has_a_value({"(i)[n] -> (i mod -n)"}));
  EXPECT_EQ(find_refinement_fault(given, {.map = given.text}).value().kind, FailureKind::unknown);
}

}  // namespace
}  // namespace assay::affine
