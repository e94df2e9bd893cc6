#include "reference/patterns/arranging.h"

#include <algorithm>

namespace assay::frame {

Tensor constant_of(const Integers& values, Shape shape) {
  Tensor tensor(kI32, std::move(shape));
  for (std::size_t lane = 0; lane < values.size(); ++lane) tensor.set_integer(lane, values[lane]);
  tensor.constant = true;
  return tensor;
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
