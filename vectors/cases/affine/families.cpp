#include "vectors/cases/affine/families.h"

#include <array>
#include <cstdint>

#include "reference/affine/print.h"
#include "vectors/cases/affine/aimed_maps.h"
#include "vectors/cases/affine/maps.h"

namespace assay::affine {
namespace {

using enum Purity;

Case case_of(const OpDescriptor& op, Random& random, const std::string& map,
             const Map& space = kSpace) {
  Case test(op);
  test.attributes.set("map", map);
  if (op.input_roles.empty()) return test;
  Tensor points(kIndex, {8, static_cast<std::int64_t>(space.variables())});
  for (std::size_t lane = 0; lane < points.size(); ++lane) {
    const std::int64_t reach = random.pick({3, 3, 40, 40, 5000});
    const bool is_symbol = lane % space.variables() >= space.dims;
    points.set_integer(lane, random.between(is_symbol && !random.one_in(8) ? 1 : -reach, reach));
  }
  test.inputs.emplace_back(points);
  return test;
}

Case case_of(Draw& draw, const std::string& map) { return case_of(*draw.op, draw.random, map); }
Case case_of(Draw& draw, const Map& map) {
  return case_of(*draw.op, draw.random, to_text(map), map);
}

template <Map (*Make)(Draw&)>
Case aimed(Draw& draw) {
  return case_of(draw, Make(draw));
}

template <Purity purity>
Case random_map(Draw& draw) {
  return case_of(
      draw, kSpace.with({random_expr(
                draw.random, 2 + static_cast<int>(draw.digit(purity == pure ? 5 : 3)), purity)}));
}

template <Purity purity>
Case near_miss_map(Draw& draw) {
  return case_of(draw, kSpace.with({near_miss(draw.random, purity)}));
}

Case shared_locals(Draw& draw) {
  Random& random = draw.random;
  const Expr shared = random_expr(random, static_cast<int>(random.between(0, 2)), pure);
  const std::int64_t divisor = random.between(2, 8);
  Map map = kSpace;
  for (std::int64_t results = random.between(2, 4); results > 0; --results) {
    const std::int64_t scale = random.pick({1, 1, 2, 3});
    const Expr local(random.pick({Kind::floordiv, Kind::ceildiv, Kind::mod}),
                     Expr(Kind::mul, shared, scale), divisor * scale);
    map.results.push_back(random.one_in(2) ? local
                                           : Expr(Kind::add, local, random_expr(random, 1, pure)));
  }
  return case_of(draw, map);
}

template <Purity purity>
Case random_set(Draw& draw) {
  Map map = kSpace;
  for (std::size_t constraints = 1 + draw.digit(3); constraints > 0; --constraints) {
    map.results.push_back(
        random_expr(draw.random, static_cast<int>(draw.random.between(1, 2)), purity));
  }
  return case_of(draw, as_set(draw.random, map));
}

Case wide_coefficients(Draw& draw) {
  Random& random = draw.random;
  const auto wide = [&] {
    const std::int64_t power = std::int64_t{1} << random.between(24, 40);
    return Expr(power + random.between(-1, 1));
  };
  const Expr sum(Kind::add, Expr{Kind::mul, random_variable(random), wide()},
                 1 + static_cast<std::int64_t>(draw.digit(3)));
  const Expr product(Kind::mul, sum, wide());
  return case_of(
      draw, kSpace.with({Expr{random.pick({Kind::add, Kind::floordiv, Kind::ceildiv, Kind::mod}),
                              product, random.between(2, 9)}}));
}

// Only divisions, so that no value leaves int64.
Case wide_points(Draw& draw) {
  Random& random = draw.random;
  const Expr divisor = draw.digit(2) == 0 ? Expr(random.between(2, 9)) : Expr(Kind::symbol, 0);
  Map map{.dims = 1, .symbols = 1};
  for (const Kind kind : {Kind::floordiv, Kind::ceildiv, Kind::mod})
    map.results.emplace_back(kind, Expr(Kind::dim, 0), divisor);
  Case test = case_of(draw, map);
  const auto wide = [&] {
    const std::int64_t limit = INT64_MAX >> random.pick({0, 0, 1, 9, 10, 31, 32, 38});
    return limit - random.between(limit == INT64_MAX ? 0 : -3, 3);
  };
  Tensor& points = *test.inputs[0];
  for (std::size_t lane = 0; lane < points.size(); lane += 2) {
    const std::int64_t dividend = wide();
    points.set_integer(lane, random.one_in(2) ? dividend : -dividend - 1);
    points.set_integer(lane + 1, random.one_in(2) ? wide() : random.between(1, 9));
  }
  return test;
}

Case notation(Draw& draw) {
  constexpr std::array kTexts{
      "#map = affine_map<(i, j)[N, M] -> (-i floordiv 2, j - i floordiv 2)> // minus binds "
      "tightest",
      "(i, j)[N, M] -> (2 * i mod 3, i floordiv 2 * 2,\n  // to the left\n  j - i - N)",
      "(mod, j$)[a.b, _] -> (mod mod 0x10, - - j$, (mod - mod) * j$)",
      "affine_map<(s0, s1)[d0, d1] -> (s0 * d0 + s1 ceildiv (2 + 3))>", "(i, j)[N, M] -> (7)"};
  return case_of(draw, draw.each(kTexts));
}

Case bad_text(Draw& draw) {
  constexpr std::array kResults{"i", "i * j", "i / 2", "N mod j", "k", "+i", "9223372036854775808"};
  const std::size_t kind = draw.digit(kResults.size());
  Case test = case_of(draw, text("(i, j)[N, M] -> (", kResults[kind], ")"));
  if (kind == 0) test.inputs.emplace_back(Tensor(kIndex, {}));
  return test;
}

Case undefined(Draw& draw) {
  return case_of(
      draw,
      text("(i, j)[N, M] -> (",
           draw.each(std::array{"i mod 0", "(i floordiv -2) * 0", "i ceildiv (N - N)"}), ")"));
}

}  // namespace

Families map_families(const OpDescriptor& op, std::size_t divisor) {
  const bool has_points = !op.input_roles.empty();
  Families all;
  const auto add = [&](std::string_view subject, std::string_view name, std::string_view catches,
                       Case (*make)(Draw&), std::size_t standard, std::size_t smoke) {
    all.push_back(
        {std::string(name), catches, make, {{kIndex, standard, smoke}}, has_points ? "" : subject});
  };
  add("map", "near-rule", "a fold that fires on what only looks like its pattern",
      near_miss_map<pure>, 4000 / divisor, 40);
  add("map", "near-semi-rule", "the same, where symbols cancel and terms are sorted",
      near_miss_map<semi_affine>, 4000 / divisor, 60);
  add("map", "pure", "a slip in flattening or rebuilding", random_map<pure>, 1500 / divisor, 15);
  add("map", "semi-affine", "the same with opaque locals", random_map<semi_affine>, 1000 / divisor,
      15);
  add("map", "shared-locals", "a local reused wrongly between results", shared_locals,
      600 / divisor, 10);
  add("set", "pure-set", "a constraint tightened or dropped wrongly", random_set<pure>,
      800 / divisor, 12);
  add("set", "semi-affine-set", "constraints that are not linear, lost", random_set<semi_affine>,
      200 / divisor, 6);
  add("map", "wide-coefficients", "64-bit wrapping; disputed where a value leaves int64",
      wide_coefficients, 60, 6);
  add("map", "notation", "precedence, names and comments", notation, 5, 5);
  add("map", "bad-text", "a parser that takes too much", bad_text, 7, 7);
  if (!has_points)
    add("map", "undefined", "nothing: no point has a value, so these are not run", undefined, 3, 3);
  add("map", "rule-neighbours", "a fold that skips one test: every change of one token",
      aimed<rule_neighbours>, 80 / divisor, 0);
  add("map", "cancelling", "a symbol cancelled through what is no multiple of it",
      aimed<cancelling_map>, 72 / divisor, 1);
  add("map", "hidden-constants", "a divisor or factor that only flattening finds constant",
      aimed<hidden_constant_map>, 16 / divisor, 1);
  add("set", "common-factors", "constraints divided by their gcd, or merged, wrongly",
      aimed<common_factor_set>, 48 / divisor, 1);
  add("map", "spaces", "columns mixed up at other numbers of dims, symbols and results",
      aimed<map_in_other_space>, 48 / divisor, 1);
  add("map", "large-constants", "constants cut to fewer bits, or taken for powers of two",
      aimed<large_constant_map>, 40 / divisor, 1);
  add("map", "many-locals", "a fixed room for locals or for nesting", aimed<many_locals_map>,
      12 / divisor, 0);
  if (has_points)
    add("map", "wide-points", "division in fewer bits, in floats, or by a sum that overflows",
        wide_points, 24, 1);
  return all;
}

Case arbitrary_case(const OpDescriptor& op, Random& random) {
  const Purity purity = random.pick({pure, semi_affine});
  Map map = kSpace;
  for (int results = random.pick({1, 1, 1, 2, 3}); results > 0; --results) {
    map.results.push_back(
        random.one_in(2) ? near_miss(random, purity)
                         : random_expr(random, static_cast<int>(random.between(1, 5)), purity));
  }
  if (random.one_in(20)) map.results[0] = mutated(random, map.results[0], purity);
  return case_of(op, random, to_text(random.one_in(8) ? as_set(random, map) : map));
}

}  // namespace assay::affine
