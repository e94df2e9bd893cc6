#include "reference/patterns/contraction.h"

#include "reference/patterns/wording.h"

namespace assay::frame {
namespace {

class Products final : public Layout {
 public:
  Products(const Case& valid, Layer own) : Layout(valid, own.result), layer(std::move(own)) {
    most_terms = layer.taps() * layer.depth;
  }

  void locate(std::size_t input, std::size_t first, std::span<std::int64_t> out) const override {
    std::int64_t channel = static_cast<std::int64_t>(first) % layer.output_channels;
    for (std::int64_t& source : out) {
      source = input < 2 ? kOutside : channel;
      if (++channel == layer.output_channels) channel = 0;
    }
  }

  std::size_t period(std::size_t /*input*/) const override { return layer.output_channels; }

  void terms(std::size_t input, std::size_t lane, Integers& out) const override {
    out.clear();
    for (const Term& term : terms_of(layer, lane)) out.push_back(input == 0 ? term.x : term.w);
  }

  Column sums_of_products(std::int64_t x_offset, std::int64_t w_offset) const override {
    return frame::sums_of_products(layer, *test.inputs[0], x_offset, *test.inputs[1], w_offset);
  }

  Layer layer;
};

class Contraction final : public Pattern {
 public:
  explicit Contraction(Layer (*layer)(const Case& valid)) : layer_of(layer) {}

  Kind kind() const override { return Kind::contraction; }

  std::unique_ptr<Layout> layout(const Case& valid, std::size_t /*output*/) const override {
    return std::make_unique<Products>(valid, layer_of(valid));
  }

  std::string describe(const Layout& layout, std::size_t lane) const override {
    const Case& test = layout.test;
    const Layer layer = layer_of(test);
    const std::size_t channel = lane % layer.output_channels;
    const std::size_t products = terms_of(layer, lane).size();
    std::string line = text("a sum of ", products, products == 1 ? " product" : " products");
    if (const Tensor* bias = test.input(2); bias && bias->bits(channel) != 0)
      line += text(" and the bias ", bias->describe_lane(channel));
    if (const MaybeQuantized& w = test.inputs[1]->quantization) {
      line +=
          text(", x at ", frame::describe(input_of(test)), ", w at ",
               frame::describe({w->scales[channel % w->scales.size()], per_tensor(w).zero_point}));
    }
    return line + describe_output(layout, lane) + describe_attributes(test, {"activation"}) +
           layer.window.describe();
  }

  void note(Trace& trace, const Layout& layout) const override {
    const Layer layer = layer_of(layout.test);
    const Index at = index_of(trace.lane, layer.images());
    if (layer.taps() > 1 || layer.pixels() > 1) layer.window.note(trace, at[1], at[2]);
  }

  Layer (*layer_of)(const Case& valid);
};

}  // namespace

std::shared_ptr<const Pattern> contraction(Layer (*layer)(const Case& valid)) {
  return std::make_shared<Contraction>(layer);
}

Layer layer_of(const Case& test) {
  return static_cast<const Contraction&>(*op_of(test).pattern).layer_of(test);
}

std::vector<Term> terms_of(const Layer& layer, std::size_t lane) {
  const Index at = index_of(lane, layer.images());
  std::vector<Term> terms;
  for (const auto& [tap, pixel] : layer.window.taps(at[1], at[2])) {
    const Term first{layer.input_lane(at[0], pixel, at[3]), layer.weight_lane(tap, at[3])};
    for (std::int64_t i = 0; i < layer.depth; ++i) terms.push_back({first.x + i, first.w + i});
  }
  return terms;
}

}  // namespace assay::frame
