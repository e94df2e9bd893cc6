// Factors that several patterns have, and what their builders share.
#pragma once

#include <array>

#include "reference/patterns/window.h"
#include "vectors/cases/op_generators.h"
#include "vectors/factors/factor.h"

namespace assay::derived {

using Measure = std::int64_t (*)(const Case& valid);

inline constexpr std::int64_t kPast8Bits = 1 << 8;
inline constexpr std::int64_t kPast16Bits = 1 << 16;

Factor batch_factor(Measure of);
// The height or width of an image.
Factor extent_factor(std::string_view name, std::string_view noun, Measure of);
// Its bands lie on, beside and past each size of block. Libraries have a further routine from
// `many` on.
Factor channel_factor(std::string_view name, std::string_view noun, Measure of,
                      std::int64_t many = 65);
Factor zero_point_factor(std::string_view name, std::string_view noun, Measure of);
Factor choice_factor(std::string_view name, std::span<const std::string_view> choices, Measure of);
// One that follows from others, and serves only to state a trigger.
Factor following(std::string_view name, std::string_view noun, Measure of,
                 Factor::Kind kind = Factor::count);

Factor input_zero_point();
Factor output_zero_point();
Factor input_elements();
Factor output_elements();
Factor activation_factor();
Factor left_shift_factor();
// Whether the elements lie at the ends of their type.
Factor extremes_factor();

// An extent of the tensor as [batch, height, width, channels]. Further axes count as batch.
Shape as_image(const Shape& shape);
// batch, height, width and channels, of the shape that `of` gives.
template <Shape (*of)(const Case& valid)>
std::vector<Factor> image_factors() {
  std::vector<Factor> all{
      batch_factor([](const Case& c) { return as_image(of(c))[0]; }),
      extent_factor("height", "height", [](const Case& c) { return as_image(of(c))[1]; }),
      extent_factor("width", "width", [](const Case& c) { return as_image(of(c))[2]; }),
      channel_factor("channels", "channels", [](const Case& c) { return as_image(of(c))[3]; })};
  // Without a window, parity matters little.
  all[1].bands = all[2].bands = {{{1}}, {{2, 2, 4}, 2, INT64_MAX, 2}, {{3, 3, 5}, 3, INT64_MAX}};
  return all;
}
// Past 2^16 blocks of 4 and of 16 elements.
std::vector<Settings> large_images();
Shape image_in(const FactorValues& values);
std::int64_t image_work(const FactorValues& values);
// Drops leading axes of extent 1, down to that rank.
Shape with_rank(Shape shape, std::size_t rank);
// Cropped or repeated along each axis, to a shape of the same rank.
Tensor tiled(Tensor x, const Shape& shape);

// Moves the elements with it, so that they stand for the same numbers.
void move_zero_point(Tensor& x, std::int64_t zero_point);
std::string_view activation_in(const FactorValues& values);
// Whether an i8 output has more than one value left.
inline bool leaves_values(std::int64_t zero_point, std::string_view activation) {
  return zero_point < INT8_MAX || (activation != "RELU" && activation != "RELU6");
}
// The activation's bounds lie inside the type, where the zero point lets them.
frame::QuantParams output_in(Random& random, const FactorValues& values, ElementType type);
// A band's zero point is for i8. This is its counterpart in the type.
std::int32_t zero_point_in(ElementType type, std::int64_t value);

// The first of several attempts that would show an error, or else the last.
Case first_telling(const std::function<Case()>& attempt, std::int64_t work);

// For a pattern with a window.
std::vector<Factor> window_factors(bool dilates);
std::vector<Joint> window_joints(const Factors& own);
// An input that is too small for any output grows.
frame::Window window_in(const FactorValues& values);

Factors contraction_factors(const OpDescriptor& op);
Factors pool_factors();
Factors elementwise_factors(const OpDescriptor& op);
Factors row_factors(const OpDescriptor& op);
Factors gather_factors(const OpDescriptor& op);

// combinations, classes, real-sizes, wide-counts and sequences, for an op that has factors.
void add_factor_families(OpGenerators& own);

}  // namespace assay::derived
