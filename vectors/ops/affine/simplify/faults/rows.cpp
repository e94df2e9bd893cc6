// The rows are right, and the map or set is rebuilt from them wrongly.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <tuple>
#include <variant>
#include <vector>

#include "reference/affine/flatten.h"
#include "reference/affine/fold.h"
#include "reference/affine/integer.h"
#include "reference/ops/affine/map_op.h"
#include "vectors/ops/affine/simplify/faults/rewriting.h"

namespace assay::affine::simplify {
namespace {

using enum Kind;

using RowRule = Row (*)(const Flattening& flat, std::size_t result);

Fault::Run changing_rows(bool (*applies)(const Map&), RowRule rule) {
  return [=](const Case& valid, Trace* /*trace*/) -> std::optional<FaultEffect> {
    const Map map = map_of(valid);
    if (!applies(map)) return std::nullopt;
    auto result = flatten_map(map);
    auto* flat = std::get_if<Flattening>(&result);
    if (!flat) return std::nullopt;
    std::vector<Row> rows;
    for (std::size_t i = 0; i < flat->rows.size(); ++i) rows.push_back(rule(*flat, i));
    if (rows == flat->rows) return std::nullopt;
    flat->rows = rows;
    return answer_with(simplified(*flat));
  };
}

bool is_semi_affine(const Map& map) { return !std::ranges::all_of(fold(map).results, is_pure); }
bool is_semi_affine_map(const Map& map) { return !map.is_set && is_semi_affine(map); }
bool is_set(const Map& map) { return map.is_set; }

// The terms of a semi-affine sum are sorted by the positions of their variables.
using SortKey = std::optional<std::tuple<Kind, std::int64_t, std::int64_t>>;

SortKey key_without_operator(const Expr& term) {
  if (term.is_leaf() || !is_variable(term.lhs()) || !term.rhs().is(symbol)) return std::nullopt;
  return {{term.lhs().kind(), term.lhs().value(), term.rhs().value()}};
}

SortKey key_without_divisor(const Expr& term) {
  const Expr& variable = is_quotient(term) && term.rhs().is(constant) ? term.lhs() : term;
  if (!is_variable(variable)) return std::nullopt;
  return {{variable.kind(), variable.value(), 0}};
}

// A term whose key is taken comes out as a copy of the term that took it.
template <SortKey (*KeyOf)(const Expr&)>
Row sorted_by(const Flattening& flat, std::size_t result) {
  const Row& right = flat.rows[result];
  if (is_pure(flat.folded.results[result])) return right;
  const std::size_t variables = flat.folded.variables();
  Row row = right;
  std::map<SortKey, std::size_t> owners;
  for (std::size_t column = 0; column + 1 < row.size(); ++column) {
    if (right[column] == 0) continue;
    const SortKey key = KeyOf(column < variables ? flat.folded.variable(column)
                                                 : flat.locals[column - variables].text);
    const std::size_t owner = key ? owners.emplace(key, column).first->second : column;
    if (owner == column) continue;
    row[owner] = (Integer(row[owner]) + right[owner]).narrow().value_or(0);
    row[column] = 0;
  }
  return row;
}

template <bool IsEquality>
Row divided_by_gcd(const Flattening& flat, std::size_t result) {
  Row row = flat.rows[result];
  if (flat.folded.is_equality[result] != IsEquality) return row;
  Integer common = 0;
  for (std::size_t i = 0; i + 1 < row.size(); ++i) common = gcd(common, row[i]);
  const std::int64_t divisor = common.narrow().value_or(0);
  if (divisor <= 1 || row.back() % divisor == 0) return row;
  for (std::int64_t& entry : row) entry /= divisor;
  return row;
}

std::optional<FaultEffect> dropping_constraints(const Case& valid, Trace* /*trace*/) {
  const Map map = map_of(valid);
  if (!map.is_set || !is_semi_affine(map)) return std::nullopt;
  return answer_with({.dims = map.dims, .symbols = map.symbols, .is_set = true});
}

// A divisor that folding leaves as a tree, and that flattening finds to be a constant.
std::optional<FaultEffect> crashing_on_hidden_constant(const Case& valid, Trace* /*trace*/) {
  const Map map = map_of(valid);
  if (!is_semi_affine(map)) return std::nullopt;
  const auto result = flatten_map(map);
  const auto* flat = std::get_if<Flattening>(&result);
  const auto has_constant_divisor = [](const Local& local) {
    return local.is_opaque && divides(local.kind) &&
           std::all_of(local.rhs.begin(), local.rhs.end() - 1,
                       [](std::int64_t entry) { return entry == 0; });
  };
  if (!flat || std::ranges::none_of(flat->locals, has_constant_divisor)) return std::nullopt;
  return FaultEffect::suffers(Misbehaviour::crashes);
}

}  // namespace

Faults row_faults() {
  return {
      {"simplify-key-lacks-operator", "two terms on the same dim and symbol get one sort key (W5)",
       changing_rows(is_semi_affine_map, sorted_by<key_without_operator>)},
      {"simplify-key-lacks-divisor", "a variable and its quotient get one sort key",
       changing_rows(is_semi_affine_map, sorted_by<key_without_divisor>)},
      {"simplify-drops-constraints", "a semi-affine set loses every constraint (W10)",
       dropping_constraints},
      {"simplify-tightening-truncates", "an inequality over its gcd has its constant truncated",
       changing_rows(is_set, divided_by_gcd<false>)},
      {"simplify-equality-rounded", "an equality is divided by a gcd that its constant lacks",
       changing_rows(is_set, divided_by_gcd<true>)},
      {"simplify-hidden-constant-divisor", "a crash when a divisor simplifies to a constant",
       crashing_on_hidden_constant},
  };
}

}  // namespace assay::affine::simplify
