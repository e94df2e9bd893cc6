#include "vectors/cases/affine/aimed_maps.h"

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "reference/affine/parse.h"
#include "reference/core/text.h"
#include "vectors/cases/affine/maps.h"

namespace assay::affine {
namespace {

using enum Kind;

constexpr std::array kDivisions{floordiv, ceildiv, mod};
constexpr std::array<std::string_view, 3> kDivisionWords{"floordiv", "ceildiv", "mod"};

// X and Y are dims, S and T symbols, A, B and C small constants, P is A * C, and D is `division`.
Expr spelled(Random& random, std::string_view pattern, std::string_view division = {}) {
  const std::int64_t a = random.between(2, 4);
  const std::int64_t c = random.between(2, 8);
  const std::uint64_t x = random.below(2);
  const std::uint64_t s = random.below(2);
  const std::map<char, std::string> words{
      {'X', text("d", x)},     {'Y', text("d", 1 - x)}, {'S', text("s", s)},
      {'T', text("s", 1 - s)}, {'A', text(a)},          {'B', text(random.between(2, 7))},
      {'C', text(c)},          {'P', text(a * c)},      {'D', text(division)}};
  std::string source;
  for (const char letter : pattern)
    source += words.contains(letter) ? words.at(letter) : std::string(1, letter);
  return parse_or_throw(text("(d0, d1)[s0, s1] -> (", source, ")"), "pattern").results[0];
}

std::vector<Expr> neighbours(const Expr& expr) {
  if (expr.is(constant)) return {expr.value() + 1, expr.value() - 1, -expr.value()};
  if (expr.is_leaf()) return {};
  std::vector<Expr> all;
  for (const Kind kind : {add, mul, floordiv, ceildiv, mod}) {
    if (!expr.is(kind)) all.emplace_back(kind, expr.lhs(), expr.rhs());
  }
  for (const Expr& lhs : neighbours(expr.lhs())) all.emplace_back(expr.kind(), lhs, expr.rhs());
  for (const Expr& rhs : neighbours(expr.rhs())) all.emplace_back(expr.kind(), expr.lhs(), rhs);
  return all;
}

// Each variable has a coefficient of its own.
Expr weighted_sum(Random& random, const Map& space) {
  Expr sum = random.between(-9, 9);
  for (std::size_t column = 0; column < space.variables(); ++column) {
    const std::int64_t weight = random.either_sign(static_cast<std::int64_t>(column) + 1);
    sum = Expr(add, sum, Expr(mul, space.variable(column), weight));
  }
  return sum;
}

}  // namespace

Map rule_neighbours(Draw& draw) {
  constexpr std::array kRules{"X - (X floordiv C) * C",
                              "X + (X floordiv C) * -C",
                              "(X floordiv C) * C + X mod C",
                              "(X - X mod C) floordiv C",
                              "(X * P + Y) floordiv C",
                              "(X * P + Y) mod C",
                              "(X * P) ceildiv C",
                              "(X * A + 1) floordiv P",
                              "(X + P) ceildiv C",
                              "(X + (C - 1)) floordiv C",
                              "(X mod P) mod C",
                              "(X mod C) floordiv C",
                              "(X mod P) floordiv C",
                              "(X floordiv A) floordiv C",
                              "(X ceildiv A) ceildiv C",
                              "(X * A) mod P",
                              "(X mod C + Y) mod C",
                              "-(-X floordiv C)",
                              "(X floordiv C) * A + (X floordiv C) * B",
                              "(X floordiv P) * A + (X mod P) floordiv C"};
  Map map = kSpace.with({spelled(draw.random, draw.each(kRules))});
  for (const Expr& neighbour : neighbours(map.results[0])) {
    if (is_usable(neighbour, Purity::pure)) map.results.push_back(neighbour);
  }
  return map;
}

Map cancelling_map(Draw& draw) {
  constexpr std::array kDividends{
      "(S * T) D S",         "S D A + S D B", "(S D A) * S", "(S D A) * B",
      "(S * A) D B + S * C", "(X * S) D S",   "S * (S D A)", "S D S + S",
      "(S * T + S) D S",     "X * S + Y",     "X * S + A",   "(X * S) mod (S * A)",
      "(X * S) mod A",       "X mod S",       "X - X mod S", "(S D A) * T",
      "(X * S) D A",         "X * T + S"};
  const std::string pattern = text("(", draw.each(kDividends), ") D S");
  return kSpace.with({spelled(draw.random, pattern, kDivisionWords.at(draw.digit(2)))});
}

Map hidden_constant_map(Draw& draw) {
  constexpr std::array kPatterns{"X D ((S + A) * 2 - S * 2)", "P D (S + T + A - S - T)",
                                 "(X + Y) D ((S + T) * B + C - S * B - T * B)",
                                 "(X D C) * (S + T + A - S - T)"};
  const std::string_view pattern = draw.each(kPatterns);
  return kSpace.with({spelled(draw.random, pattern, draw.each(kDivisionWords))});
}

Map common_factor_set(Draw& draw) {
  Random& random = draw.random;
  const Expr sum = spelled(random, random.pick({"X", "X + Y", "X * A - S", "X floordiv C + Y"}));
  const std::int64_t factor = random.between(2, 6);
  Map set = kSpace;
  set.is_set = true;
  const auto constrain = [&](std::int64_t scale, std::int64_t offset, bool is_equality) {
    set.results.emplace_back(add, Expr(mul, sum, scale), offset);
    set.is_equality.push_back(is_equality);
  };
  const std::int64_t multiple = factor * random.between(0, 3);
  const std::int64_t inexact = multiple + random.between(1, factor - 1);
  const std::int64_t offset = draw.digit(2) == 0 ? -inexact : inexact;
  switch (draw.digit(6)) {
    case 0: constrain(random.either_sign(factor), offset, true); break;
    case 1:  // bounds that leave one value, two, or none
      constrain(factor, offset, false);
      constrain(-factor, random.between(0, 2 * factor) - offset, false);
      break;
    case 2:  // one bound makes the other redundant
      constrain(factor, offset, false);
      constrain(factor, offset + random.either_sign(factor), false);
      break;
    case 3:  // an equality on the border of an inequality, or beside it
      constrain(factor, multiple, true);
      constrain(factor, multiple + random.between(-1, 1), false);
      break;
    default: constrain(random.either_sign(factor), offset, false);
  }
  return set;
}

Map map_in_other_space(Draw& draw) {
  Random& random = draw.random;
  Map map{.dims = draw.each(std::array<std::size_t, 6>{3, 1, 0, 5, 9, 12})};
  map.symbols = draw.each(std::array<std::size_t, 4>{1, 4, 0, 11});
  const Expr dividend = weighted_sum(random, map);
  const Kind division = random.pick(kDivisions);
  map.results.emplace_back(division, dividend, random.between(2, 8));
  map.results.push_back(weighted_sum(random, map));
  for (int more = random.pick({0, 1, 3, 10}); more > 0 && map.variables() > 0; --more)
    map.results.push_back(map.variable(random.below(map.variables())));
  return map;
}

Map large_constant_map(Draw& draw) {
  Random& random = draw.random;
  const int bits = draw.each(std::array{32, 31, 16, 8, 48, 15, 24, 7, 33, 40});
  const auto large = [&] { return (std::int64_t{1} << bits) + random.between(-1, 1); };
  const Expr x = random_variable(random);
  const Expr y = random_variable(random);
  Map map = kSpace;
  for (const Kind kind : kDivisions) {
    const Expr scaled(mul, x, random.either_sign(large()));
    const Expr shifted(add, x, random.either_sign(large()));
    map.results.emplace_back(kind, Expr(add, scaled, y), random.between(2, 9));
    map.results.emplace_back(kind, shifted, large());
  }
  return map;
}

Map many_locals_map(Draw& draw) {
  Random& random = draw.random;
  const bool nests = draw.digit(2) == 1;
  const std::int64_t count =
      nests ? draw.each(std::array{9, 7, 12}) : draw.each(std::array{17, 34, 66});
  Expr sum = random_variable(random);
  for (std::int64_t i = 0; i < count; ++i) {
    const Expr x = random_variable(random);
    // A nested mod would double the written form at each level.
    sum = nests ? Expr{random.pick({floordiv, ceildiv}), Expr(add, Expr(mul, sum, 7), x),
                       random.between(2, 6)}
                : Expr(add, sum, Expr(random.pick(kDivisions), x, i + 2));
  }
  return kSpace.with({sum});
}

}  // namespace assay::affine
