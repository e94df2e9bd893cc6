// Families aimed at the values of the types that are not quantized.
#include <bit>

#include "vectors/cases/values.h"
#include "vectors/derived/elementwise/recipe.h"
#include "vectors/derived/elementwise/rows.h"

namespace assay::elementwise {
namespace {

constexpr std::uint32_t kSign = 1U << 31;
constexpr int kFraction = 23;

Bits float_bits(float value) { return std::bit_cast<std::uint32_t>(value); }

// A fraction that is random, or a run of ones, or a single bit: the last two make long carries.
std::uint32_t any_fraction(Random& random) {
  const auto bit = std::uint32_t{1} << random.below(kFraction);
  const auto noise = static_cast<std::uint32_t>(random.next());
  return random.pick({noise, noise, bit, bit - 1, ~(bit - 1), 0U}) & ((1U << kFraction) - 1);
}

std::uint32_t positive_float(Random& random, std::int64_t field) {
  return static_cast<std::uint32_t>(field) << kFraction | any_fraction(random);
}

Operands in_any_order_and_sign(Random& random, std::uint32_t x, std::uint32_t y) {
  if (random.one_in(2)) std::swap(x, y);
  return {x ^ (random.one_in(2) ? kSign : 0), y ^ (random.one_in(2) ? kSign : 0)};
}

template <typename Lanes>
Case unclamped_row(Draw& draw, Lanes lanes) {
  Recipe recipe{draw.op, draw.type};
  recipe.set_length(ordinary_length(draw.random));
  return recipe.make_from([&](std::size_t) { return lanes(); });
}

// One pair in every lane of a row long enough for any vector body and a tail, or alone.
Case special_pairs(Draw& draw) {
  static const std::vector<Bits> specials = special_floats(kSingle);
  const std::size_t count = specials.size();
  const std::size_t pair = draw.digit(count * count) * 27 % (count * count);
  Recipe recipe{draw.op, draw.type};
  recipe.activation = draw.each(kActivations);
  recipe.set_length(draw.digit(2) == 0 ? 19 + 16 * draw.random.between(0, 3) : 1);
  if (recipe.a_shape[0] > 1) sometimes_scalar(draw.random, recipe);
  return recipe.make_from(
      [&](std::size_t) { return Operands{specials[pair / count], specials[pair % count]}; });
}

Case special_lanes(Draw& draw) {
  static const std::vector<Bits> specials = special_floats(kSingle);
  Random& random = draw.random;
  Recipe recipe{draw.op, draw.type};
  recipe.activation = draw.each(kActivations);
  recipe.set_length(random.between(2, 80));
  sometimes_scalar(random, recipe);
  const auto value = [&] {
    return random.one_in(2) ? random.pick(specials) : ordinary_value(random, recipe);
  };
  return recipe.make_from([&](std::size_t) { return Operands{value(), value()}; });
}

Case float_ties(Draw& draw) {
  Random& random = draw.random;
  const auto gap = static_cast<std::int64_t>(draw.digit(28) * 11 % 28);
  return unclamped_row(draw, [&] {
    const std::int64_t field = random.between(30, 250);
    const std::uint32_t larger = positive_float(random, field);
    std::uint32_t smaller = positive_float(random, field - gap);
    // The bits that alignment shifts out become a half, of this binade or the next one down.
    const std::int64_t lost = std::min<std::int64_t>(gap - random.between(0, 1), kFraction);
    if (lost > 0) smaller = (smaller >> lost << lost) | 1U << (lost - 1);
    if (gap > kFraction) smaller = smaller >> kFraction << kFraction;
    smaller += random.pick({0U, 0U, 1U, ~0U});
    return in_any_order_and_sign(random, larger, smaller);
  });
}

Case cancellation(Draw& draw) {
  Random& random = draw.random;
  return unclamped_row(draw, [&] {
    const std::int64_t field = random.one_in(3) ? random.between(2, 26) : random.between(2, 252);
    const std::uint32_t x = positive_float(random, field);
    const std::int64_t reach = std::int64_t{1} << random.below(kFraction);
    const auto y = static_cast<std::uint32_t>(x + random.between(-reach, reach));
    const std::uint32_t sign = random.one_in(2) ? kSign : 0;
    return Operands{x | sign, y | sign};
  });
}

template <int least_field, int greatest_field>
Case within_exponents(Draw& draw) {
  Random& random = draw.random;
  return unclamped_row(draw, [&] {
    const std::uint32_t x = positive_float(random, random.pick({least_field, greatest_field}));
    const std::uint32_t y = positive_float(random, random.between(least_field, greatest_field));
    return in_any_order_and_sign(random, x, y);
  });
}

Case plain_bounds(Draw& draw) {
  Random& random = draw.random;
  Recipe recipe = ordinary_recipe(draw);
  recipe.activation = kActivations[1 + draw.digit(3)];
  return recipe.make_from([&](std::size_t) {
    const std::int64_t bound = random.pick({-1, 0, 1, 6});
    const std::int64_t nudge = random.between(-2, 2);
    const std::int64_t b = random.pick({0, 0, 1, -3});
    if (draw.type != kF32)
      return Operands{static_cast<Bits>(bound + nudge + b), static_cast<Bits>(b)};
    const auto a = static_cast<float>(bound + b);
    const Bits beside_zero = static_cast<Bits>(std::abs(nudge)) | (random.one_in(2) ? kSign : 0);
    return Operands{a == 0 ? beside_zero : float_bits(a) + nudge,
                    float_bits(static_cast<float>(b))};
  });
}

// Whole numbers and halves of every size, and their neighbours.
Case halves(Draw& draw) {
  Random& random = draw.random;
  return unclamped_row(draw, [&] {
    const std::int64_t reach = std::int64_t{1}
                               << random.pick<std::int64_t>({1, 2, 3, random.between(4, 33)});
    const float half = static_cast<float>(random.between(1, reach)) / 2;
    const Bits size = float_bits(half) + random.pick({0, 0, 0, 1, -1});
    return Operands{random.one_in(2) ? size : size | kSign, 0};
  });
}

Case each_exponent(Draw& draw) {
  Random& random = draw.random;
  Recipe recipe{draw.op, draw.type};
  recipe.set_length(255);
  return recipe.make_from([&](std::size_t lane) {
    const std::uint32_t size = positive_float(random, static_cast<std::int64_t>(lane));
    return in_any_order_and_sign(random, size, size);
  });
}

Case wrap_around(Draw& draw) {
  Random& random = draw.random;
  Recipe recipe = ordinary_recipe(draw);
  recipe.activation = draw.each(kActivations);
  sometimes_scalar(random, recipe);
  const auto value = [&] {
    const Bits anchor =
        random.pick<std::int64_t>({draw.type.min(), draw.type.max(), 0, draw.type.max() / 2});
    return anchor + random.between(-3, 3);
  };
  return recipe.make_from([&](std::size_t) { return Operands{value(), value()}; });
}

// Around each power of two: a borrow between halves, a compare of one half, a detour by a float.
Case wide_values(Draw& draw) {
  Random& random = draw.random;
  Recipe recipe = ordinary_recipe(draw);
  recipe.activation = draw.each(kActivations);
  sometimes_scalar(random, recipe);
  const auto value = [&]() -> Bits {
    const std::int64_t any = random.between(0, draw.type.width() - 3);
    const std::int64_t bit = random.one_in(3) ? draw.type.width() / 2 - random.between(0, 1) : any;
    const std::int64_t power = random.one_in(4) ? 0 : random.either_sign(std::int64_t{1} << bit);
    return power + random.between(-3, 3);
  };
  return recipe.make_from([&](std::size_t) { return Operands{value(), value()}; });
}

Case ignored_activation(Draw& draw) {
  Recipe recipe = ordinary_recipe(draw);
  recipe.activation = draw.each(std::array{"TANH", "SIGN_BIT"});
  return recipe.make(draw.random);
}

}  // namespace

Rows plain_value_rows() {
  return {
      {"special-pairs",
       "infinity kept, NaN clamped, -0 lost: each pair under each activation, in body and tail",
       special_pairs,
       {{kF32, 3200, 24}},
       two_inputs},
      {"special-lanes",
       "a special value that disturbs its neighbours",
       special_lanes,
       {{kF32, 300, 16}},
       any_value},
      {"float-ties",
       "wrong rounding, or a lost sticky bit, at each exponent gap",
       float_ties,
       {{kF32, 560, 14}},
       two_inputs},
      {"cancellation",
       "wrong normalization; the sign of a zero",
       cancellation,
       {{kF32, 200, 6}},
       two_inputs},
      {"subnormals", "flushing to zero", within_exponents<0, 2>, {{kF32, 150, 6}}, any_value},
      {"overflow",
       "infinity in place of the largest finite value",
       within_exponents<229, 254>,
       {{kF32, 150, 6}},
       any_value},
      {"halves", "a wrong rounding to a whole number", halves, {{kF32, 200, 0}}, one_plain_input},
      {"exponents",
       "a reduction of the argument that fails at some size",
       each_exponent,
       {{kF32, 100, 0}},
       one_plain_input},
      {"activation-bounds", "a missing or wrong bound", plain_bounds,
       for_each_type({kF32, kI32, kI64}, 150, 6), an_activation},
      {"wrap-around", "saturating, or clamping before the wrap", wrap_around,
       for_each_type({kI32, kI64}, 200, 8), any_value},
      {"wide-values", "too few bits in the subtraction or the clamp", wide_values,
       for_each_type({kI32, kI64}, 300, 8), any_value},

      {"ignored-activation", "TANH or SIGN_BIT applied", ignored_activation,
       for_each_type({kEveryType.begin(), kEveryType.end()}, 8, 1), an_activation},
  };
}

}  // namespace assay::elementwise
