// A filter that slides over the two middle axes of x [B, H, W, C].
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "reference/families/int8/features.h"
#include "reference/families/int8/rules.h"

namespace assay::int8 {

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
  // For an op with the attributes below, and a first input of rank 4.
  static Window of(const Case& test, std::int64_t filter_h, std::int64_t filter_w);

  // Those that lie inside the input.
  std::vector<Tap> taps(std::int64_t row, std::int64_t column) const;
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

Breach check_window(const Case& test, const Window& window);

// Throws Error if that many lanes, each of that many terms, would take minutes.
void limit_work(const Shape& result, std::size_t terms);

// The strides and the leading paddings.
Prepared window_parameters(const Window& window);

template <Window (*window_of)(const Case&)>
std::vector<Feature> window_features() {
  return {{"batch", "images of x", [](const Case& test) { return test.inputs[0]->shape()[0]; }},
          {"input_channels", "channels of x",
           [](const Case& test) { return test.inputs[0]->shape()[3]; }},
          {"filter_h", "rows of the filter",
           [](const Case& test) { return window_of(test).rows.filter; }},
          {"filter_w", "columns of the filter",
           [](const Case& test) { return window_of(test).columns.filter; }},
          {"stride", "the greater stride",
           [](const Case& test) {
             return std::max(window_of(test).rows.stride, window_of(test).columns.stride);
           }},
          {"padding", "1 if a tap falls outside x",
           [](const Case& test) { return one_if(window_of(test).is_padded()); }},
          {"wide_window", "1 if a stride, a dilation or a dilated filter size is above 32,767",
           [](const Case& test) { return one_if(window_of(test).is_wide()); }, /*is_opt_in=*/true}};
}

}  // namespace assay::int8
