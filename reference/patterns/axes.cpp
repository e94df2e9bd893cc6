#include "reference/patterns/axes.h"

#include <algorithm>
#include <numeric>

#include "reference/frame/features.h"
#include "reference/patterns/wording.h"

namespace assay::frame {
namespace {

// The shape of x, with the extent 1 on the axes that are folded, or on those that are not.
Shape extents_where(const Case& test, bool is_folded) {
  const std::vector<bool> folded = folded_axes(test);
  Shape shape = test.data()->shape();
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    if (folded[axis] != is_folded) shape[axis] = 1;
  }
  return shape;
}

Shape folded_shape(const Case& test) {
  const Attributes& attributes = test.attributes;
  if (attributes.has("keep_dims") && attributes.get<bool>("keep_dims"))
    return extents_where(test, false);
  const std::vector<bool> folded = folded_axes(test);
  Shape shape;
  for (std::size_t axis = 0; axis < folded.size(); ++axis) {
    if (!folded[axis]) shape.push_back(test.data()->shape()[axis]);
  }
  return shape;
}

class Folded final : public Layout {
 public:
  explicit Folded(const Case& valid)
      : Layout(valid, folded_shape(valid)), kept_(extents_where(valid, false)) {
    most_terms = folded_terms(valid);
  }

  void locate(std::size_t /*input*/, std::size_t /*first*/,
              std::span<std::int64_t> out) const override {
    std::ranges::fill(out, kOutside);
  }

  void terms(std::size_t /*input*/, std::size_t lane, Integers& out) const override {
    const Shape& whole = test.data()->shape();
    if (offsets_.empty()) {
      for_each_index(extents_where(test, true), [&](std::size_t, const Index& at) {
        offsets_.push_back(static_cast<std::int64_t>(lane_of(at, whole)));
      });
    }
    const auto first = static_cast<std::int64_t>(lane_of(index_of(lane, kept_), whole));
    out.resize(offsets_.size());
    for (std::size_t i = 0; i < out.size(); ++i) out[i] = first + offsets_[i];
  }

 private:
  Shape kept_;
  mutable Integers offsets_;  // most layouts are only asked for their shape
};

class OverAxes final : public Pattern {
 public:
  using Pattern::Pattern;

  Kind kind() const override { return Kind::axes; }

  std::unique_ptr<Layout> layout(const Case& valid, std::size_t /*output*/) const override {
    return std::make_unique<Folded>(valid);
  }

  std::string describe(const Layout& layout, std::size_t lane) const override {
    const Case& test = layout.test;
    const bool is_rescaled = !describe_output(layout, lane).empty();
    return text("the terms ", describe_terms(layout, lane), " of ", test.data()->describe_type(),
                " along ", test.inputs[1]->integers(),
                is_rescaled ? ", x at " + frame::describe(input_of(test)) : "",
                describe_output(layout, lane));
  }

  void note(Trace& trace, const Layout& layout) const override {
    Integers sources;
    layout.terms(0, trace.lane, sources);
    trace.note(
        "terms", describe_terms(layout, trace.lane),
        text("from ", layout.origin(0, sources.front()), " to ", layout.origin(0, sources.back())));
  }
};

}  // namespace

std::shared_ptr<const Pattern> over_axes(Arrange arrange) {
  return std::make_shared<OverAxes>(arrange);
}

std::vector<bool> folded_axes(const Case& test) {
  std::vector<bool> folded(test.data()->rank());
  for (const std::int64_t axis : test.inputs[1]->integers())
    folded[axis_among(std::ssize(folded), axis)] = true;
  return folded;
}

std::int64_t folded_terms(const Case& test) {
  return static_cast<std::int64_t>(element_count(extents_where(test, true)));
}

Breach check_folded_axes(const Case& test) {
  const Shape& shape = test.data()->shape();
  for (const std::int64_t axis : test.inputs[1]->integers()) {
    if (!is_an_axis_among(std::ssize(shape), axis))
      return text("an axis is ", axis, " and x is ", shape);
  }
  return std::nullopt;
}

Breach check_folded_terms(const Case& test) {
  const std::int64_t terms = folded_terms(test);
  return unless(test.inputs[1]->size() > 0 && terms > 0 && terms <= INT32_MAX, "the axes are ",
                test.inputs[1]->integers(), " and x is ", test.data()->shape());
}

void without_terms(Case& valid) {
  Tensor& x = *valid.inputs[0];
  x = Tensor(x.type(), Shape(x.rank(), 0), x.quantization);
}

ParameterSpec folded_parameter() {
  const auto mask = [](const Case& c) {
    const std::vector<bool> folded = folded_axes(c);
    return Integers(folded.begin(), folded.end());
  };
  return {"folded", "For each axis of x, 1 if the op runs along it", mask, Held::list, 6};
}

void draw_axes(Random& random, Case& c) {
  Tensor& x = *c.inputs[0];
  Integers chosen{draw_axis(random, x)};
  const std::int64_t rank = std::ssize(x.shape());
  for (std::int64_t axis = 0; axis < rank; ++axis) {
    if (x.shape()[axis] > 0 && random.one_in(axis == chosen[0] ? 12 : 3)) chosen.push_back(axis);
  }
  if (rank == 4 && x.size() > 0 && random.one_in(2)) chosen = {1, 2};
  if (rank > 4 && x.size() > 0 && random.one_in(2)) {
    chosen.resize(rank);
    std::iota(chosen.begin(), chosen.end(), 0);
  }
  for (std::int64_t& axis : chosen) axis -= random.one_in(6) ? rank : 0;
  const bool is_scalar = chosen.size() == 1 && random.one_in(2);
  c.inputs[1] = drawn_indices(random, chosen, is_scalar ? Shape{} : Shape{std::ssize(chosen)});
  c.attributes.set("keep_dims", random.one_in(2));
}

void plant_peaks(Random& random, Case& c, int sign) {
  Tensor& x = *c.inputs[0];
  const ElementType type = x.type();
  const Bits real_end = sign > 0 ? 0x40490fdb : 0xc0490fdb;
  const Bits end = sign > 0 ? type.max() : type.min();
  for (std::size_t lane = 0; lane < x.size(); ++lane) {
    if (type == kF32)
      x.set_bits(lane, x.bits(lane) & ~(Bits{1} << 30));
    else if (type == kI1)
      x.set_bits(lane, ~end);
    else
      x.set_integer(lane, x.integer(lane) / 2 + (type.is_signed() ? 0 : 64));
  }
  const std::unique_ptr<Layout> layout = layout_of(c);
  Integers terms;
  for (std::size_t lane = 0; lane < layout->lanes(); ++lane) {
    layout->terms(0, lane, terms);
    const std::int64_t inward = random.between(0, 40);
    const Bits peak = type == kF32 ? real_end - inward : end - static_cast<Bits>(sign * inward);
    x.set_bits(random.one_in(3) ? terms.back() : random.pick(terms), peak);
    if (random.one_in(2)) x.set_bits(random.pick(terms), peak);
  }
}

void gather_near_an_end(Random& random, Tensor& x) {
  const std::int64_t end = random.pick({x.type().min(), x.type().max()});
  for (std::size_t lane = 0; lane < x.size(); ++lane)
    x.set_integer(lane, end + (x.integer(lane) - end) / 8);
}

std::vector<Feature> axes_features() {
  return {kInputRank,
          kElements,
          {"terms", "The number of elements of x for each of the result", folded_terms}};
}

}  // namespace assay::frame
