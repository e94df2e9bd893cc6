// Draws a small int8 model, one layer after another.
#pragma once

#include "reference/random/random.h"
#include "vectors/graphs/chains.h"

namespace assay::tfl::model {

// Each call gives the label of its result. All tensors are images, until one is flattened.
class ChainBuilder {
 public:
  using Label = std::int32_t;
  enum class Window { convolution, depthwise, average, maximum };

  explicit ChainBuilder(Random& random) : random_(random) {}

  Label input(Shape shape);
  Label pad(Label x, const Integers& top_bottom_left_right);
  struct Geometry {
    std::int64_t filter;
    std::int64_t stride;
    bool is_same;
  };
  // A convolution keeps the number of channels.
  Label slide(Window kind, Label x, const Geometry& geometry);
  Label combine(std::string_view op, Label a, Label b);
  Label concatenate(Label a, Label b);  // they have one scale
  Label requantize(Label x);
  Label logistic(Label x);
  Label classify(Label x);  // flattens it for a FULLY_CONNECTED

  Case done() const { return chain_of(layers_, {}); }

 private:
  Case reading(std::string_view op, const std::vector<Label>& operands) const;
  void give_weights(Case& test, Label x, Shape shape, int channel_axis);
  Label add(Case test, std::vector<Label> operands);

  Random& random_;
  std::vector<Tensor> tensors_;  // by label
  std::vector<WiredLayer> layers_;
};

}  // namespace assay::tfl::model
