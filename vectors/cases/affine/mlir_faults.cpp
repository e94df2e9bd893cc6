#include "vectors/cases/affine/mlir_faults.h"

#include <algorithm>
#include <set>

#include "reference/affine/flatten.h"
#include "reference/affine/fold.h"
#include "reference/ops/affine/map_op.h"
#include "vectors/cases/affine/mlir_answers.h"

namespace assay::affine {
namespace {

using enum Kind;

// MLIR sees each subexpression folded, before what encloses it may fold it away.
template <bool (*pattern)(const Expr&)>
bool has(const Case& test) {
  return std::ranges::any_of(map_of(test).results, [](const Expr& result) {
    return result.contains([](const Expr& part) { return fold(part).contains(pattern); });
  });
}

// The pass that cancels symbols runs only on results that are not pure.
template <bool (*pattern)(const Expr&)>
bool has_in_semi_affine(const Case& test) {
  const Map map = fold(map_of(test));
  return !map.is_set && std::ranges::any_of(map.results, [](const Expr& result) {
    return !is_pure(result) && result.contains(pattern);
  });
}

// The dividend is x - x mod q in value, however its sum is arranged.
bool quotient_of_rounded_down(const Expr& e) {
  if (!is_quotient(e) || !e.lhs().is(add)) return false;
  return e.lhs().contains([&](const Expr& part) {
    if (!part.is(mod) || part.rhs() != e.rhs()) return false;
    const Expr rounded(add, part.lhs(), Expr(mul, part, -1));
    const auto flat = flatten_map({kMaxMapVariables, kMaxMapVariables, {e.lhs(), rounded}});
    const auto* rows = std::get_if<Flattening>(&flat);
    return rows && rows->rows[0] == rows->rows[1];
  });
}

// Whether MLIR takes `e` for a multiple of the symbol, below a division of this kind.
bool seems_multiple(const Expr& e, const Expr& s, Kind kind, bool in_product = false) {
  if (e.is_leaf()) return e == s || e.is_constant(0);
  if (e.is(mul))
    return seems_multiple(e.lhs(), s, kind, true) || seems_multiple(e.rhs(), s, kind, true);
  if (is_quotient(e)) return e.is(kind) && !in_product && seems_multiple(e.lhs(), s, kind);
  const Kind below = e.is(mod) ? mod : kind;
  return seems_multiple(e.lhs(), s, below) && seems_multiple(e.rhs(), s, below);
}

// A division from which MLIR cancels the symbol, and whose dividend has a part that passes `test`.
template <typename Test>
bool cancels_symbol_past(const Expr& e, Test test) {
  if (!is_quotient(e) || !e.rhs().is(symbol) || !seems_multiple(e.lhs(), e.rhs(), e.kind()))
    return false;
  return e.lhs().contains([&](const Expr& part) {
    return !part.is_leaf() && test(part, [&](const Expr& operand) {
      return operand.is(e.kind()) && seems_multiple(operand, e.rhs(), e.kind());
    });
  });
}

bool cancels_wrong_factor(const Expr& e) {
  return cancels_symbol_past(e, [](const Expr& part, const auto& is_inner) {
    return part.is(mul) && is_inner(part.lhs());
  });
}

bool cancels_across_sum(const Expr& e) {
  return cancels_symbol_past(e, [](const Expr& part, const auto& is_inner) {
    return part.is(add) && (is_inner(part.lhs()) || is_inner(part.rhs()));
  });
}

bool cancels_twice(const Expr& e) {
  return cancels_symbol_past(e, [&](const Expr& part, const auto& is_inner) {
    return is_inner(part) && part.rhs() == e.rhs();
  });
}

bool cancels_across_product(const Expr& e) {
  return is_quotient(e) && e.rhs().is(symbol) && e.lhs().contains([&](const Expr& part) {
    return part.is(mul) &&
           std::ranges::any_of(std::array{part.lhs(), part.rhs()}, [&](const Expr& factor) {
             return factor.is(e.kind()) && seems_multiple(factor, e.rhs(), e.kind());
           });
  });
}

template <typename Test>
bool flattening_has(const Case& test, Test holds) {
  const auto flat = flatten_map(map_of(test));
  return std::holds_alternative<Flattening>(flat) && holds(std::get<Flattening>(flat));
}

// Terms "variable OP variable" are sorted by their two positions, and not by OP.
bool terms_share_a_key(const Case& test) {
  return flattening_has(test, [](const Flattening& flat) {
    if (flat.folded.is_set) return false;
    return std::ranges::any_of(flat.rows, [&](const Row& row) {
      std::set<std::tuple<Kind, std::int64_t, std::int64_t>> keys;
      for (std::size_t i = 0; i < flat.locals.size(); ++i) {
        const Expr& term = flat.locals[i].text;
        const bool is_simple = !term.is_leaf() && term.lhs().is_leaf() && term.rhs().is_leaf();
        if (!is_simple || row[flat.folded.variables() + i] == 0) continue;
        if (term.lhs().is(constant)) continue;
        if (!keys.emplace(term.lhs().kind(), term.lhs().value(),
                          term.rhs().is(constant) ? -1 : term.rhs().value())
                 .second)
          return true;
      }
      return false;
    });
  });
}

bool remainder_reuses_own_local(const Case& test) {
  return flattening_has(test, [](const Flattening& flat) {
    for (std::size_t i = 2; i < flat.steps.size(); ++i) {
      if (!flat.steps[i].node.is_by_constant(mod)) continue;
      const Row before = widen(flat.steps[i - 2].row, flat.columns());
      const Row after = widen(flat.steps[i].row, flat.columns());
      for (std::size_t column = flat.folded.variables(); column + 1 < after.size(); ++column) {
        if (before[column] != 0 &&
            after[column] == before[column] - flat.steps[i].node.rhs().value())
          return true;
      }
    }
    return false;
  });
}

bool is_semi_affine_set(const Case& test) {
  const Map map = fold(map_of(test));
  return map.is_set && !std::ranges::all_of(map.results, is_pure);
}

bool has_no_shape(const Case& /*test*/) { return false; }

// A slip may also be met in a shape that only an earlier step makes.
template <Stage kStage, Slip kSlip, bool (*has_shape)(const Case&)>
Predicate predicate(std::string_view name, std::string_view meaning) {
  return {
      .name = name,
      .meaning = meaning,
      .kind = kSlip == Slip::null_quotient || kSlip == Slip::leaf_local ? "crash" : "mismatch",
      .holds = [](const Case& test) { return has_shape(test) || can_meet(kSlip, kStage, test); },
      .gives = [](const Case& test,
                  const Computed& got) { return slip_gives(kSlip, kStage, test, got); }};
}

template <Stage kStage>
std::vector<Predicate> early_faults() {
  return {predicate<kStage, Slip::sum_for_negation, has<looks_like_remainder>>(
              "W1", "x + ((x floordiv q) * q - 1), which looks like x mod q"),
          predicate<kStage, Slip::overwritten_local, remainder_reuses_own_local>(
              "W3", "a mod whose quotient is a local of its own dividend")};
}

}  // namespace

std::vector<Predicate> folding_faults() { return early_faults<Stage::folding>(); }

std::vector<Predicate> flattening_faults() { return early_faults<Stage::flattening>(); }

std::vector<Predicate> simplifying_faults() {
  constexpr Stage kStage = Stage::simplifying;
  std::vector<Predicate> faults{
      predicate<kStage, Slip::lost_constraints, is_semi_affine_set>("W10", "a semi-affine set")};
  std::ranges::copy(early_faults<kStage>(), std::back_inserter(faults));
  faults.insert(
      faults.end(),
      {predicate<kStage, Slip::quotient_for_remainder,
                 has_in_semi_affine<quotient_of_rounded_down>>("W4",
                                                               "a quotient of x - x mod q by q"),
       predicate<kStage, Slip::wrong_factor, has_in_semi_affine<cancels_wrong_factor>>(
           "W8", "a symbol cancelled from the wrong factor"),
       predicate<kStage, Slip::across_sum, has_in_semi_affine<cancels_across_sum>>(
           "W9", "a symbol cancelled through a sum of quotients"),
       predicate<kStage, Slip::across_product, has_in_semi_affine<cancels_across_product>>(
           "W7", "a symbol cancelled through a product of a quotient"),
       predicate<kStage, Slip::shared_key, terms_share_a_key>(
           "W5", "two terms of a sum on the same dim and symbol"),
       predicate<kStage, Slip::stale_check, has_in_semi_affine<cancels_twice>>(
           "W11", "a symbol cancelled twice"),
       predicate<kStage, Slip::null_quotient, has_in_semi_affine<cancels_twice>>(
           "C1", "a symbol cancelled twice")});
  faults.push_back(predicate<kStage, Slip::leaf_local, has_no_shape>(
      "C2", "a local of a semi-affine sum that folds to a constant or a variable"));
  return faults;
}

std::optional<Reproducer> mlir_reproducer(const Case& test, int /*folding_release*/) {
  const auto result = parse(map_text(test));
  const auto* parsed = std::get_if<Parsed>(&result);
  if (!parsed) return std::nullopt;
  return Reproducer{".mlir", text("func.func @f() {\n  \"x.m\"() {m = affine_",
                                  parsed->map.is_set ? "set<" : "map<", parsed->body,
                                  ">} : () -> ()\n  return\n}\n")};
}

}  // namespace assay::affine
