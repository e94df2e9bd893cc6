#include "vectors/cases/int8/drawing.h"

#include <algorithm>
#include <utility>

#include "vectors/cases/generators.h"
#include "vectors/cases/int8_steps.h"
#include "vectors/cases/values.h"

namespace assay::int8 {
namespace {

ElementType at_most_a_byte(ElementType type) { return type.width() <= 8 ? type : kI8; }

}  // namespace

QuantParams model_like(Random& random) {
  const float scale = random_scale(random, -9, -2);
  const std::int64_t any = random.between(INT8_MIN, INT8_MAX);
  return {scale, static_cast<std::int32_t>(
                     random.pick<std::int64_t>({any, any, any, any / 8, -128, -128, 0, 127}))};
}

QuantParams output_for(Random& random, std::string_view activation) {
  if (activation != "RELU" && activation != "RELU6" && activation != "RELU_N1_TO_1")
    return model_like(random);
  const bool is_two_sided = activation == "RELU_N1_TO_1";
  const auto steps =
      static_cast<float>(is_two_sided ? random.between(40, 100) : random.between(100, 200));
  const float part = random.one_in(3) ? 0.5F : random_scale(random, 0, 0) - 1;
  const std::int64_t zero_point =
      is_two_sided ? random.between(-25, 25) : random.between(-128, -75);
  return {(is_two_sided ? 1.0F : 6.0F) / (steps + part), static_cast<std::int32_t>(zero_point)};
}

std::string_view any_clamp(Random& random) {
  return random.one_in(2) ? kClamps[0] : random.pick(kClamps);
}

void fill(Random& random, Tensor& x, std::int64_t low, std::int64_t high) {
  const std::int64_t least = x.type().min();
  const std::int64_t most = x.type().max();
  for (std::size_t lane = 0, size = x.size(); lane < size; ++lane)
    x.set_integer(lane, std::clamp(random.between(low, high), least, most));
}

void fill(Random& random, Tensor& x) {
  const ElementType type = at_most_a_byte(x.type());
  fill(random, x, type.min(), type.max());
}

void fill_with_ends(Random& random, Tensor& x) {
  const std::int64_t low = at_most_a_byte(x.type()).min();
  const std::int64_t high = at_most_a_byte(x.type()).max();
  for (std::size_t lane = 0; lane < x.size(); ++lane)
    x.set_integer(lane, random.pick({low, low, low + 1, high - 1, high, high}));
}

Quantization per_axis(Random& random, const Shape& shape) {
  std::size_t axis = random.below(shape.size());
  while (shape[axis] < 2) axis = (axis + 1) % shape.size();
  Quantization all{{}, {}, static_cast<int>(axis)};
  for (std::int64_t index = 0; index < shape[axis]; ++index) {
    const QuantParams own = model_like(random);
    all.scales.push_back(own.scale);
    all.zero_points.push_back(own.zero_point);
  }
  return all;
}

Tensor random_i8(Random& random, Shape shape, QuantParams own) {
  Tensor x(kI8, std::move(shape), quantization_of(own));
  fill(random, x);
  return x;
}

Family i8_family(std::string_view name, std::string_view catches, Make make, std::size_t standard,
                 std::size_t smoke) {
  return {std::string(name), catches, std::move(make), {{kI8, standard, smoke}}};
}

std::function<void(Case&)> with_attribute(std::string_view name, AttributeValue value) {
  return [name, value = std::move(value)](Case& test) { test.attributes.set(name, value); };
}

Predicate meeting_bounds() {
  return {"meeting-bounds", "the activation leaves one value", "", [](const Case& valid) {
            if (valid.inputs[0]->type().width() != 8) return false;
            const auto [low, high] = OutputStage(valid, BoundTies::even).range;
            return low == high;
          }};
}

}  // namespace assay::int8
