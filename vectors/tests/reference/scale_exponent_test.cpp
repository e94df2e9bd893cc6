#include "reference/numeric/scale_exponent.h"

#include <gtest/gtest.h>
#include <mpfr.h>

#include <cmath>

#include "vectors/cases/values.h"

namespace assay::tfl::sub {
namespace {

float correctly_rounded_log(float x) {
  __mpfr_struct number;
  mpfr_init2(&number, 24);
  mpfr_set_flt(&number, x, MPFR_RNDN);
  mpfr_log(&number, &number, MPFR_RNDN);
  const float result = mpfr_get_flt(&number, MPFR_RNDN);
  mpfr_clear(&number);
  return result;
}

std::optional<int> by_the_formula(float scale) {
  const float g = correctly_rounded_log(scale) * (1 / correctly_rounded_log(2));
  if (std::abs(g - std::round(g)) < 0.001F) return static_cast<int>(std::round(g));
  return std::nullopt;
}

// Each step of the formula is monotonic, so the edges of a window decide all of it.
TEST(ScaleExponent, EveryWindowEndsWhereTheFormulaSays) {
  for (int k = -149; k <= 128; ++k) {
    const ScaleWindow window = scale_window(k);
    EXPECT_EQ(by_the_formula(window.least), k);
    EXPECT_EQ(by_the_formula(window.greatest), k);
    for (const float scale : {step_float(window.least, -1), window.least, window.greatest,
                              step_float(window.greatest, 1)}) {
      EXPECT_EQ(scale_exponent(scale), by_the_formula(scale)) << scale;
    }
  }
}

TEST(ScaleExponent, OnlyPositiveFiniteScalesHaveOne) {
  for (const float scale : {0.0F, -0.0F, -1.0F, INFINITY, NAN}) EXPECT_FALSE(scale_exponent(scale));
}

}  // namespace
}  // namespace assay::tfl::sub
