#include "reference/patterns/arranging.h"

#include <algorithm>

namespace assay::frame {

Tensor constant_of(const Integers& values, Shape shape, ElementType type) {
  Tensor tensor(type, std::move(shape));
  for (std::size_t lane = 0; lane < values.size(); ++lane) tensor.set_integer(lane, values[lane]);
  tensor.constant = true;
  return tensor;
}

Tensor drawn_indices(Random& random, const Integers& values, Shape shape, ElementType type) {
  Tensor tensor = constant_of(values, std::move(shape), type);
  tensor.constant = !random.one_in(16);
  return tensor;
}

Tensor drawn_like(Random& random, const Tensor& x, Shape shape) {
  constexpr std::size_t kMostRoughLanes = 2000;
  Tensor own(x.type(), std::move(shape), x.quantization);
  const bool is_rough = random.one_in(4) && std::max(own.size(), x.size()) <= kMostRoughLanes;
  const std::int64_t unit = is_rough ? 1 << 22 : 8;
  for (std::size_t lane = 0; lane < own.size(); ++lane) {
    if (own.type() != kF32) {
      own.set_bits(lane, random.next());
      continue;
    }
    const auto real =
        static_cast<float>(random.between(-4 * unit, 4 * unit)) / static_cast<float>(unit);
    own.set_bits(lane, std::bit_cast<std::uint32_t>(real));
  }
  return own;
}

void make_an_image(Tensor& x) {
  Shape image(4, 1);
  for (std::size_t i = 0; i < x.rank(); ++i)
    image[3 - std::min<std::size_t>(i, 3)] *= x.shape()[x.rank() - 1 - i];
  give_shape(x, image);
}

std::int64_t usual_size(const Tensor& x) {
  const std::int64_t zero_point = per_tensor(x.quantization).zero_point;
  std::int64_t total = 0;
  for (std::size_t lane = 0; lane < x.size(); ++lane)
    total += std::abs(x.integer(lane) - zero_point);
  return std::max<std::int64_t>(
      total / std::max<std::int64_t>(static_cast<std::int64_t>(x.size()), 1), 1);
}

void spread_the_output(Random& random, Case& c, float unit, std::int64_t size) {
  const ElementType type = c.outputs[0].type;
  const int wider = assay::bit_length(size) - (type.width() - 2) - (random.one_in(12) ? 8 : 0);
  float scale = unit * static_cast<float>(std::int64_t{1} << std::max(wider, 0)) /
                static_cast<float>(1 << std::max(-wider, 0));
  if (random.one_in(2)) scale *= static_cast<float>(random.between(1000, 2000)) / 1000;
  const std::int64_t middle = (type.min() + type.max() + 1) / 2 + random.between(-30, 30);
  c.outputs[0].quantization =
      Quantization::per_tensor(scale, type == kI16 ? 0 : static_cast<std::int32_t>(middle));
}

void give_shape(Tensor& x, Shape shape) {
  Tensor regrouped(x.type(), std::move(shape), x.quantization);
  regrouped.constant = x.constant;
  std::ranges::copy(x.bytes(), regrouped.bytes().begin());
  x = std::move(regrouped);
}

std::int64_t draw_axis(Random& random, Tensor& x, std::int64_t longest) {
  Integers fitting;
  for (std::int64_t axis = 0; axis < std::ssize(x.shape()); ++axis) {
    if (x.shape()[axis] >= 1 && x.shape()[axis] <= longest) fitting.push_back(axis);
  }
  if (!fitting.empty()) return random.pick(fitting);
  Shape shape = x.shape();
  const std::int64_t parts = !shape.empty() && shape[0] % 2 == 0 ? 2 : 1;
  if (parts > 1) shape[0] /= parts;
  shape.insert(shape.begin(), parts);
  give_shape(x, shape);
  return 0;
}

}  // namespace assay::frame
