#include "vectors/cases/affine/edits.h"

#include <algorithm>
#include <functional>
#include <set>
#include <string>
#include <utility>

#include "reference/affine/print.h"
#include "reference/ops/affine/map_op.h"
#include "vectors/cases/affine/maps.h"

namespace assay::affine {
namespace {

// In a larger tree only the nodes nearest the root are tried, until it has become small.
constexpr std::size_t kMostNodesTried = 200;

using Rewrite = std::function<std::optional<Expr>(const Expr&)>;

Expr rewritten(const Expr& expr, const Rewrite& rewrite) {
  if (const std::optional<Expr> other = rewrite(expr)) return *other;
  if (expr.is_leaf()) return expr;
  const Expr lhs = rewritten(expr.lhs(), rewrite);
  return {expr.kind(), lhs, rewritten(expr.rhs(), rewrite)};
}

Map rewritten(Map map, const Rewrite& rewrite) {
  for (Expr& result : map.results) result = rewritten(result, rewrite);
  return map;
}

// Breadth first. They point into the map.
std::vector<const Expr*> upper_nodes(const Map& map) {
  std::vector<const Expr*> nodes;
  for (const Expr& result : map.results) nodes.push_back(&result);
  for (std::size_t i = 0; i < nodes.size() && nodes.size() < kMostNodesTried; ++i) {
    if (!nodes[i]->is_leaf()) nodes.insert(nodes.end(), {&nodes[i]->lhs(), &nodes[i]->rhs()});
  }
  return nodes;
}

std::vector<Expr> simpler_than(const Expr& node, const Map& space) {
  if (node.is(Kind::constant)) {
    const std::int64_t value = node.value();
    return {1, 2, 3, value / 2, value - (value < 0 ? -1 : 1), 0};
  }
  std::vector<Expr> others{1, 2};
  if (space.dims > 0) others.emplace_back(Kind::dim, 0);
  if (space.symbols > 0) others.emplace_back(Kind::symbol, 0);
  if (!node.is_leaf()) others.insert(others.end(), {node.lhs(), node.rhs()});
  return others;
}

Map with_results(const Map& map, const std::function<bool(std::size_t)>& keeps) {
  Map part{map.dims, map.symbols, {}, map.is_set};
  for (std::size_t i = 0; i < map.results.size(); ++i) {
    if (!keeps(i)) continue;
    part.results.push_back(map.results[i]);
    if (map.is_set) part.is_equality.push_back(map.is_equality[i]);
  }
  return part;
}

std::vector<Map> smaller_than(const Map& map) {
  std::vector<Map> maps{map, Map{map.dims, map.symbols, map.results}};
  for (std::size_t i = 0;
       map.results.size() > 1 && i < std::min(map.results.size(), kMostNodesTried); ++i) {
    maps.push_back(with_results(map, [&](std::size_t other) { return other == i; }));
    maps.push_back(with_results(map, [&](std::size_t other) { return other != i; }));
  }
  for (const Expr* node : upper_nodes(map)) {
    if (!node->is_leaf()) maps.push_back({map.dims, map.symbols, {*node}});
    // A rule fires where two parts are equal, so equal parts also change together; c goes with -c.
    for (const Expr& other : simpler_than(*node, map)) {
      maps.push_back(rewritten(
          map, [&](const Expr& e) { return &e == node ? std::optional(other) : std::nullopt; }));
      maps.push_back(rewritten(map, [&](const Expr& e) -> std::optional<Expr> {
        if (e == *node) return other;
        const bool is_opposite =
            node->is(Kind::constant) && node->value() > 1 && e.is_constant(-node->value());
        return is_opposite ? std::optional<Expr>(-other.value()) : std::nullopt;
      }));
    }
  }
  return maps;
}

// A case with points loses their coordinates along with the variables.
Case without_unused_variables(Case test, const Map& map) {
  Map space;
  std::vector<std::size_t> kept;
  std::vector<Expr> renamed;
  for (std::size_t column = 0; column < map.variables(); ++column) {
    const Expr variable = map.variable(column);
    std::size_t& count = variable.is(Kind::dim) ? space.dims : space.symbols;
    renamed.emplace_back(variable.kind(), static_cast<std::int64_t>(count));
    const auto uses_it = [&](const Expr& result) {
      return result.contains([&](const Expr& e) { return e == variable; });
    };
    if (std::ranges::none_of(map.results, uses_it)) continue;
    ++count;
    kept.push_back(column);
  }
  Map smaller = rewritten(map, [&](const Expr& e) {
    return is_variable(e) ? std::optional(renamed[map.column_of(e)]) : std::nullopt;
  });
  smaller.dims = space.dims;
  smaller.symbols = space.symbols;
  test.attributes.set("map", to_text(smaller));
  if (test.inputs.empty()) return test;
  const Tensor& points = *test.inputs[0];
  Shape shape = points.shape();
  shape.back() = std::ssize(kept);
  Tensor fewer(points.type(), shape);
  for (std::size_t lane = 0; lane < fewer.size(); ++lane)
    fewer.set_bits(lane,
                   points.bits(lane / kept.size() * map.variables() + kept[lane % kept.size()]));
  test.inputs[0] = std::move(fewer);
  return test;
}

}  // namespace

std::vector<Case> smaller_maps(const Case& valid) {
  const Map map = map_of(valid);
  std::set<std::pair<std::size_t, std::string>> texts;
  for (const Map& smaller : smaller_than(map)) {
    std::string spelled = to_text(smaller);
    texts.emplace(spelled.size(), std::move(spelled));
  }
  std::vector<Case> cases;
  for (const auto& [size, spelled] : texts)
    cases.emplace_back(valid).attributes.set("map", spelled);
  cases.push_back(without_unused_variables(valid, map));
  return cases;
}

Case with_map_mutated(Random& random, const Case& valid) {
  constexpr std::size_t kLargestMutated = 80;
  Case test = valid;
  Map map = map_of(valid);
  if (map.results.empty()) return test;
  // New leaves come from the generators' space, which a shrunk map may have left.
  if (test.inputs.empty()) {
    map.dims = std::max(map.dims, kSpace.dims);
    map.symbols = std::max(map.symbols, kSpace.symbols);
  }
  Expr& result = map.results[random.below(map.results.size())];
  // Constants change by sums and products, so wide ones stay as they are.
  const auto is_wide = [](const Expr& e) {
    return e.is(Kind::constant) && !std::in_range<std::int32_t>(e.value());
  };
  if (result.size() > kLargestMutated || result.contains(is_wide)) return test;
  result = mutated(random, result, random.pick({Purity::pure, Purity::semi_affine}));
  test.attributes.set("map", to_text(map));
  return test;
}

}  // namespace assay::affine
