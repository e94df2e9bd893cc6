// A prover can only run code that never branches on a word. This word makes a branch a compile
// error: its comparisons give no bool.
#include <gtest/gtest.h>

#include "reference/ops/tfl/strided_slice/axis.h"
#include "reference/ops/tfl/sub/lanes.h"

namespace opaque {

struct Condition {
  friend Condition operator&&(Condition a, Condition b) { return {a.holds && b.holds}; }
  friend Condition operator&&(Condition a, bool b) { return {a.holds && b}; }
  friend Condition operator||(Condition a, Condition b) { return {a.holds || b.holds}; }
  Condition operator!() const { return {!holds}; }

  bool holds;
};

template <typename T>
struct Word {
  explicit Word(std::int64_t number) : value(static_cast<T>(number)) {}

  Word operator+(Word b) const { return Word(value + b.value); }
  Word operator-(Word b) const { return Word(value - b.value); }
  Word operator*(Word b) const { return Word(value * b.value); }
  Word operator/(Word b) const { return Word(value / b.value); }
  Word operator&(Word b) const { return Word(value & b.value); }
  Word operator|(Word b) const { return Word(value | b.value); }
  Word operator^(Word b) const { return Word(value ^ b.value); }
  Word operator<<(Word b) const { return Word(value << b.value); }
  Word operator>>(Word b) const { return Word(value >> b.value); }
  Condition operator<(Word b) const { return {value < b.value}; }
  Condition operator==(Word b) const { return {value == b.value}; }
  Condition operator!=(Word b) const { return {value != b.value}; }
  friend Word select(Condition condition, Word a, Word b) { return condition.holds ? a : b; }

  T value;
};

}  // namespace opaque

namespace assay::tfl {
namespace {

using U = opaque::Word<std::uint32_t>;
using S = opaque::Word<std::int64_t>;

TEST(Word, EveryLaneRuleRunsWithoutBranching) {
  const sub::FloatPath<U> relu6{U(0), U(0x40c00000)};
  EXPECT_EQ(relu6.steps(U(0x40400000), U(0x3f800000)).y.value, 0x40000000U);

  const Multiplier<S> half{S(1 << 30), S(0)};
  const sub::GeneralPath<S> general{20,      S(0),  S(0), S(0), half, half, {S(1 << 30), S(-19)},
                                    S(-128), S(127)};
  EXPECT_EQ(general.steps(S(0), S(1)).y.value, -1);

  const sub::PowerOfTwoPath<S> shifted{S(0), S(1), S(-32768), S(32767)};
  EXPECT_EQ(shifted.steps(S(5), S(1)).y.value, 4);

  const sub::IntegerPath<S> integer{32, S(0), S(6)};
  EXPECT_EQ(integer.steps(S(INT32_MIN), S(1)).y.value, 6);

  const S start = strided_slice::range_position(S(-1), S(5), S(-2));
  EXPECT_EQ(
      strided_slice::range_length(start, strided_slice::last_position(S(5), S(-2)), S(-2)).value,
      3);
}

}  // namespace
}  // namespace assay::tfl
