#include "vectors/runtimes/litert.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "reference/patterns/slice.h"
#include "reference/patterns/window.h"
#include "reference/patterns/wording.h"
#include "vectors/cases/edits.h"
#include "vectors/cases/int8_steps.h"
#include "vectors/runtimes/slice_loops.h"

namespace assay::runtimes::litert {
namespace {

constexpr std::string_view kDelegate = "xnnpack-without-avx2";

// Stands for an extent that is read from past the end of x's shape.
constexpr std::int64_t kStrayExtent = INT32_MAX;

// The kernel first spreads the entries over the axes of x and the new ones.
struct Spread {
  std::size_t axes;
  std::uint32_t ellipsis = 0;  // by axis, not by entry
  std::uint32_t new_axes = 0;
  std::size_t ellipsis_start = 0;
  std::size_t further_axes = 0;  // of the ellipsis, which always has a first one
};

Spread spread_of(const Case& valid, std::size_t entries) {
  const std::uint32_t ellipsis = slicing::mask_of(valid, "ellipsis_mask");
  const std::uint32_t new_axes = slicing::mask_of(valid, "new_axis_mask");
  Spread spread{valid.inputs[0]->rank() +
                std::popcount(new_axes & ~ellipsis & (mask_bit(entries) - 1))};
  const std::size_t spare = spread.axes - std::min(entries, spread.axes);
  for (std::size_t axis = 0; axis < spread.axes; ++axis) {
    if ((ellipsis & mask_bit(axis)) != 0) {
      spread.ellipsis_start = axis;
      spread.further_axes = std::min(spare, spread.axes - axis - 1);
      for (std::size_t i = 0; i <= spread.further_axes; ++i) spread.ellipsis |= mask_bit(axis + i);
      axis += spread.further_axes;
    } else if ((new_axes & mask_bit(axis - spread.further_axes)) != 0) {
      spread.new_axes |= mask_bit(axis);
    }
  }
  return spread;
}

// The flags too are kept in masks of 32 bits.
void share_flags_past_32(std::vector<SliceAxis>& axes) {
  for (const auto flag :
       {&SliceAxis::begin_masked, &SliceAxis::end_masked, &SliceAxis::is_shrunk}) {
    std::uint32_t mask = 0;
    for (std::size_t i = 0; i < axes.size(); ++i) mask |= axes[i].*flag ? mask_bit(i) : 0;
    for (std::size_t i = 0; i < axes.size(); ++i) axes[i].*flag = (mask & mask_bit(i)) != 0;
  }
}

std::vector<SliceAxis> spread_axes(const Case& valid) {
  const Shape& extents = valid.inputs[0]->shape();
  const std::size_t entries = valid.attributes.get<Integers>("begin").size();
  const Spread spread = spread_of(valid, entries);
  std::vector<SliceAxis> axes;
  std::size_t taken = 0;
  std::size_t skipped = 0;
  const auto next_extent = [&] { return taken < extents.size() ? extents[taken++] : kStrayExtent; };
  for (std::size_t axis = 0; axis < spread.axes; ++axis) {
    if ((spread.ellipsis & mask_bit(axis)) != 0) {
      skipped = axis - std::min(axis, spread.ellipsis_start);
      axes.push_back({next_extent()});
    } else if ((spread.new_axes & mask_bit(axis)) != 0) {
      axes.push_back({.extent = 1, .end = 1, .begin_masked = false, .end_masked = false});
    } else if (axis >= entries + spread.further_axes) {
      axes.push_back({next_extent()});
    } else {
      axes.push_back(axis_of_entry(valid, axis - skipped, next_extent()));
    }
  }
  share_flags_past_32(axes);
  return axes;
}

// It has the length that the answer shows. Only a start that counts from the front is known.
SliceLoop loop_over_stray_extent(const SliceAxis& axis, std::int64_t length) {
  const bool is_known =
      !axis.is_shrunk && axis.stride > 0 && (axis.begin_masked || axis.begin >= 0);
  const std::int64_t start = is_known ? SliceLoop::of(axis).start : kStrayExtent;
  SliceLoop loop{axis, start, 0};
  if (!is_known) loop.axis.stride = 1;
  loop.stop = start + length * loop.axis.stride;
  return loop;
}

}  // namespace

bool slice(const Case& valid, const Computed& got) {
  const Tensor* y = only_output(valid, got);
  if (!y) return false;
  SliceNest nest;
  for (const SliceAxis& axis : spread_axes(valid)) {
    const std::size_t of_y = nest.shape().size();
    const std::int64_t shown = !axis.is_shrunk && of_y < y->rank() ? y->shape()[of_y] : 1;
    nest.loops.push_back(axis.extent == kStrayExtent
                             ? loop_over_stray_extent(axis, shown)
                             : SliceLoop::of(axis, valid.attributes.get<bool>("offset")));
  }
  return nest.shape() == y->shape() && copies(nest, *valid.inputs[0], *y);
}

bool delegated_slice(const Case& valid, const Computed& got) {
  const Tensor& x = *valid.inputs[0];
  const Tensor* y = only_output(valid, got);
  if (!y || valid.attributes.get<Integers>("begin").size() != x.rank()) return false;
  SliceNest nest;
  for (std::size_t i = 0; i < x.rank(); ++i) {
    SliceAxis axis = axis_of_entry(valid, i, x.shape()[i]);
    if (axis.stride != 1 || axis.is_shrunk) return false;
    if (valid.attributes.get<bool>("offset") && !axis.begin_masked) axis.end += axis.begin;
    axis.end_masked |= axis.end == 0;
    nest.loops.push_back(SliceLoop::of(axis));
  }
  return nest.shape() == y->shape() && copies(nest, x, *y);
}

bool with_scalar_constant(const Case& valid, const Computed& got) {
  Case mistaken = valid;
  for (std::optional<Tensor>& x : mistaken.inputs) {
    if (!x->constant || x->size() != 1) continue;
    Tensor scalar(x->type(), {}, x->quantization);
    scalar.set_bits(0, x->bits(0));
    scalar.constant = true;
    x = std::move(scalar);
  }
  forget_output_shapes(mistaken);
  return answers_instead(mistaken, kDelegate, got);
}

bool empty_max_pool(const Case& valid, const Computed& got) {
  const Shape& x = valid.inputs[0]->shape();
  if (x[0] == 0) {
    // Without an image, the rows and the columns of the result are never set.
    const Tensor* y = only_output(valid, got);
    return y && y->rank() == 4 && y->shape()[0] == 0 && y->shape()[3] == x[3];
  }
  const auto [rows, columns] = int8::window_of(valid);
  Case mistaken = valid;
  mistaken.attributes.set("filter_h", std::min(rows.filter, rows.size));
  mistaken.attributes.set("filter_w", std::min(columns.filter, columns.size));
  forget_output_shapes(mistaken);
  return answers_instead(mistaken, kDelegate, got);
}

}  // namespace assay::runtimes::litert
