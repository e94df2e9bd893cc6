#include "vectors/cases/affine/traits.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "reference/ops/affine/map_op.h"

namespace assay::affine {
namespace {

using enum Kind;

template <bool (*Test)(const Expr&)>
bool has(const Map& map) {
  return std::ranges::any_of(map.results, [](const Expr& result) { return result.contains(Test); });
}

template <Kind Wanted>
bool is(const Expr& e) {
  return e.is(Wanted);
}

bool is_division(const Expr& e) { return divides(e.kind()); }
bool is_nested_division(const Expr& e) {
  return is_division(e) && (e.lhs().contains(is_division) || e.rhs().contains(is_division));
}
bool divides_by_symbol(const Expr& e) { return is_division(e) && e.rhs().contains(is<symbol>); }
bool multiplies_variables(const Expr& e) {
  return e.is(mul) && e.rhs().contains(is_variable) && e.lhs().contains(is_variable);
}
bool is_negative(const Expr& e) { return e.is(constant) && e.value() < 0; }
bool is_wide(const Expr& e) {
  return e.is(constant) && (e.value() < INT32_MIN || e.value() > INT32_MAX);
}

constexpr auto kMapTraits = std::to_array<TraitRow<Map>>({
    {"with floordiv", has<is<floordiv>>},
    {"with ceildiv", has<is<ceildiv>>},
    {"with mod", has<is<mod>>},
    {"with a division inside a division", has<is_nested_division>},
    {"with a symbol", has<is<symbol>>},
    {"with a symbol as divisor", has<divides_by_symbol>},
    {"with a product of variables", has<multiplies_variables>},
    {"with a minus or a negative constant", has<is_negative>},
    {"with a constant past 32 bits", has<is_wide>},
    {"with several results", [](const Map& map) { return map.results.size() > 1; }},
    {"on sets", [](const Map& map) { return map.is_set; }},
    {"with an equality",
     [](const Map& map) { return std::ranges::count(map.is_equality, true) > 0; }},
});

}  // namespace

Traits map_traits() {
  Traits own;
  own.set_case_traits(kMapTraits, map_of);
  return own;
}

}  // namespace assay::affine
