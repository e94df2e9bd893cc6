#include "vectors/derived/factors/shared.h"

#include <numeric>

#include "reference/frame/frame.h"
#include "vectors/cases/edits.h"
#include "vectors/cases/int8/drawing.h"
#include "vectors/cases/values.h"

namespace assay::derived {
using namespace frame;
namespace {

Integers trials_of_a_count() {
  return {1, 2, 3, 4, 5, 6, 7, 8, 9, 12, 15, 16, 17, 24, 32, 33, 64, 65};
}

std::int64_t has_extreme_elements(const Case& c) {
  for (const std::optional<Tensor>& x : c.inputs) {
    if (!x || x->type().width() > 8) continue;
    const std::int64_t margin = (x->type().max() - x->type().min()) / 32 + 1;
    for (std::size_t lane = 0; lane < x->size(); ++lane) {
      const std::int64_t value = x->integer(lane);
      if (value > x->type().min() + margin && value < x->type().max() - margin) return 0;
    }
  }
  return 1;
}

}  // namespace

Factor batch_factor(Measure of) {
  return {.name = "batch",
          .noun = "batch",
          .kind = Factor::count,
          .of = of,
          .bands = {{{1}}, {{2}}, {{3, 3, 4, 5}, 3, INT64_MAX}},
          .trials = {1, 2, 3, 4, 5, 8, 9},
          .in_models = {2},
          .typical = {1, 1, 2},
          .narrow_past = kPast16Bits};
}

Factor extent_factor(std::string_view name, std::string_view noun, Measure of) {
  return {.name = name,
          .noun = noun,
          .kind = Factor::count,
          .of = of,
          .bands = {{{1}},
                    {{2, 4, 6, 8}, 2, 8, 2},
                    {{3, 5, 7}},
                    {{9, 10, 11, 12, 16, 17}, 9, INT64_MAX}},
          .trials = trials_of_a_count(),
          .topic = "geometry",
          .in_models = {7, 10, 14, 20, 25, 32, 40, 49, 64, 80, 96, 112, 160},
          .narrow_past = kPast16Bits};
}

Factor channel_factor(std::string_view name, std::string_view noun, Measure of, std::int64_t many) {
  return {.name = name,
          .noun = noun,
          .kind = Factor::count,
          .of = of,
          .bands = {{{1}},
                    {{2, 3}},
                    {{4}},
                    {{5, 6, 7}},
                    {{8}},
                    {{16}},
                    {{32, 32, 48, 64}, 32, many - 1, 16},
                    {{12, 20, 24, 24, 40}, 12, many - 1, 4},
                    {{9, 10, 11, 13, 14, 15}},
                    {{17, 18, 19, 23, 25, 31}},
                    {{33, 34, 35, 47, 49, 63}, 33, many - 1},
                    {{many, many + 1, many + 3, many + 4, many + 7, many + 15}, many, INT64_MAX}},
          .trials = concatenate(trials_of_a_count(), {128, 129}),
          .topic = "channels",
          .in_models = {8, 16, 24, 32, 48, 64, 96, 128, 144, 192, 256, 336, 512, 640, 1024, 1280},
          .typical = {8, 16, 16, 24, 32},
          .narrow_past = kPast16Bits};
}

Factor zero_point_factor(std::string_view name, std::string_view noun, Measure of) {
  return {.name = name,
          .noun = noun,
          .kind = Factor::number,
          .of = of,
          .bands = {{{0}}, {{-128}}, {{127}}, {{-60, -37, -14, -3, -1, 1, 4, 21, 45}, -127, 126}},
          .trials = {0, 1, -1, 20, -20, 100, -100, 127, -127, -128}};
}

Factor choice_factor(std::string_view name, std::span<const std::string_view> choices, Measure of) {
  Factor own{.name = name, .noun = name, .kind = Factor::choice, .of = of, .choices = choices};
  for (std::int64_t i = 0; i < std::ssize(choices); ++i) {
    own.bands.push_back({{i}});
    own.trials.push_back(i);
  }
  return own;
}

Factor following(std::string_view name, std::string_view noun, Measure of, Factor::Kind kind) {
  return {.name = name, .noun = noun, .kind = kind, .of = of};
}

Factor input_zero_point() {
  return zero_point_factor("input_zero_point", "input zero point", [](const Case& c) {
    return std::int64_t{input_of(c, c.op->data).zero_point};
  });
}

Factor output_zero_point() {
  return zero_point_factor("output_zero_point", "output zero point",
                           [](const Case& c) { return std::int64_t{output_of(c).zero_point}; });
}

Factor input_elements() {
  return following("input_elements", "input size",
                   [](const Case& c) { return static_cast<std::int64_t>(c.data()->size()); });
}

Factor output_elements() { return following("output_elements", "output size", kElements.of); }

Factor activation_factor() {
  static constexpr std::array<std::string_view, 4> kChoices{"no activation", "the activation RELU",
                                                            "the activation RELU6",
                                                            "the activation RELU_N1_TO_1"};
  Factor own = choice_factor("activation", kChoices, [](const Case& c) {
    const auto& name = c.attributes.get<std::string>("activation");
    return (std::ranges::find(int8::kClamps, name) - int8::kClamps.begin()) %
           std::ssize(int8::kClamps);
  });
  own.noun = "an activation";
  return own;
}

Factor left_shift_factor() {
  static constexpr std::array<std::string_view, 2> kChoices{"no left shift", "a left shift"};
  return choice_factor("left_shift", kChoices, [](const Case& c) {
    return std::int64_t{c.data()->quantization && std::ranges::max(recorded_ratios(c)) >= 1};
  });
}

Factor extremes_factor() {
  return {"extremes", "", Factor::hidden, has_extreme_elements, {{{0}}, {{1}}}};
}

Shape as_image(const Shape& shape) {
  Shape image(4, 1);
  for (std::size_t i = 0; i < shape.size(); ++i)
    image[3 - std::min<std::size_t>(i, 3)] *= shape[shape.size() - 1 - i];
  return image;
}

std::vector<Settings> large_images() {
  return {{{"height", 80}, {"width", 80}, {"channels", 48}, {"broadcast", 0}},
          {{"height", 130}, {"width", 130}, {"channels", 64}, {"batch", 1}}};
}

Shape image_in(const FactorValues& values) {
  return {values.get("batch"), values.get("height"), values.get("width"), values.get("channels")};
}

std::int64_t image_work(const FactorValues& values) {
  return 12 * static_cast<std::int64_t>(
                  std::min<std::size_t>(element_count(image_in(values)), 1ULL << 56));
}

Shape with_rank(Shape shape, std::size_t rank) {
  while (shape.size() > rank && shape[0] == 1) shape.erase(shape.begin());
  return shape;
}

Tensor tiled(Tensor x, const Shape& shape) {
  // Crops come first, so that no step is larger than both ends.
  for (const bool crops : {true, false}) {
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
      if (shape[axis] != x.shape()[axis] && (shape[axis] < x.shape()[axis]) == crops)
        x = window(x, axis, 0, shape[axis]);
    }
  }
  return x;
}

void move_zero_point(Tensor& x, std::int64_t zero_point) {
  if (!x.quantization || x.quantization->zero_points.size() != 1) return;
  const std::int64_t by = zero_point - x.quantization->zero_points[0];
  x.quantization->zero_points[0] = static_cast<std::int32_t>(zero_point);
  for (std::size_t lane = 0; by != 0 && lane < x.size(); ++lane)
    x.set_integer(lane, std::clamp(x.integer(lane) + by, x.type().min(), x.type().max()));
}

std::string_view activation_in(const FactorValues& values) {
  return int8::kClamps.at(values.get("activation", 0));
}

std::int32_t zero_point_in(ElementType type, std::int64_t value) {
  if (type.width() > 8) return 0;
  return static_cast<std::int32_t>(type == kUI8 && value < 0 ? value + 128 : value);
}

QuantParams output_in(Random& random, const FactorValues& values, ElementType type) {
  const std::int32_t zero_point =
      zero_point_in(type, values.get("output_zero_point", values.get("input_zero_point", 0)));
  const std::string_view activation = activation_in(values);
  const auto above = static_cast<float>(type.max() - zero_point);
  const auto below = static_cast<float>(zero_point - type.min());
  const float share = 0.45F * random_scale(random, 0, 0);
  if (activation == "RELU6") return {6 / (share * std::max(above, 8.0F)), zero_point};
  if (activation == "RELU_N1_TO_1")
    return {1 / (share *
                 (std::min(above, below) < 32 ? std::max(above, below) : std::min(above, below))),
            zero_point};
  return {random_scale(random, -6, -3) * two_to_the(8 - type.width()), zero_point};
}

Case first_telling(const std::function<Case()>& attempt, std::int64_t work) {
  constexpr std::int64_t kMostWork = 1 << 21;
  for (std::int64_t left = std::clamp<std::int64_t>(kMostWork / (work + 1), 2, 16); left > 1;
       --left) {
    Golden golden = make_golden(attempt(), kDefaultProfile);
    if (would_show_an_error(golden)) return std::move(golden.test);
  }
  return attempt();
}

}  // namespace assay::derived
