// One layer for each kernel that the int8 models lack, against LiteRT as it comes.
#include <unistd.h>

#include <bit>
#include <fstream>

#include "conformance/backends/simd/benchmarks/contest.h"
#include "conformance/backends/simd/benchmarks/litert_peer.h"
#include "conformance/backends/simd/benchmarks/prepared_layer.h"
#include "reference/random/random.h"
#include "reference/registry/registry.h"
#include "vectors/graphs/model_writer.h"

namespace assay::simd {
namespace {

std::optional<Quantization> scale_for(ElementType type, float scale) {
  return type.is_float() ? std::nullopt : std::optional(Quantization::per_tensor(scale, 0));
}

Tensor drawn(ElementType type, const Shape& shape, float scale = 1) {
  static Random random(0, "layers");
  Tensor x(type, shape, scale_for(type, scale));
  const std::int64_t most = type == kI4 ? 7 : 100;
  for (std::size_t lane = 0; lane < x.size(); ++lane) {
    const std::int64_t level = random.between(-most, most);
    x.set_bits(lane, type.is_float() ? std::bit_cast<std::uint32_t>(static_cast<float>(level) / 64)
                                     : static_cast<Bits>(level) & type.mask());
  }
  return x;
}

Tensor constant(Tensor x) {
  x.constant = true;
  return x;
}

Tensor numbers(const Shape& shape, const std::vector<std::int32_t>& values) {
  Tensor x(kI32, shape);
  for (std::size_t i = 0; i < values.size(); ++i) x.set_bits(i, values[i]);
  return constant(x);
}

Case layer(std::string_view op, std::vector<std::optional<Tensor>> inputs, float scale = 1) {
  Case test(find_op(all_ops(), op));
  const ElementType type = inputs[0]->type();
  test.id = text(op.substr(op.find('.') + 1), "/", type.name(),
                 inputs.size() > 1 && inputs[1]->type() == kI4 ? "xi4" : "");
  test.inputs = std::move(inputs);
  test.outputs = {{type, scale_for(type, scale)}};
  return test;
}

Case weighted(std::string_view op, const Tensor& x, ElementType weights, const Shape& shape) {
  const ElementType whole = x.type() == kI16 ? kI64 : kI32;
  const std::int64_t channels = op == "tfl.depthwise_conv_2d" ? shape.back() : shape.front();
  return layer(op,
               {x, constant(drawn(weights, shape)),
                constant(drawn(x.type().is_float() ? kF32 : whole, {channels}))},
               1000);
}

std::vector<Case> timed_layers() {
  const Shape image{1, 32, 32, 32};
  std::vector<Case> all;
  for (const auto& [type, weights] : {std::pair(kI16, kI8), {kI8, kI4}, {kF32, kF32}}) {
    all.push_back(weighted("tfl.conv_2d", drawn(type, image), weights, {32, 3, 3, 32}));
    all.push_back(weighted("tfl.depthwise_conv_2d", drawn(type, image), weights, {1, 3, 3, 32}));
    all.push_back(weighted("tfl.fully_connected", drawn(type, {32, 256}), weights, {256, 256}));
  }
  for (const ElementType type : {kI8, kF32}) {
    Case spreading =
        weighted("tfl.transpose_conv", drawn(type, {1, 16, 16, 32}), type, {32, 4, 4, 32});
    spreading.inputs.emplace_back(numbers({4}, {1, 32, 32, 32}));
    for (const char* stride : {"stride_h", "stride_w"})
      spreading.attributes.set(stride, std::int64_t{2});
    all.push_back(spreading);
    all.push_back(
        layer("tfl.batch_matmul", {drawn(type, {4, 128, 64}), drawn(type, {4, 64, 128})}, 1000));
  }
  const Tensor x = drawn(kI8, image);
  all.push_back(layer("tfl.mean", {x, numbers({2}, {1, 2})}));
  all.push_back(layer("tfl.hard_swish", {x}));
  all.push_back(layer("tfl.tanh", {drawn(kI16, image, 0x1p-12F)}, 0x1p-15F));
  all.push_back(layer("tfl.pad", {x, numbers({4, 2}, {0, 0, 1, 1, 1, 1, 0, 0})}));
  all.push_back(layer("tfl.transpose", {x, numbers({4}, {0, 3, 1, 2})}));
  all.push_back(layer("tfl.concatenation", {x, x}));
  all.back().attributes.set("axis", std::int64_t{3});
  return all;
}

std::shared_ptr<LitertPeer> peer_for(const Case& test) {
  const auto file = std::filesystem::temp_directory_path() / text("assay-", getpid(), ".tflite");
  std::ofstream(file, std::ios::binary) << write_model(make_golden(test, kDefaultProfile), kTflite);
  auto peer = std::make_shared<LitertPeer>(file);
  peer->nanoseconds(1);  // it has read the file
  std::filesystem::remove(file);
  return peer;
}

}  // namespace

std::vector<Contest> layer_contests() {
  std::vector<Contest> contests;
  for (const Case& test : timed_layers()) {
    const PreparedLayer ours(test);
    const auto x = random_buffer(test.inputs[0]->bytes().size());
    std::ranges::copy(test.inputs[0]->bytes(), static_cast<std::uint8_t*>(x.get()));
    contests.push_back(
        {.name = "layer/" + test.id,
         .peer_name = "LiteRT",
         .target = 0,
         .elements = ours.result_lanes,
         .ours = [=, y = random_buffer(ours.result_bytes)] { ours(x.get(), y.get()); },
         .peer = nullptr,
         .remote_peer = std::bind_front(&LitertPeer::nanoseconds, peer_for(test))});
  }
  return contests;
}

}  // namespace assay::simd
