#include "vectors/derived/elementwise/rare_values.h"

#include <array>
#include <cstddef>
#include <utility>

namespace assay::elementwise {

std::vector<Bits> rare_values(ElementType type, std::int64_t zero_point) {
  if (type == kF32) {
    return {0x80000000, 0, 0x7f800000, 0x7fc00000, 1, 0xff800000, 0x7f7fffff, 0x3f800000};
  }
  const std::array<std::int64_t, 6> values{type.min(), 0, type.max(), zero_point, -1, 1};
  return {values.begin(), values.end()};
}

void lay_out(Recipe& recipe, Pairing layout, bool mirrored, std::int64_t width) {
  const std::array<std::pair<Shape, Shape>, 4> shapes{
      {{{width}, {width}}, {{width}, {}}, {{2, width}, {width}}, {{2, width}, {2, 1}}}};
  const auto& [larger, smaller] = shapes.at(static_cast<std::size_t>(layout));
  recipe.a_shape = mirrored ? smaller : larger;
  recipe.b_shape = mirrored ? larger : smaller;
}

void fit_output(Random& random, ElementType type, Scales& scales) {
  const float margin = 1 + static_cast<float>(random.between(16, 200)) / 1024;
  scales.y.scale = (scales.a.scale + scales.b.scale) * margin;
  if (type == kI16) return;
  const float from_a = scales.a.scale * static_cast<float>(scales.a.zero_point - type.min());
  const float from_b = scales.b.scale * static_cast<float>(type.max() - scales.b.zero_point);
  const auto below_zero = static_cast<std::int64_t>((from_a + from_b) / scales.y.scale);
  scales.y.zero_point = static_cast<std::int32_t>(type.min() + below_zero + 1);
}

Recipe unsaturated_recipe(Draw& draw) {
  Recipe recipe{draw.op, draw.type};
  if (!is_quantized(draw.type)) return recipe;
  recipe.scales = model_scales(draw.random, draw.type);
  fit_output(draw.random, draw.type, recipe.scales);
  if (draw.type == kI16 && draw.random.one_in(4)) {
    recipe.pot_scale_int16 = true;
    recipe.scales = shifted_scales(draw.random, draw.random.between(0, 2));
  }
  return recipe;
}

}  // namespace assay::elementwise
