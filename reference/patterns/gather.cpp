#include "reference/patterns/gather.h"

#include <numeric>

#include "reference/patterns/addressing.h"
#include "reference/patterns/joined.h"

namespace assay::frame {
namespace {

class Walked final : public Layout {
 public:
  Walked(const Case& valid, Movement movement)
      : Layout(valid, std::move(movement.shape)),
        walks(std::move(movement.walks)),
        extents(valid.inputs[op_of(valid).data]->shape()) {
    for (const Walk& walk : walks) lengths.push_back(walk.length);
  }

  void locate(std::size_t /*input*/, std::size_t first,
              std::span<std::int64_t> out) const override {
    if (walks.empty() && (!extents.empty() || lanes() == 1)) {
      std::iota(out.begin(), out.end(), first);
      return;
    }
    Index steps = index_of(first, lengths);
    for (std::int64_t& source : out) {
      source = lane_at(steps);
      go_to_next(steps, lengths);
    }
  }

  std::int64_t position(const Index& steps, std::size_t axis) const {
    return walks[axis].start + steps[axis] * walks[axis].stride;
  }

  std::vector<Walk> walks;
  const Shape& extents;
  Shape lengths;

 private:
  std::int64_t lane_at(const Index& steps) const {
    std::int64_t lane = 0;
    for (std::size_t axis = 0; axis < steps.size(); ++axis) {
      const std::int64_t at = position(steps, axis);
      if (at < 0 || at >= extents[axis]) return kOutside;
      lane = lane * extents[axis] + at;
    }
    return lane;
  }
};

class Mapped final : public Layout {
 public:
  Mapped(const Case& valid, Movement movement)
      : Layout(valid, std::move(movement.shape)), source_(std::move(movement.source)) {}

  void locate(std::size_t /*input*/, std::size_t first,
              std::span<std::int64_t> out) const override {
    Index at = index_of(first, shape);
    for (std::int64_t& source : out) {
      source = source_(at);
      go_to_next(at, shape);
    }
  }

 private:
  std::function<std::int64_t(const Index& at)> source_;
};

class Gathering final : public Pattern {
 public:
  explicit Gathering(Gather how) : Pattern(how.arrange), how_(how) {}

  Kind kind() const override { return Kind::gather; }

  std::unique_ptr<Layout> layout(const Case& valid, std::size_t output) const override {
    Movement movement = how_.movement(valid, output);
    if (movement.joined_along) return joined(valid, movement.shape, *movement.joined_along);
    if (movement.source) return std::make_unique<Mapped>(valid, std::move(movement));
    return std::make_unique<Walked>(valid, std::move(movement));
  }

  std::string describe(const Layout& layout, std::size_t lane) const override {
    const Input& data = op_of(layout.test).inputs[op_of(layout.test).data];
    const std::int64_t source = layout.source(data.position, lane);
    if (source == kOutside) return text(how_.notation(layout.test), ", outside ", data.name);
    return text(how_.notation(layout.test), " reading ", layout.origin(data.position, source));
  }

  void note(Trace& trace, const Layout& layout) const override {
    trace.note("movement", how_.notation(layout.test), "");
    if (movement_of(layout.test).walks.empty()) return;
    const auto& own = static_cast<const Walked&>(layout);
    const Index steps = index_of(trace.lane, own.lengths);
    Integers pitches = row_major_steps(own.extents);
    std::int64_t origin = 0;
    for (std::size_t axis = 0; axis < steps.size(); ++axis) {
      const auto [start, stride, length] = own.walks[axis];
      trace.note(text("axis ", axis),
                 text("start ", start, ", stride ", stride, ", length ", length),
                 text("extent ", own.extents[axis]));
      trace.note(text("index ", axis), own.position(steps, axis),
                 text("start + ", steps[axis], " * stride"));
      origin += start * pitches[axis];
      pitches[axis] *= stride;
    }
    const std::int64_t source = layout.source(0, trace.lane);
    if (source == kOutside) return;
    trace.note("address map", address_map(pitches, origin), "from each axis's step to an element");
    trace.note("source element", source, "in row-major order");
  }

  const Gather& how() const { return how_; }

 private:
  Gather how_;
};

template <std::int64_t Walk::* part>
Integers of_each_walk(const Case& valid) {
  Integers all;
  for (const Walk& walk : movement_of(valid).walks) all.push_back(walk.*part);
  return all;
}

}  // namespace

std::shared_ptr<const Pattern> gather(Gather how) { return std::make_shared<Gathering>(how); }

Movement movement_of(const Case& valid, std::size_t output) {
  return static_cast<const Gathering&>(*op_of(valid).pattern).how().movement(valid, output);
}

Word moved_or_zero(Lane& l) {
  const Op& op = op_of(l.test);
  const bool is_quantized = find_form(l.test)->slots.back().is_quantized();
  const Word zero = is_quantized ? l.offset("output_offset", op.outputs[0]) : Word(0);
  return select(l.has_element_of(op.inputs[op.data]), moved(l), zero);
}

std::vector<Walk> whole_walks(const Shape& shape) {
  std::vector<Walk> all;
  for (const std::int64_t extent : shape) all.push_back({0, 1, extent});
  return all;
}

std::vector<ParameterSpec> walk_parameters() {
  constexpr std::size_t kAxes = 6;
  return {{"starts", "For each axis of the input, the first position that is read",
           of_each_walk<&Walk::start>, Held::list, kAxes},
          {"strides", "For each axis of the input, the step from one position to the next",
           of_each_walk<&Walk::stride>, Held::list, kAxes},
          {"lengths", "For each axis of the input, the number of positions that are read",
           of_each_walk<&Walk::length>, Held::list, kAxes}};
}

Breach check_kept_quantization(const Case& test) {
  const MaybeQuantized& given = test.data()->quantization;
  if (is_per_axis(given)) return "x has several scales";
  const QuantParams x = per_tensor(given);
  for (const Input& input : inputs_of(test)) {
    if (input.presence != Input::variadic) continue;
    const MaybeQuantized& own = test[input].quantization;
    if (is_per_axis(own) || per_tensor(own).scale != x.scale ||
        per_tensor(own).zero_point != x.zero_point)
      return text(test.op->input_name(input.position),
                  " differs from the first in its scale or zero point");
  }
  for (std::size_t i = 0; i < test.outputs.size(); ++i) {
    const MaybeQuantized& declared = test.outputs[i].quantization;
    const QuantParams y = per_tensor(declared);
    if (declared && (is_per_axis(declared) || y.scale != x.scale || y.zero_point != x.zero_point))
      return text("output ", i, " has ", declared->describe(), ", which x has not");
  }
  return std::nullopt;
}

void rescale_the_output(Case& valid) {
  valid.outputs = {{valid.data()->type(), Quantization::per_tensor(3, 0)}};
}

}  // namespace assay::frame
