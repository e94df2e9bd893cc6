// Slips in how SVDF keeps its state, and in which elements meet. Its arithmetic has its mutants.
#include <algorithm>

#include "reference/core/concatenate.h"
#include "reference/interpreter/interpreter.h"
#include "reference/registry/descriptors.h"
#include "vectors/cases/edits.h"
#include "vectors/derived/faults/faults.h"
#include "vectors/ops/tfl/svdf/recipe.h"

namespace assay::tfl::svdf {
using namespace int8;
namespace {

// The layout of y, over a state of the fault's making.
class OverState final : public Layout {
 public:
  OverState(std::unique_ptr<Layout> right, const Tensor& state)
      : Layout(right->test, right->shape), right_(std::move(right)), state_(state) {
    most_terms = right_->most_terms;
  }

  const Tensor* operand(std::size_t input) const override {
    return input == kState ? &state_ : right_->operand(input);
  }
  std::string origin(std::size_t input, std::int64_t source) const override {
    return right_->origin(input, source);
  }
  void locate(std::size_t input, std::size_t first, std::span<std::int64_t> out) const override {
    right_->locate(input, first, out);
  }
  void terms(std::size_t input, std::size_t lane, Integers& out) const override {
    right_->terms(input, lane, out);
  }

 private:
  std::unique_ptr<Layout> right_;
  const Tensor& state_;
};

FaultEffect step_that(const Case& valid, const Tensor& reads, const Tensor& writes, Trace* trace) {
  const bool traces_y = trace_of_output(trace, kY) != nullptr;
  Computation y(valid, kY, {}, traces_y ? std::optional(trace->lane) : std::nullopt);
  y.layout = std::make_unique<OverState>(std::move(y.layout), reads);
  if (traces_y && trace->lane < y.layout->lanes()) note_steps(*trace, y, y.program());
  if (trace_of_output(trace, kNewState) && trace->lane < writes.size())
    trace->note("new_state", writes.describe_lane(trace->lane), "");
  return {.computed = {.outputs = {y.result(y.program()), writes}}};
}

Fault with_states(std::string_view slip, std::string summary, bool reads_old, bool writes_old) {
  return {derived::fault_name(descriptor(), slip), std::move(summary),
          [=](const Case& valid, Trace* trace) {
            const Tensor& old = *valid.inputs[kState];
            const Tensor right = next_state(valid);
            return step_that(valid, reads_old ? old : right, writes_old ? old : right, trace);
          }};
}

// One element of the state.
struct Cell {
  std::int64_t old(std::int64_t ahead = 0) const {
    return before.integer(std::min<std::size_t>(lane + ahead, before.size() - 1));
  }
  std::int64_t right() const { return after.integer(lane); }
  std::int64_t feature() const { return after.integer(lane + extents.memory_size - 1 - place()); }
  std::int64_t place() const { return lane % extents.memory_size; }
  bool is_newest() const { return place() + 1 == extents.memory_size; }

  const Tensor& before;
  const Tensor& after;
  Extents extents;
  std::int64_t lane;
};

Fault misremembering(std::string_view slip, std::string summary,
                     std::int64_t (*value)(const Cell& at)) {
  return {derived::fault_name(descriptor(), slip), std::move(summary),
          [=](const Case& valid, Trace* trace) {
            const Tensor right = next_state(valid);
            Tensor wrong = right;
            for (Cell at{*valid.inputs[kState], right, extents_of(valid), 0};
                 std::cmp_less(at.lane, right.size()); ++at.lane)
              wrong.set_integer(at.lane, value(at));
            return step_that(valid, wrong, wrong, trace);
          }};
}

Faults state_faults() {
  return {
      with_states("state-not-written", "y is right, but the state stays as it was", false, true),
      with_states("stale-state", "y is made from the state before the step", true, false),
      misremembering("state-not-shifted", "the new feature replaces the last, and no other moves",
                     [](const Cell& at) { return at.is_newest() ? at.right() : at.old(); }),
      misremembering("shifted-the-wrong-way", "the features move toward the end of their memory",
                     [](const Cell& at) {
                       return at.is_newest() ? at.right() : at.old(at.place() == 0 ? 0 : -1);
                     }),
      misremembering("newest-first", "a memory has its newest feature first",
                     [](const Cell& at) { return at.place() == 0 ? at.feature() : at.old(-1); }),
      misremembering("state-cleared", "each step starts from a state of zeros",
                     [](const Cell& at) { return at.is_newest() ? at.right() : 0; }),
      misremembering("first-batch-shifted", "only the state of the first batch is shifted",
                     [](const Cell& at) {
                       const bool moves = at.lane < at.before.shape()[1];
                       return at.is_newest() || moves ? at.right() : at.old();
                     }),
      misremembering("half-shifted", "the shift moves a byte for each element, so half of them",
                     [](const Cell& at) {
                       const bool moves = std::cmp_less(2 * at.lane, at.before.size());
                       return at.is_newest() || moves ? at.right() : at.old();
                     }),
      misremembering("feature-accumulates",
                     "a feature is added to what the shift left in its place",
                     [](const Cell& at) { return at.right() + (at.is_newest() ? at.old(1) : 0); }),
      misremembering("narrow-feature", "a feature saturates to 8 bits", [](const Cell& at) {
        return at.is_newest() ? std::clamp<std::int64_t>(at.right(), INT8_MIN, INT8_MAX)
                              : at.right();
      })};
}

// Each row of weights is changed in the same way.
using RowSlip = void (*)(std::span<std::int64_t> row, std::int64_t filter, const Extents& extents);

Fault misweighing(std::string_view slip, std::string summary, InputPosition input, RowSlip change) {
  return derived::misreading(descriptor(), slip, std::move(summary), [=](Case& test) {
    Tensor& weights = *test.inputs[input];
    const Extents extents = extents_of(test);
    const std::int64_t length = weights.shape()[1];
    Integers all = weights.integers();
    for (std::int64_t filter = 0; filter < extents.filters(); ++filter)
      change(std::span(all).subspan(filter * length, length), filter, extents);
    for (std::size_t lane = 0; lane < all.size(); ++lane) weights.set_integer(lane, all[lane]);
  });
}

template <std::size_t block>
void lose_the_tail(std::span<std::int64_t> row, std::int64_t /*filter*/, const Extents& /*all*/) {
  if (row.size() > block) std::ranges::fill(row.last(row.size() % block), 0);
}

Faults operand_faults() {
  const auto misreading = [](std::string_view slip, std::string summary, void (*change)(Case&)) {
    return derived::misreading(descriptor(), slip, std::move(summary), change);
  };
  return {
      misreading("no-activation", "the activation is left out",
                 [](Case& test) { set_activation(test, "NONE"); }),
      misreading("no-bias", "the bias is left out",
                 [](Case& test) { test.inputs[kUnitBias].reset(); }),
      misreading("zero-point-added", "the zero point of x is added, as if it were an offset",
                 [](Case& test) { test.inputs[kX]->quantization->zero_points[0] *= -1; }),
      misreading("first-batch", "every batch reads the first row of x",
                 [](Case& test) {
                   Tensor& x = *test.inputs[kX];
                   x = window(window(x, 0, 0, 1), 0, 0, x.shape()[0]);
                 }),
      misweighing("time-reversed", "the first time weight goes with the newest feature",
                  kWeightsTime, [](auto row, auto, const auto&) { std::ranges::reverse(row); }),
      misweighing("first-filter", "a unit sums only the first of its filters", kWeightsTime,
                  [](auto row, auto filter, const auto& extents) {
                    if (filter % extents.rank != 0) std::ranges::fill(row, 0);
                  }),
      misweighing("memory-tail", "the features after the last whole vector of 8 are left out",
                  kWeightsTime, lose_the_tail<8>),
      misweighing("input-tail", "the elements of x after the last whole vector of 16 are left out",
                  kWeightsFeature, lose_the_tail<16>)};
}

}  // namespace

Faults faults() {
  return concatenate(state_faults(), operand_faults(), derived::loop_faults(descriptor()));
}

}  // namespace assay::tfl::svdf
