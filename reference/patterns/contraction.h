// Each element of the output folds products of x and w. The inputs are x, w and perhaps a bias,
// which has an element for each output channel.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "reference/frame/op.h"
#include "reference/patterns/window.h"

namespace assay::frame {

// Any contraction as a convolution with groups. A matrix product has images of one pixel.
struct Layer {
  std::int64_t pixels() const { return window.rows.size * window.columns.size; }
  std::int64_t taps() const { return window.rows.filter * window.columns.filter; }
  std::int64_t groups() const { return input_channels / depth; }
  Shape images() const {
    return {batch, window.rows.outputs(), window.columns.outputs(), output_channels};
  }

  Layer giving_images() && {
    result = images();
    return std::move(*this);
  }

  // The first of the `depth` neighbouring elements of x, and of w, that a tap multiplies.
  std::int64_t input_lane(std::int64_t image, std::int64_t pixel, std::int64_t channel) const {
    return (image * pixels() + pixel) * input_channels +
           channel / (output_channels / groups()) * depth;
  }
  std::int64_t weight_lane(std::int64_t tap, std::int64_t channel) const {
    return channel_axis == 0 ? (channel * taps() + tap) * depth : tap * output_channels + channel;
  }

  Window window;
  std::int64_t batch;
  std::int64_t input_channels;
  std::int64_t output_channels;
  std::int64_t depth;  // the input channels of one group
  int channel_axis;    // of w
  Shape result = {};
};

std::shared_ptr<const Pattern> contraction(Layer (*layer)(const Case& valid));

// For a case of an op with that pattern, whose shapes keep the rules.
Layer layer_of(const Case& test);

// Elements of x and w whose product is part of one element of the result.
struct Term {
  std::int64_t x;
  std::int64_t w;
};

std::vector<Term> terms_of(const Layer& layer, std::size_t lane);

// For each element of the result, the sum of (x + x_offset) * (w + w_offset). Each factor fits 16
// bits, and the layer must outlive the column.
Column sums_of_products(const Layer& layer, const Tensor& x, std::int64_t x_offset, const Tensor& w,
                        std::int64_t w_offset);

}  // namespace assay::frame
