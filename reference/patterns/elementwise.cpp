#include "reference/patterns/elementwise.h"

#include <numeric>

#include "reference/core/concatenate.h"
#include "reference/frame/features.h"
#include "reference/patterns/addressing.h"
#include "reference/patterns/broadcast.h"
#include "reference/patterns/wording.h"

namespace assay::frame {
namespace {

Shape shape_of_all(const Case& valid) {
  Shape shape = valid.inputs[0]->shape();
  for (const std::optional<Tensor>& input : valid.inputs) {
    if (input->shape() != shape) shape = *broadcast_shape(shape, input->shape());
  }
  return shape;
}

class Broadcasting final : public Layout {
 public:
  explicit Broadcasting(const Case& valid) : Layout(valid, shape_of_all(valid)) {}

  void locate(std::size_t input, std::size_t first, std::span<std::int64_t> out) const override {
    const Tensor& x = *test.inputs[input];
    if (x.size() == lanes()) {
      std::iota(out.begin(), out.end(), first);
      return;
    }
    const Integers steps = broadcast_steps(x.shape(), shape.size());
    Index index = index_of(first, shape);
    auto at = std::inner_product(index.begin(), index.end(), steps.begin(), std::int64_t{0});
    for (std::int64_t& source : out) {
      source = at;
      for (std::size_t axis = shape.size(); axis-- > 0;) {
        at += steps[axis];
        if (++index[axis] < shape[axis]) break;
        at -= steps[axis] * std::exchange(index[axis], 0);
      }
    }
  }
};

class Elementwise final : public Pattern {
 public:
  explicit Elementwise(std::vector<std::string_view> telling) : telling_(std::move(telling)) {}

  Kind kind() const override { return Kind::elementwise; }

  std::unique_ptr<Layout> layout(const Case& valid, std::size_t /*output*/) const override {
    return std::make_unique<Broadcasting>(valid);
  }

  std::string describe(const Layout& layout, std::size_t lane) const override {
    std::string line;
    for (const Input& input : op_of(layout.test).inputs) {
      line += text(line.empty() ? "" : ", ",
                   describe_element(layout.test, input, layout.source(input.position, lane)));
    }
    return line + describe_output(layout, lane) + describe_attributes(layout.test, telling_);
  }

  void note(Trace& trace, const Layout& layout) const override {
    for (const Input& input : op_of(layout.test).inputs) {
      const Shape& own = layout.test[input].shape();
      if (own == layout.shape) continue;
      trace.note(text("address of ", input.name),
                 address_map(broadcast_steps(own, layout.shape.size()), 0),
                 "from the result's index, by broadcasting");
    }
  }

 private:
  std::vector<std::string_view> telling_;
};

bool has_unequal_shapes(const Case& valid) {
  return valid.inputs[0]->shape() != valid.inputs[1]->shape();
}

}  // namespace

std::shared_ptr<const Pattern> elementwise(std::vector<std::string_view> telling_attributes) {
  return std::make_shared<Elementwise>(std::move(telling_attributes));
}

Breach check_broadcast(const Case& test) {
  const Shape& a = test.inputs[0]->shape();
  const Shape& b = test.inputs[1]->shape();
  return unless(a == b || broadcast_shape(a, b), "shapes ", a, " and ", b, " do not broadcast");
}

std::vector<Feature> broadcast_features() {
  return {
      kRank,
      kElements,
      {"broadcast", "1 if the shapes of a and b differ", number<has_unequal_shapes>},
      {"runs", "The loops that are left once neighbouring axes that broadcast alike are merged",
       [](const Case& c) { return broadcast_runs(c.inputs[0]->shape(), c.inputs[1]->shape()); }}};
}

std::vector<Feature> binary_features() { return concatenate(broadcast_features(), {kActivation}); }

}  // namespace assay::frame
