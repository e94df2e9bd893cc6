#include "reference/ops/affine/apply/descriptor.h"

#include <algorithm>
#include <utility>

#include "reference/affine/print.h"
#include "reference/ops/affine/map_op.h"

namespace assay::affine::apply {
namespace {

using affine::Expr;
using affine::Integer;
using affine::Map;
using affine::Point;

constexpr affine::MapRules kRules{
    {"affine.apply.C1", "The text is one map or set"},
    {"affine.apply.C2", "No divisor has a dim, and no product has dims on both sides"},
    {"affine.apply.C3",
     "There is one input, of index or i64, whose last extent is the number of dims and symbols"}};

std::variant<Map, Reject> check(const Case& test) {
  auto read = affine::read_map(test, kRules);
  const Map* map = std::get_if<Map>(&read);
  if (!map) return read;
  const Tensor* points = test.inputs.size() == 1 && test.inputs[0] ? &*test.inputs[0] : nullptr;
  if (!points || (points->type() != kIndex && points->type() != kI64) || points->rank() == 0 ||
      std::cmp_not_equal(points->shape().back(), map->variables())) {
    return reject(kRules.has_operands, "the input must be points of ", map->variables(),
                  " coordinates, in index or i64");
  }
  return read;
}

Point point_at(const Case& test, const Map& map, std::size_t number) {
  Point point;
  for (std::size_t i = 0; i < map.variables(); ++i)
    point.emplace_back(test.inputs[0]->integer(number * map.variables() + i));
  return point;
}

std::size_t values_at_a_point(const Map& map) { return map.is_set ? 1 : map.results.size(); }

// The map that one lane is a value of: a whole set, or one result.
Map part_for(const Map& map, std::size_t lane) {
  return map.is_set ? map : map.with({map.results[lane % map.results.size()]});
}

void note_subexpressions(Trace& trace, const Expr& expr, const Map& map, const Point& point) {
  if (expr.is_leaf()) return;
  note_subexpressions(trace, expr.lhs(), map, point);
  note_subexpressions(trace, expr.rhs(), map, point);
  const std::optional<Integer> value = affine::evaluate(expr, map, point);
  trace.note("value", value ? value->decimal() : "undefined", to_text(expr));
}

Expectation evaluate(const Case& test, const Profile& /*profile*/, Trace* trace) {
  const auto checked = check(test);
  if (const auto* rejection = std::get_if<Reject>(&checked)) return *rejection;
  const Map& map = std::get<Map>(checked);
  Shape shape = test.inputs[0]->shape();
  shape.back() = static_cast<std::int64_t>(values_at_a_point(map));
  Tensor y(map.is_set ? kI1 : test.inputs[0]->type(), shape);
  std::vector<std::size_t> free_lanes;
  for (std::size_t lane = 0; lane < y.size(); ++lane) {
    const Map part = part_for(map, lane);
    const Point point = point_at(test, map, lane / values_at_a_point(map));
    const auto values = affine::evaluate(part, point);
    if (values && values->front().narrow()) {
      y.set_integer(lane, *values->front().narrow());
    } else {
      free_lanes.push_back(lane);
    }
    if (!trace_of(trace, lane)) continue;
    for (const Expr& result : part.results) note_subexpressions(*trace, result, map, point);
    trace->note("y", values ? values->front().decimal() : "undefined", "");
  }
  ExpectedTensor expected(std::move(y));
  for (const std::size_t lane : free_lanes) expected.allow({lane, Freedom::Kind::anything});
  return expect(std::move(expected));
}

// MLIR's index arithmetic wraps where ours does not.
Level level(const Case& valid) {
  const Map map = affine::map_of(valid);
  const std::size_t points = map.variables() == 0 ? 1 : valid.inputs[0]->size() / map.variables();
  if (points == 0 || values_at_a_point(map) == 0) return Level::disputed;
  for (std::size_t number = 0; number < points; ++number) {
    const Point point = point_at(valid, map, number);
    const auto overflows = [&](const Expr& expr) {
      return !affine::evaluate(expr, map, point).value_or(0).narrow();
    };
    if (std::ranges::any_of(map.results,
                            [&](const Expr& result) { return result.contains(overflows); }))
      return Level::disputed;
  }
  return Level::core;
}

std::string describe_lane(const Case& valid, Place place) {
  const std::size_t lane = place.lane;
  const Map map = affine::map_of(valid);
  return text(to_text(part_for(map, lane)), " at ",
              describe_point(map, point_at(valid, map, lane / values_at_a_point(map))));
}

}  // namespace

const OpDescriptor& descriptor() {
  static const OpDescriptor op = [] {
    OpDescriptor made = affine::map_op(
        "affine.apply", "the values of a map, or membership of a set, at points", kRules);
    made.input_roles = {"points"};
    made.evaluate = evaluate;
    made.has_answer = [](const Case& test) { return std::holds_alternative<Map>(check(test)); };
    made.level = level;
    made.describe_lane = describe_lane;
    return made;
  }();
  return op;
}

}  // namespace assay::affine::apply
