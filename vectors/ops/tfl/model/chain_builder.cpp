#include "vectors/ops/tfl/model/chain_builder.h"

#include "reference/registry/registry.h"
#include "vectors/cases/int8/drawing.h"
#include "vectors/cases/values.h"

namespace assay::tfl::model {
namespace {

using namespace int8;

Tensor constant_list(const Integers& numbers, Shape shape) {
  Tensor list(kI32, std::move(shape));
  list.constant = true;
  for (std::size_t i = 0; i < numbers.size(); ++i) list.set_integer(i, numbers[i]);
  return list;
}

// Real values spread to about 4, so that each activation clamps some of them.
QuantParams usual_scale(Random& random) {
  const float scale = random_scale(random, -5, -5);
  return {scale, static_cast<std::int32_t>(random.between(-60, 60))};
}

}  // namespace

ChainBuilder::Label ChainBuilder::input(Shape shape) {
  const QuantParams own = usual_scale(random_);
  tensors_.push_back(random_i8(random_, std::move(shape), own));
  return static_cast<Label>(tensors_.size() - 1);
}

Case ChainBuilder::reading(std::string_view op, const std::vector<Label>& operands) const {
  Case test(find_op(all_ops(), op));
  for (const Label x : operands) test.inputs.emplace_back(tensors_[x]);
  test.outputs = {{kI8, tensors_[operands[0]].quantization}};
  return test;
}

ChainBuilder::Label ChainBuilder::add(Case test, std::vector<Label> operands) {
  const Expectation expected = test.op->evaluate(test, kDefaultProfile, nullptr);
  const Tensor& y = tensors_.emplace_back(std::get<ExpectedOutputs>(expected)[0].tensor());
  const auto label = static_cast<Label>(tensors_.size() - 1);
  test.outputs = {{y.type(), y.quantization, y.shape()}};
  layers_.push_back({std::move(test), std::move(operands), {label}});
  return label;
}

void ChainBuilder::give_weights(Case& test, Label x, Shape shape, int channel_axis) {
  const std::int64_t channels = shape[channel_axis];
  const int terms = bit_length(element_count(shape) / channels);
  const float scale = random_scale(random_, -7 - terms / 2, -7 - terms / 2);
  test.inputs.emplace_back(Tensor(kI8, std::move(shape), quantization_of({scale, 0})));
  const float of_bias = tensors_[x].quantization->scales[0] * scale;
  test.inputs.emplace_back(Tensor(kI32, {channels}, quantization_of({of_bias, 0})));
  int8::fill(random_, *test.inputs[1], -127, 127);
  int8::fill(random_, *test.inputs[2], -3000, 3000);
  test.inputs[1]->constant = test.inputs[2]->constant = true;
  set_output(test, usual_scale(random_));
}

ChainBuilder::Label ChainBuilder::pad(Label x, const Integers& top_bottom_left_right) {
  Case test = reading("tfl.pad", {x});
  Integers all(8);
  std::ranges::copy(top_bottom_left_right, all.begin() + 2);
  test.inputs.emplace_back(constant_list(all, {4, 2}));
  return add(std::move(test), {x});
}

ChainBuilder::Label ChainBuilder::slide(Window kind, Label x, const Geometry& geometry) {
  constexpr std::array kOps{"tfl.conv_2d", "tfl.depthwise_conv_2d", "tfl.average_pool_2d",
                            "tfl.max_pool_2d"};
  Case test = reading(kOps.at(static_cast<std::size_t>(kind)), {x});
  const std::int64_t channels = tensors_[x].shape()[3];
  const std::int64_t filter = geometry.filter;
  if (kind == Window::convolution) {
    give_weights(test, x, {channels, filter, filter, channels}, 0);
  } else if (kind == Window::depthwise) {
    give_weights(test, x, {1, filter, filter, channels}, 3);
  } else {
    for (const char* name : {"filter_h", "filter_w"}) test.attributes.set(name, filter);
  }
  for (const char* name : {"stride_h", "stride_w"}) test.attributes.set(name, geometry.stride);
  test.attributes.set("padding", std::string(geometry.is_same ? "SAME" : "VALID"));
  set_activation(test, random_.pick({"NONE", "NONE", "RELU", "RELU6"}));
  return add(std::move(test), {x});
}

ChainBuilder::Label ChainBuilder::combine(std::string_view op, Label a, Label b) {
  Case test = reading(op, {a, b});
  set_output(test, usual_scale(random_));
  set_activation(test, random_.pick({"NONE", "RELU"}));
  return add(std::move(test), {a, b});
}

ChainBuilder::Label ChainBuilder::concatenate(Label a, Label b) {
  Case test = reading("tfl.concatenation", {a, b});
  test.attributes.set("axis", random_.pick<std::int64_t>({1, 3}));
  return add(std::move(test), {a, b});
}

ChainBuilder::Label ChainBuilder::requantize(Label x) {
  Case test = reading("tfl.quantize", {x});
  set_output(test, usual_scale(random_));
  return add(std::move(test), {x});
}

ChainBuilder::Label ChainBuilder::logistic(Label x) {
  Case test = reading("tfl.logistic", {x});
  set_output(test, {0x1p-8F, -128});
  return add(std::move(test), {x});
}

ChainBuilder::Label ChainBuilder::classify(Label x) {
  const std::int64_t rows = tensors_[x].shape()[0];
  const auto depth = static_cast<std::int64_t>(tensors_[x].size()) / rows;
  Case flat = reading("tfl.reshape", {x});
  flat.inputs.emplace_back(constant_list({rows, depth}, {2}));
  const Label row = add(std::move(flat), {x});
  Case test = reading("tfl.fully_connected", {row});
  give_weights(test, row, {random_.between(2, 12), depth}, 0);
  return add(std::move(test), {row});
}

}  // namespace assay::tfl::model
