// A filter that slides over the two middle axes of x [B, H, W, C].
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "reference/frame/features.h"
#include "reference/frame/op.h"

namespace assay::frame {

struct WindowAxis {
  std::int64_t dilated_filter() const { return (filter - 1) * dilation + 1; }
  std::int64_t outputs() const {
    return is_same ? (size + stride - 1) / stride : (size - dilated_filter() + stride) / stride;
  }
  // Negative where the last window ends before the input does.
  std::int64_t total_padding() const { return (outputs() - 1) * stride + dilated_filter() - size; }
  std::int64_t padding() const { return std::max<std::int64_t>(total_padding(), 0) / 2; }
  std::int64_t position(std::int64_t output, std::int64_t tap) const {
    return output * stride - padding() + tap * dilation;
  }

  std::int64_t size = 1;
  std::int64_t filter = 1;
  std::int64_t stride = 1;
  std::int64_t dilation = 1;
  bool is_same = false;
};

// Both are row-major: a tap within the filter, a pixel within one image.
struct Tap {
  std::int64_t tap;
  std::int64_t pixel;
};

struct Window {
  // Those that lie inside the input. The second form fills a list that it first clears.
  std::vector<Tap> taps(std::int64_t row, std::int64_t column) const;
  void list_taps(std::int64_t row, std::int64_t column, std::vector<Tap>& all) const;
  bool is_padded() const { return rows.total_padding() > 0 || columns.total_padding() > 0; }
  // The greatest stride, dilation or dilated filter size.
  std::int64_t reach() const;
  // Past the 16 bits that TFLite's convolutions have for these numbers.
  bool is_wide() const { return reach() > INT16_MAX; }
  // Whether a bare kernel can work out every position in 32 bits.
  bool can_be_prepared() const { return reach() <= 1 << 24; }

  // What is out of the ordinary: ", stride 2 x 1, leading padding 1 x 1".
  std::string describe() const;
  void note(Trace& trace, std::int64_t row, std::int64_t column) const;

  WindowAxis rows;
  WindowAxis columns;
};

// padding, stride_h and stride_w, then the op's own, each an integer that defaults to 1, then
// activation.
std::vector<AttributeSpec> window_attributes(const std::vector<std::string_view>& own);

// For an op with those attributes, and an x of rank 4. The filter's size is that of w, whose shape
// is [_, rows, columns, _], or without w it is in filter_h and filter_w.
Window window_of(const Case& test);

Breach check_positive_window(const Case& test);
Breach check_output_size(const Case& test);

inline constexpr Condition kPositiveWindow{"Strides, dilations and filter sizes are positive",
                                           check_positive_window};
inline constexpr Condition kNoNegativeSize{"The output's height and width are not negative",
                                           check_output_size};

inline bool has_wide_window(const Case& valid) { return window_of(valid).is_wide(); }
inline bool has_narrow_window(const Case& valid) { return window_of(valid).can_be_prepared(); }

inline constexpr Caveat kWideWindow{Level::extended,
                                    "a stride, a dilation or a dilated filter size is above 32,767",
                                    has_wide_window};

// The strides and the leading paddings.
std::vector<ParameterSpec> window_parameters();
std::vector<Feature> window_features();
std::vector<Feature> dilation_features();

}  // namespace assay::frame
