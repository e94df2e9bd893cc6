// What the two ops declare alike that give an image another height and width.
#pragma once

#include "reference/frame/op.h"

namespace assay::frame {

inline constexpr Input kImage{0, "x"};       // [B, H, W, C]
inline constexpr Input kNewSize{1, "size"};  // the result's height and width

// Axis 1 or 2 of a case that keeps the rules.
struct ResizedAxis {
  ResizedAxis(const Case& valid, std::size_t axis);

  // Positions of x for each step of the result, as a fraction.
  std::int64_t span() const { return joins_corners() ? from - 1 : from; }
  std::int64_t steps() const { return joins_corners() ? to - 1 : to; }
  float scale() const { return static_cast<float>(span()) / static_cast<float>(steps()); }
  bool joins_corners() const { return aligns_corners && to > 1; }

  std::int64_t from;
  std::int64_t to;
  bool aligns_corners;
  bool has_half_pixels;
};

Shape resized_shape(const Case& valid);
// "i8[1, 2, 2, 3] resized to [4, 4], align_corners"
std::string describe_resizing(const Case& valid);
// It never sets both attributes.
void draw_size(Random& random, Case& test);

Breach check_image_and_size(const Case& test);
Breach check_positive_size(const Case& test);
Breach check_pixels(const Case& test);
inline constexpr Condition kImageAndSize{"x has rank 4, and `size` has the shape [2]",
                                         check_image_and_size};
inline constexpr Condition kPositiveSize{"The new height and width are positive",
                                         check_positive_size};
inline constexpr Condition kHasPixels{
    "Each height and width, of x and of the result, is from 1 to 2^20", check_pixels};

inline constexpr Caveat kVariableSize{Level::extended, "`size` is not constant",
                                      [](const Case& c) { return !c[kNewSize].constant; }};

std::vector<AttributeSpec> resizing_attributes();
std::vector<ParameterSpec> resizing_parameters();

}  // namespace assay::frame
