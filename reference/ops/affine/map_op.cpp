#include "reference/ops/affine/map_op.h"

#include <algorithm>

#include "reference/affine/flatten.h"
#include "reference/affine/fold.h"
#include "reference/affine/print.h"
#include "reference/core/error.h"

namespace assay::affine {
namespace {

// On the tree as typed, since folding may drop the division.
bool has_bad_constant_divisor(const Expr& expr) {
  return expr.contains([](const Expr& e) {
    const Expr divisor = divides(e.kind()) ? fold(e.rhs()) : Expr(1);
    return divisor.is(Kind::constant) && divisor.value() <= 0;
  });
}

// MLIR computes in int64 and wraps, which some call a fault and some a limit.
Level level_of_transformation(const Case& valid) {
  const auto result = flatten_map(map_of(valid));
  const auto* failure = std::get_if<FlattenFailure>(&result);
  if (!failure) return Level::core;
  return failure->cause == FlattenFailure::Cause::overflow ? Level::disputed : Level::extended;
}

void note_flattening(Trace& trace, const Map& map) {
  trace.note("folded", to_text(fold(map)), "");
  const auto result = flatten_map(map);
  if (const auto* failure = std::get_if<FlattenFailure>(&result)) {
    trace.note("not flattened", failure->message, "");
    return;
  }
  const auto& flat = std::get<Flattening>(result);
  for (std::size_t i = 0; i < flat.locals.size(); ++i)
    trace.note(text("q", i), to_text(flat.locals[i].text), "");
  for (const Flattening::Step& step : flat.steps) {
    if (!step.node.is_leaf())
      trace.note("row", widen(step.row, flat.columns()), to_text(step.node));
  }
  if (const Map simple = simplified(flat); is_within_limits(simple))
    trace.note("simplified", to_text(simple), "");
}

}  // namespace

std::variant<Map, Reject> read_map(const Case& test, const MapRules& rules) {
  auto result = parse(map_text(test));
  if (auto* parsed = std::get_if<Parsed>(&result)) return std::move(parsed->map);
  const auto& error = std::get<ParseError>(result);
  const std::string why = "map:" + error.describe(map_text(test), false);
  if (error.cause == ParseError::Cause::past_limit) throw Error(why);
  return reject(error.cause == ParseError::Cause::syntax ? rules.parses : rules.is_affine, why);
}

OpDescriptor map_op(std::string_view name, std::string_view summary, const MapRules& rules) {
  return {
      .name = name,
      .summary = summary,
      .input_roles = {},
      .attributes = {{.name = "map", .kind = AttributeKind::text, .required = true}},
      .rules = {rules.parses, rules.is_affine, rules.has_operands},
      .features = {{"semi_affine", "1 if a divisor, or both factors of a product, are not constant",
                    [](const Case& test) -> std::int64_t {
                      return std::ranges::all_of(fold(map_of(test)).results, is_pure) ? 0 : 1;
                    }},
                   {"results", "results of a map, or constraints of a set",
                    [](const Case& test) { return std::ssize(map_of(test).results); }}}};
}

Expectation expect_equivalent(const Case& test, const MapRules& rules,
                              const Rule& positive_divisors, Trace* trace) {
  if (!test.inputs.empty() || !test.outputs.empty())
    return reject(rules.has_operands, "it takes no tensors");
  const auto read = read_map(test, rules);
  if (const auto* rejection = std::get_if<Reject>(&read)) return *rejection;
  const Map& map = std::get<Map>(read);
  if (std::ranges::any_of(map.results, has_bad_constant_divisor)) {
    return unspecified(positive_divisors,
                       "a constant divisor is not positive, so no point has a value");
  }
  if (trace) note_flattening(*trace, map);
  return EquivalentTo{map_text(test)};
}

OpDescriptor transformation_op(std::string_view name, std::string_view summary,
                               const MapRules& rules, const Rule& positive_divisors) {
  OpDescriptor op = map_op(name, summary, rules);
  op.rules.emplace_back(positive_divisors);
  op.level = level_of_transformation;
  op.subjects = {"map", "set"};
  op.type_of = [](const Case& test) -> std::string {
    const auto result = parse(map_text(test));
    const auto* parsed = std::get_if<Parsed>(&result);
    return parsed && parsed->map.is_set ? "set" : "map";
  };
  return op;
}

}  // namespace assay::affine
