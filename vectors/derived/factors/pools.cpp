// The factors of an op that folds windows.
#include "reference/core/concatenate.h"
#include "vectors/cases/int8/sum_recipe.h"
#include "vectors/derived/factors/shared.h"

namespace assay::derived {
using namespace int8;
namespace {

Shape pooled_shape(const FactorValues& values) {
  const Window window = window_in(values);
  return {values.get("batch"), window.rows.size, window.columns.size, values.get("channels")};
}

std::int64_t pooling_work(const FactorValues& values) {
  const auto [rows, columns] = window_in(values);
  const std::size_t folds =
      element_count({values.get("batch"), rows.outputs(), columns.outputs(), values.get("channels"),
                     rows.filter * columns.filter + 8});
  return static_cast<std::int64_t>(
      folds / 2 + std::min<std::size_t>(element_count(pooled_shape(values)), 1ULL << 58) * 4);
}

// A fold of many random elements would give much the same everywhere. So each channel of each image
// has a level of its own.
void fill_in_levels(Random& random, Case& test, bool is_extreme) {
  Tensor& x = *test.inputs[0];
  const auto [low, high] = OutputStage(test).range;
  const std::size_t channels = x.shape()[3];
  const std::size_t image = x.size() / x.shape()[0];
  const std::int64_t noise = is_extreme ? 3 : (high - low) / random.pick({2, 4, 8}) + 1;
  // Between two neighbouring values, the mean of a large window lies near a tie.
  const bool is_near_ties = random.one_in(3);
  Integers levels(channels);
  for (std::size_t lane = 0; lane < x.size(); ++lane) {
    std::int64_t& level = levels[lane % channels];
    if (lane % image < channels) {
      level = random.between(low - noise, high + noise / 2);
      if (is_extreme) level = random.pick({INT8_MIN + 4, INT8_MAX - 4});
    }
    x.set_integer(lane, std::clamp<std::int64_t>(level + random.between(is_near_ties ? 0 : -noise,
                                                                        is_near_ties ? 1 : noise),
                                                 INT8_MIN, INT8_MAX));
  }
}

Case built_pool(Draw& draw, const FactorValues& values) {
  const auto attempt = [&] {
    const QuantParams own = output_in(draw.random, values, kI8);
    Case test(*draw.op);
    test.inputs = {Tensor(kI8, pooled_shape(values), quantization_of(own))};
    set_window(test, window_in(values));
    set_activation(test, activation_in(values));
    set_output(test, own);
    fill_in_levels(draw.random, test, values.get("extremes") == 1);
    return test;
  };
  return first_telling(attempt, pooling_work(values));
}

Case varied_pool(const Case& valid, const FactorValues& values) {
  Case test = valid;
  Tensor& x = *test.inputs[0];
  x = tiled(x, pooled_shape(values));
  set_window(test, window_in(values));
  if (values.get("activation") != activation_factor().of(valid))
    set_activation(test, activation_in(values));
  move_zero_point(x, values.get("input_zero_point"));
  set_output(test, {output_of(valid).scale, input_of(test).zero_point});
  return test;
}

std::vector<Joint> pool_joints(const OpDescriptor& /*op*/, const Factors& own) {
  // An activation would clamp the extreme elements.
  const auto can_hold = [](const FactorValues& v) {
    return leaves_values(v.get("input_zero_point"), activation_in(v)) &&
           (v.get("extremes") == 0 || activation_in(v) == "NONE");
  };
  return concatenate(window_joints(own),
                     {joint_of(own, {"input_zero_point", "activation", "extremes"}, can_hold)});
}

Settings whole_image(std::int64_t rows, std::int64_t columns, std::int64_t channels) {
  return {{"input_height", rows}, {"filter_h", rows},     {"input_width", columns},
          {"filter_w", columns},  {"channels", channels}, {"same_padding", 0}};
}

}  // namespace

Factors pool_factors() {
  return {
      .all = concatenate(
          std::vector{
              batch_factor([](const Case& c) { return c.data()->shape()[0]; }),
              channel_factor(
                  "channels", "channels", [](const Case& c) { return c.data()->shape()[3]; }, 125)},
          window_factors(/*dilates=*/false),
          std::vector{input_zero_point(), activation_factor(), extremes_factor(), input_elements(),
                      output_elements()}),
      .shapes =
          {{"2 x 2", {{"filter_h", {2}}, {"filter_w", {2}}, {"stride_h", {2}}, {"stride_w", {2}}}},
           {"3 x 3",
            {{"filter_h", {3}}, {"filter_w", {3}}, {"stride_h", {1, 2}}, {"stride_w", {1, 2}}}},
           {"whole image", {{"overhang_h", {0}}, {"overhang_w", {0}}, {"same_padding", {0}}}},
           {"one row", {{"input_height", {1}}, {"filter_h", {1}}}}},
      .real_layers = {whole_image(7, 7, 1280), whole_image(25, 5, 64), whole_image(8, 8, 64),
                      whole_image(3, 3, 256), whole_image(14, 14, 96), whole_image(20, 20, 40),
                      whole_image(32, 32, 19), whole_image(64, 64, 24), whole_image(260, 260, 3)},
      .joints = pool_joints,
      .cases = 1500,
      .usual_work = 6000,
      .work = pooling_work,
      .build = built_pool,
      .vary = varied_pool};
}

}  // namespace assay::derived
