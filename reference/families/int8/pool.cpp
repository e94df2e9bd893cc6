#include "reference/families/int8/pool.h"

#include <algorithm>
#include <utility>

#include "reference/core/concatenate.h"
#include "reference/families/int8/output_stage.h"

namespace assay::int8 {

namespace {

constexpr Statement kRankFour = "x has rank 4";

Breach check(const Case& test) {
  if (Breach found = check_operands(test, 1)) return found;
  const QuantParams x = input_of(test);
  if (Breach found = check_i8_operands(test, 1, x)) return found;
  if (test.inputs[0]->rank() != 4)
    return breach(test, kRankFour, "x is ", test.inputs[0]->describe_type());
  if (Breach found = check_window(test, pool_window(test))) return found;
  return check_bounds(test, pool_output(test));
}

// TFLite Micro refuses any other. It subtracts in f32, and compares in f64.
bool nearly_keeps_quantization(const Case& valid) {
  const QuantParams x = input_of(valid);
  const QuantParams y = pool_output(valid);
  return x.zero_point == y.zero_point &&
         double{std::max(x.scale - y.scale, y.scale - x.scale)} <= 1e-6;
}

Level pool_level(const Case& valid) {
  return usual_level(valid, pool_shape(valid),
                     !nearly_keeps_quantization(valid) || pool_window(valid).is_wide());
}

Integers gather(const Tensor& x, const std::vector<Tap>& taps, std::int64_t image,
                std::int64_t channel) {
  const Shape& shape = x.shape();
  Integers lanes;
  lanes.reserve(taps.size());
  for (const Tap& tap : taps)
    lanes.push_back(x.integer((image * shape[1] * shape[2] + tap.pixel) * shape[3] + channel));
  return lanes;
}

std::optional<Prepared> prepare(const Case& valid, const Profile& /*profile*/) {
  const IntegerRange range = OutputStage(valid, pool_output(valid)).range;
  const Window window = pool_window(valid);
  if (!window.can_be_prepared()) return std::nullopt;
  Prepared prepared = window_parameters(window);
  prepared.insert(prepared.begin(),
                  {{"activation_min", {range.low}}, {"activation_max", {range.high}}});
  prepared.insert(prepared.end(),
                  {{"filter_h", {window.rows.filter}}, {"filter_w", {window.columns.filter}}});
  return prepared;
}

std::string describe_lane(const Case& valid, std::size_t lane) {
  constexpr std::size_t kMostShown = 9;
  const Integers lanes = pooled_lanes(valid, lane);
  const std::string window = lanes.size() <= kMostShown
                                 ? text("the window ", lanes)
                                 : text("a window of ", lanes.size(), " lanes");
  const Window own = pool_window(valid);
  return text(
      window,
      activation_of(valid.attributes).low ? describe_setting(valid, {}, pool_output(valid)) : "",
      ", filter ", own.rows.filter, " x ", own.columns.filter, own.describe());
}

}  // namespace

Window pool_window(const Case& test) {
  return Window::of(test, test.attributes.get<std::int64_t>("filter_h"),
                    test.attributes.get<std::int64_t>("filter_w"));
}

Shape pool_shape(const Case& valid) {
  const Window window = pool_window(valid);
  const Shape& x = valid.inputs[0]->shape();
  return {x[0], window.rows.outputs(), window.columns.outputs(), x[3]};
}

Integers pooled_lanes(const Case& valid, std::size_t lane) {
  const Index at = index_of(lane, pool_shape(valid));
  return gather(*valid.inputs[0], pool_window(valid).taps(at[1], at[2]), at[0], at[3]);
}

Expectation evaluate_pool(const Case& test, PoolRule rule, BoundTies ties, Trace* trace) {
  if (Breach found = check(test)) return *found;
  const Window window = pool_window(test);
  const OutputStage stage(test, pool_output(test), ties);
  limit_work(pool_shape(test), std::min(window.rows.filter, window.rows.size) *
                                   std::min(window.columns.filter, window.columns.size));
  Tensor y = blank_result(pool_shape(test), pool_output(test));
  std::vector<Tap> taps;
  for_each_index(y.shape(), [&](std::size_t lane, const Index& at) {
    if (at[3] == 0) taps = window.taps(at[1], at[2]);
    Trace* own = trace_of(trace, lane);
    if (own) window.note(*own, at[1], at[2]);
    y.set_integer(lane,
                  stage.activate(rule(gather(*test.inputs[0], taps, at[0], at[3]), own), own));
  });
  return expect(ExpectedTensor(std::move(y)));
}

OpDescriptor pool_descriptor(std::string_view name, std::string_view summary) {
  return {
      .name = name,
      .summary = summary,
      .input_roles = {"x"},
      .attributes = window_attributes({"filter_h", "filter_w"}),
      .rules = list_rules(name, {kOperands, kRankFour, kPositiveWindow, kNoNegativeSize},
                          {kTypes, kScales, kBoundsFit, kRetired, kRetired}),
      .features = concatenate({kElements<pool_shape>, kActivation}, window_features<pool_window>()),
      .has_answer = [](const Case& test) { return !check(test); },
      .level = pool_level,
      .prepare = prepare,
      .describe_lane = describe_lane};
}

}  // namespace assay::int8
