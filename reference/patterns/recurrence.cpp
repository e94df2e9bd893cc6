#include "reference/patterns/recurrence.h"

#include <algorithm>
#include <bit>
#include <map>
#include <numeric>

#include "reference/frame/lane.h"
#include "reference/lane/enclosure.h"
#include "reference/patterns/wording.h"

namespace assay::frame {
namespace {

// A state before each step, as [steps, batch, units].
struct History {
  Tensor values;
  std::optional<Enclosed> ends = {};  // if an open program has computed them
};
using Histories = std::map<std::size_t, History>;  // by input

Shape shape_of_all_steps(const Sequence& sizes) {
  return sizes.is_time_major ? Shape{sizes.steps, sizes.batch, sizes.units}
                             : Shape{sizes.batch, sizes.steps, sizes.units};
}

class Unrolled final : public Layout {
 public:
  struct Where {
    std::int64_t step;
    std::int64_t row;
    std::int64_t unit;
  };

  // With a step, it is that of a state after that step.
  Unrolled(const Case& valid, const Recurrence& weights, Method method,
           std::optional<std::int64_t> step, std::shared_ptr<Histories> known = nullptr)
      : Layout(valid, {}),
        sizes_(valid),
        weights_(weights),
        method_(std::move(method)),
        step_(step),
        histories_(std::move(known)) {
    shape = step ? Shape{sizes_.batch, sizes_.units} : shape_of_all_steps(sizes_);
    most_terms = std::max(sizes_.size, sizes_.units);
  }

  Where where(std::size_t lane) const {
    const std::int64_t line = static_cast<std::int64_t>(lane) / sizes_.units;
    const std::int64_t unit = static_cast<std::int64_t>(lane) % sizes_.units;
    if (step_) return {*step_, line, unit};
    if (sizes_.is_time_major) return {line / sizes_.batch, line % sizes_.batch, unit};
    return {line % sizes_.steps, line / sizes_.steps, unit};
  }

  const Tensor* operand(std::size_t input) const override {
    return is_state(input) ? &history_of(input).values : test.input(input);
  }

  const Enclosed* enclosure_of(std::size_t input) const override {
    return is_state(input) && history_of(input).ends ? &*history_of(input).ends : nullptr;
  }

  std::string origin(std::size_t input, std::int64_t source) const override {
    if (!is_state(input)) return Layout::origin(input, source);
    const Index at = index_of(source, operand(input)->shape());
    return text(test.op->input_name(input), Index{at[1], at[2]}, " before step ", at[0]);
  }

  void locate(std::size_t input, std::size_t first, std::span<std::int64_t> out) const override {
    for (std::int64_t& source : out) {
      const Where at = where(first++);
      source = is_state(input) ? row_of_state(at) + at.unit : at.unit;
    }
  }

  void terms(std::size_t input, std::size_t lane, Integers& out) const override {
    const Where at = where(lane);
    const bool is_over_x =
        input == 0 || std::ranges::count(weights_.over_x, input, &Input::position) > 0;
    out.resize(is_over_x ? sizes_.size : sizes_.units);
    std::int64_t first = at.unit * std::ssize(out);
    if (is_state(input)) first = row_of_state(at);
    if (input == 0) {
      first = sizes_.size * (sizes_.is_time_major ? at.step * sizes_.batch + at.row
                                                  : at.row * sizes_.steps + at.step);
    }
    std::iota(out.begin(), out.end(), first);
  }

 private:
  bool is_state(std::size_t input) const {
    return std::ranges::count(test.op->states, input, &State::input) > 0;
  }

  std::int64_t row_of_state(const Where& at) const {
    return (at.step * sizes_.batch + at.row) * sizes_.units;
  }

  // Most layouts are only asked for their shape.
  const History& history_of(std::size_t input) const {
    if (!histories_) walk();
    return histories_->at(input);
  }

  void walk() const {
    limit_work(Unrolled(test, weights_, {}, std::nullopt));
    histories_ = std::make_shared<Histories>();
    const Form& form = *find_form(test);
    std::map<std::size_t, Program> programs;
    for (const State& state : test.op->states) {
      const Tensor& first = *test.inputs[state.input];
      History own{Tensor(first.type(), {sizes_.steps, sizes_.batch, sizes_.units})};
      std::ranges::copy(first.bytes(), own.values.bytes().begin());
      if (first.type().is_float()) own.ends = {own.values, own.values};
      histories_->emplace(state.input, std::move(own));
    }
    for (std::int64_t step = 0; step + 1 < sizes_.steps; ++step) {
      const Unrolled now(test, weights_, method_, step, histories_);
      for (const State& state : test.op->states) {
        if (step == 0) programs[state.input] = record(now, form, method_, state.output).program;
        now.advance(programs[state.input], histories_->at(state.input));
      }
    }
  }

  // A wrong kernel's program has no use for intervals.
  void advance(const Program& program, History& history) const {
    std::optional<Encloser> encloser;
    if (program.is_open && !method_.rewrite) encloser.emplace(program, *this);

    for_each_batch(program, *this, {program.result}, [&](const Batch& batch) {
      for (std::size_t i = 0; i < batch.size; ++i) {
        const std::size_t lane = (*step_ + 1) * lanes() + batch.first + i;
        history.values.set_bits(lane, static_cast<Bits>(batch.at(program.result, i)));
        if (encloser) history.ends->set(lane, encloser->at(batch, i));
      }
    });
  }

  Sequence sizes_;
  const Recurrence& weights_;
  Method method_;
  std::optional<std::int64_t> step_;
  mutable std::shared_ptr<Histories> histories_;
};

class Recurring final : public Pattern {
 public:
  explicit Recurring(Recurrence weights) : weights_(std::move(weights)) {}

  Kind kind() const override { return Kind::recurrence; }

  std::unique_ptr<Layout> layout(const Case& valid, std::size_t output) const override {
    return layout_by({}, valid, output);
  }

  std::unique_ptr<Layout> layout_by(const Method& method, const Case& valid,
                                    std::size_t output) const override {
    const auto last = output > 0 ? std::optional(Sequence(valid).steps - 1) : std::nullopt;
    return std::make_unique<Unrolled>(valid, weights_, method, last);
  }

  std::string describe(const Layout& layout, std::size_t lane) const override {
    const auto [step, row, unit] = static_cast<const Unrolled&>(layout).where(lane);
    const Sequence sizes(layout.test);
    return text("unit ", unit, " of ", sizes.units, " in row ", row, ", at step ", step, " of ",
                sizes.steps, ", from ", sizes.size, " elements of x",
                describe_attributes(layout.test));
  }

 private:
  Recurrence weights_;
};

}  // namespace

Sequence::Sequence(const Case& test)
    : is_time_major(test.attributes.get<bool>("time_major")),
      batch(test.inputs[0]->shape()[is_time_major ? 1 : 0]),
      steps(test.inputs[0]->shape()[is_time_major ? 0 : 1]),
      size(test.inputs[0]->shape()[2]),
      units(test.inputs[1]->shape()[0]) {}

std::shared_ptr<const Pattern> recurrence(Recurrence weights) {
  return std::make_shared<Recurring>(std::move(weights));
}

}  // namespace assay::frame
