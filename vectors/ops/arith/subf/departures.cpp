#include "vectors/ops/arith/subf/departures.h"

#include "reference/lane/floats.h"
#include "reference/numeric/soft_float.h"
#include "vectors/ops/arith/subf/rounding.h"

namespace assay::arith::subf {
namespace {

FloatSubtraction<Bits> steps_of(const Case& test, std::size_t lane, Rounding rounding) {
  return SoftFloat<Bits>(test.inputs[0]->type().format())
      .subtract(test.inputs[0]->bits(lane), test.inputs[1]->bits(lane), rounding);
}

template <Rounding Instead>
bool rounds(const Case& test, std::size_t lane, Bits got) {
  return got == steps_of(test, lane, Instead).result;
}

bool loses_negative_zero(const Case& test, std::size_t lane, Bits got) {
  const FloatFormat format = test.inputs[0]->type().format();
  const Bits right = steps_of(test, lane, rounding_of(test)).result;
  return got == (right == format.sign_mask() && !format.is_nan(right) ? 0 : right);
}

bool is_emulated_f4(const Case& test, std::size_t lane, Bits got) {
  return rounds<Rounding::to_nearest_away>(test, lane, got) || loses_negative_zero(test, lane, got);
}

bool is_emulated_e8m0(const Case& test, std::size_t lane, Bits got) {
  if (test.inputs[1]->bits(lane) == 0) return got == test.inputs[0]->bits(lane);
  return rounds<Rounding::toward_zero>(test, lane, got);
}

bool is_arm_libgcc(const Case& test, std::size_t lane, Bits got) {
  const FloatSubtraction<Bits> steps = steps_of(test, lane, rounding_of(test));
  const bool drops_a_binade = steps.sum < Bits{1} << (kDouble.fraction_bits + 3);
  // The rounding bit is in the low word of a two's complement sum, and only its stickiness is kept.
  return steps.exponent_gap == 33 && drops_a_binade && rounds<Rounding::downward>(test, lane, got);
}

bool is_arm_libgcc_carry(const Case& test, std::size_t lane, Bits got) {
  const FloatSubtraction<Bits> steps = steps_of(test, lane, rounding_of(test));
  const bool carries = steps.sum >= Bits{1} << (kDouble.fraction_bits + 4);
  return steps.exponent_gap == 32 && carries && steps.dropped_bits() == 0b101 &&
         got + 1 == steps.result;
}

// One case may have lanes of both.
bool is_either_in_arm_libgcc(const Case& test, std::size_t lane, Bits got) {
  return is_arm_libgcc(test, lane, got) || is_arm_libgcc_carry(test, lane, got);
}

bool has_type(const Case& test, std::string_view name) {
  return test.inputs[0]->type().format().name == name;
}

}  // namespace

std::vector<Predicate> departures() {
  return {
      {"A1", "rounded toward -infinity when exponents are 33 apart and the result drops a binade",
       "mismatch", [](const Case& test) { return has_type(test, "f64"); }, is_arm_libgcc},
      {"A8", "a sum just above a tie is rounded down when exponents are 32 apart and it carries",
       "mismatch", [](const Case& test) { return has_type(test, "f64"); }, is_arm_libgcc_carry},
      {"A1+A8", "lanes of both", "mismatch", [](const Case& test) { return has_type(test, "f64"); },
       is_either_in_arm_libgcc},
      {"A2", "f4E2M1FN ties go away from zero, and -0 is lost", "mismatch",
       [](const Case& test) { return has_type(test, "f4E2M1FN"); }, is_emulated_f4},
      {"A4", "f8E8M0FNU is truncated, and its least value is widened as 0", "mismatch",
       [](const Case& test) { return has_type(test, "f8E8M0FNU"); }, is_emulated_e8m0},
  };
}

}  // namespace assay::arith::subf
