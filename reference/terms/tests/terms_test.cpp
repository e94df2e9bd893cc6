#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <bit>
#include <cmath>

#include "reference/numeric/soft_float.h"
#include "reference/terms/floats.h"
#include "reference/terms/tests/random_terms.h"

namespace assay::terms {
namespace {

RC_GTEST_PROP(Terms, EveryRewriteAndEvaluatorKeepsTheValue, (std::uint32_t seed)) {
  for (const std::vector<int>& widths :
       {std::vector{1, 2, 3}, {1, 4, 8, 64}, {1, 63, 65, 128}, {1, 7, 130}}) {
    RandomTerms terms(seed, widths);
    for (int i = 0; i < 20; ++i) {
      const auto [term, value] = terms.any(terms.any_width(), 1 + i % 4);
      RC_ASSERT(Valuation(terms.point)(term) == value);
      const Trial trial(differ(term, term.like(value)));
      const auto is_narrow = [](Term variable) { return variable.width() <= 128; };
      if (!std::ranges::all_of(trial.variables(), is_narrow)) continue;
      RC_ASSERT(trial
                    .first_where_false(
                        1,
                        [&](std::size_t variable, std::uint64_t, std::span<Bits> out) {
                          out[0] = low_bits_of(terms.point.at(trial.variables()[variable].id()));
                        })
                    .has_value());
    }
  }
}

template <typename Float, typename Code>
void check_against_the_hardware(const FloatFormat& format, Random& random) {
  const auto draw = [&] {
    const std::uint64_t any = random.next();
    const auto fraction = static_cast<Code>(random.one_in(2) ? any : any << random.below(64)) &
                          static_cast<Code>(low_bits(format.fraction_bits));
    const auto field =
        static_cast<Code>(random.pick({0, 1, 2, format.bias - 1, format.bias, format.bias + 9,
                                       2 * format.bias, 2 * format.bias + 1}));
    return static_cast<Code>(fraction | field << format.fraction_bits |
                             (random.one_in(2) ? static_cast<Code>(format.sign_mask()) : 0));
  };
  const Code a = draw();
  const Code b = draw();
  const auto x = std::bit_cast<Float>(a);
  const auto y = std::bit_cast<Float>(b);
  Graph graph;
  const Real p = unpack(graph.constant(format.width(), a), format);
  const Real q = unpack(graph.constant(format.width(), b), format);
  const auto is = [&](const Real& ours, Float theirs) {
    const Bits code = low_bits_of(pack(ours, format).code.value());
    return std::isnan(theirs) ? format.is_nan(code) : code == std::bit_cast<Code>(theirs);
  };
  RC_ASSERT(is(sum(p, q), x + y));
  RC_ASSERT(is(product(p, q), x * y));
  RC_ASSERT(is(quotient(p, q), x / y));
  RC_ASSERT(is(remainder(p, q, format), std::fmod(x, y)));
  RC_ASSERT(is(from_integer(graph.constant(format.width(), a), false), static_cast<Float>(a)));
  const bool fits = x > -32769 && x < 32768;
  RC_ASSERT(to_integer(p, 16, true).is_out_of_range.is_zero() == fits);
  if (fits) RC_ASSERT(as_signed(to_integer(p, 16, true).value.value(), 16) == static_cast<int>(x));
  if (!std::isnan(x))
    RC_ASSERT(pack(p, kSingle).code.value() == std::bit_cast<std::uint32_t>(static_cast<float>(x)));
}

RC_GTEST_PROP(TermFloats, AgreeWithTheHardware, (std::uint32_t seed)) {
  Random random(seed, "floats");
  for (int i = 0; i < 4; ++i) {
    check_against_the_hardware<float, std::uint32_t>(kSingle, random);
    check_against_the_hardware<double, std::uint64_t>(kDouble, random);
  }
}

RC_GTEST_PROP(TermFloats, SubtractAsTheProvedSubtractionDoesInEveryFormat, (std::uint32_t seed)) {
  Random random(seed, "subtraction");
  for (const FloatFormat& format : kFloatFormats) {
    Graph graph;
    const auto draw = [&] {
      const Number high = Number(random.next()) << 64;
      return canonical(graph.constant(format.width(), high + random.next()), format);
    };
    const Term a = draw();
    const Term b =
        random.one_in(2) ? draw() : canonical(a ^ static_cast<int>(random.below(16)), format);
    const Rounding rounding = random.pick({Rounding::to_nearest_even, Rounding::upward,
                                           Rounding::toward_zero, Rounding::to_nearest_away});
    Real minus_b = unpack(b, format);
    minus_b.is_negative = !minus_b.is_negative;
    const Packed ours = pack(sum(unpack(a, format), minus_b), format, rounding);
    const Bits theirs = SoftFloat<Bits>(format)
                            .subtract(low_bits_of(a.value()), low_bits_of(b.value()), rounding)
                            .result;
    if (ours.has_no_code.is_zero()) {
      RC_ASSERT(ours.code.value() == number_of(theirs));
    } else {
      RC_ASSERT(format.is_nan(theirs));
    }
  }
}

}  // namespace
}  // namespace assay::terms
