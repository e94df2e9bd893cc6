#include "oracle/lane/width_proof.h"

#include <gtest/gtest.h>

#include "reference/lane/word.h"

namespace assay::smt {
namespace {

using namespace frame;

// The rule is given a leaf of the type: an element, or a term.
Widths widths_of_rule(Word (*rule)(Word), ElementType type, bool may_overflow = false,
                      Scope scope = Scope::element) {
  Program program;
  const Operation leaf = scope == Scope::term ? Operation::term : Operation::element;
  program.result =
      rule({program, {.operation = leaf, .type = type, .scope = scope}}).id_in(program);
  return widths_of(program, may_overflow);
}

std::string_view verdict_on(const Widths& widths) {
  z3::context context;
  const QueryLog log;
  Solver solver(context, 20000000, log);
  return name_of(prove_widths(context, solver, widths, "test"));
}

TEST(WidthProof, RefutesAMarkThatIsTooNarrowByOne) {
  EXPECT_EQ(verdict_on(widths_of_rule([](Word x) { return fits(x * 65536); }, kI16)), "proved");
  EXPECT_EQ(verdict_on(widths_of_rule([](Word x) { return fits(x * 65536 - 1); }, kI16)),
            "refuted");
}

TEST(WidthProof, HoldsANamedStepTo32BitsUnlessItIsMarkedWider) {
  const auto unmarked = [](Word x) { return step("p", x * x); };
  const auto marked = [](Word x) { return step("p", fits(x * x, kI64)); };
  EXPECT_EQ(verdict_on(widths_of_rule(unmarked, kI32)), "refuted");
  EXPECT_EQ(verdict_on(widths_of_rule(marked, kI32)), "proved");
}

TEST(WidthProof, AssumesOnlyMarksOf32BitsAndOnlyWhereAnOpMayOverflow) {
  const auto narrow = [](Word x) { return fits(fits(x + x) * x, kI64); };
  const auto wide = [](Word x) { return fits(fits(x + x) * x * 4, kI64); };
  EXPECT_EQ(verdict_on(widths_of_rule(narrow, kI32, true)), "proved");
  EXPECT_EQ(verdict_on(widths_of_rule(narrow, kI32, false)), "refuted");
  EXPECT_EQ(verdict_on(widths_of_rule(wide, kI32, true)), "refuted");
}

TEST(WidthProof, AssumesNoMarkInsideAFold) {
  const auto rule = [](Word x) { return greatest(fits(x + x)); };
  EXPECT_EQ(verdict_on(widths_of_rule(rule, kI32, true, Scope::term)), "refuted");
}

TEST(WidthProof, FindsTheMostTermsThatASumCanHave) {
  Widths widths = widths_of_rule([](Word x) { return step("s", sum(x)); }, kI8, false, Scope::term);
  EXPECT_TRUE(widths.terms == 1 << 24);
  EXPECT_EQ(verdict_on(widths), "proved");
  ++widths.terms;
  EXPECT_EQ(verdict_on(widths), "refuted");
}

TEST(WidthProof, DoesNotRefuteATrueClaimWhoseBoundsAreLoose) {
  EXPECT_EQ(verdict_on(widths_of_rule([](Word x) { return fits(x - (x + 0)); }, kI64)), "unknown");
}

TEST(WidthProof, ProvesPieceByPieceWhatWholeBoundsCannot) {
  const Widths widths = widths_of_rule([](Word x) { return fits(x - (x + 0)); }, kI32);
  ASSERT_GT(widths.pieces.size(), 1);
  EXPECT_EQ(verdict_on(widths), "proved");

  Widths with_a_gap = widths;
  ++with_a_gap.pieces[1].low;
  EXPECT_EQ(verdict_on(with_a_gap), "unknown");
}

TEST(WidthProof, RefutesAClaimThatIsFalseOnlyInItsLastPiece) {
  Widths widths = widths_of_rule([](Word x) { return fits(x + 1); }, kI32);
  widths.split = 0;
  widths.pieces = {{INT32_MIN, 0}, {1, INT32_MAX}};
  EXPECT_EQ(verdict_on(widths), "refuted");
}

TEST(WidthProof, ProvesNothingFromAnAssumptionThatCannotHold) {
  const auto rule = [](Word x) { return fits(x + (std::int64_t{1} << 40)); };
  EXPECT_EQ(verdict_on(widths_of_rule(rule, kI8, true)), "unknown");
}

// interval_of stops at kUnbounded, so its bound on this product is false.
TEST(WidthProof, TakesNoBoundOnTrust) {
  const auto rule = [](Word x) { return saturate(x * x * x, kI32); };
  EXPECT_EQ(verdict_on(widths_of_rule(rule, kI64)), "unknown");
}

}  // namespace
}  // namespace assay::smt
