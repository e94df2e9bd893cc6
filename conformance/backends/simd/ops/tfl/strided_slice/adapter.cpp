#include <algorithm>
#include <bit>

#include "conformance/backends/adapter/call.h"
#include "conformance/backends/simd/ops/tfl/strided_slice/slice.h"

namespace assay::simd {
namespace {

struct Spec {
  explicit Spec(assay_call* call)
      : begin(adapter::attribute_list(call, "begin")),
        end(adapter::attribute_list(call, "end")),
        strides(adapter::attribute_list(call, "strides")),
        begin_mask(adapter::attribute_mask(call, "begin_mask")),
        end_mask(adapter::attribute_mask(call, "end_mask")),
        ellipsis_mask(adapter::attribute_mask(call, "ellipsis_mask")),
        new_axis_mask(adapter::attribute_mask(call, "new_axis_mask")),
        shrink_mask(adapter::attribute_mask(call, "shrink_axis_mask")),
        offset(assay_attr_int(call, "offset") != 0) {}

  std::vector<std::int32_t> begin;
  std::vector<std::int32_t> end;
  std::vector<std::int32_t> strides;
  std::uint32_t begin_mask;
  std::uint32_t end_mask;
  std::uint32_t ellipsis_mask;
  std::uint32_t new_axis_mask;
  std::uint32_t shrink_mask;
  bool offset;
};

bool has_bit(std::uint32_t mask, std::size_t i) { return (mask >> i & 1U) != 0; }

SlicedAxis range_axis(const Spec& spec, std::size_t i, std::int64_t extent) {
  const std::int64_t stride = spec.strides[i];
  const std::int64_t back = stride < 0 ? 1 : 0;
  const auto limited = [&](std::int64_t index) { return std::clamp(index, -back, extent - back); };
  const auto resolved = [&](std::int64_t index) {
    return limited(index < 0 ? index + extent : index);
  };
  const std::int64_t first = resolved(has_bit(spec.begin_mask, i) ? back * extent : spec.begin[i]);
  std::int64_t stop = spec.offset ? limited(first + spec.end[i]) : resolved(spec.end[i]);
  if (has_bit(spec.end_mask, i)) stop = stride < 0 ? -1 : extent;
  const bool empty = stride < 0 ? stop >= first : stop <= first;
  return {extent, first, stride, empty ? 0 : (std::abs(stop - first) - 1) / std::abs(stride) + 1};
}

struct Resolved {
  const char* problem = nullptr;
  std::vector<SlicedAxis> axes = {};
  std::vector<std::int32_t> shape = {};

  void keep(SlicedAxis axis) {
    axes.push_back(axis);
    shape.push_back(static_cast<std::int32_t>(axis.count));
  }
};

Resolved resolve(const Spec& spec, std::span<const std::int32_t> extents) {
  const std::size_t entries = spec.begin.size();
  if (entries > 31 || spec.end.size() != entries || spec.strides.size() != entries)
    return {"bad list lengths"};
  if (std::popcount(spec.ellipsis_mask) > 1) return {"more than one ellipsis"};
  const std::size_t indexing =
      std::popcount(((1U << entries) - 1) & ~spec.ellipsis_mask & ~spec.new_axis_mask);
  if (indexing > extents.size()) return {"too many entries"};

  Resolved result;
  const auto keep_whole_until = [&](std::size_t axis) {
    while (result.axes.size() < axis) {
      const std::int64_t extent = extents[result.axes.size()];
      result.keep({extent, 0, 1, extent});
    }
  };
  for (std::size_t i = 0; i < entries; ++i) {
    if (has_bit(spec.ellipsis_mask, i)) {
      keep_whole_until(result.axes.size() + extents.size() - indexing);
    } else if (has_bit(spec.new_axis_mask, i)) {
      result.shape.push_back(1);
    } else if (spec.strides[i] == 0) {
      return {"a stride is zero"};
    } else if (const std::int64_t extent = extents[result.axes.size()];
               has_bit(spec.shrink_mask, i)) {
      if (spec.strides[i] < 0 || spec.begin[i] < -extent || spec.begin[i] >= extent)
        return {"a bad shrink"};
      result.axes.push_back({extent, (spec.begin[i] + extent) % extent, 1, 1});
    } else {
      result.keep(range_axis(spec, i, extent));
    }
  }
  keep_whole_until(extents.size());
  return result;
}

assay_status run_strided_slice(assay_call* call) {
  if (!adapter::has_operands(call, 1)) return assay_reject(call, "it takes one input");
  const assay_tensor& x = call->inputs[0];
  const Resolved slice = resolve(Spec(call), adapter::shape_of(x));
  if (slice.problem) return assay_reject(call, slice.problem);
  if (call->outputs[0].element_size != x.element_size)
    return assay_reject(call, "the output has another type");
  void* y = assay_shape_output(call, 0, slice.shape.size(), slice.shape.data());
  if (y && call->outputs[0].count > 0) copy_slice(slice.axes, x.element_size, x.data, y);
  return ASSAY_OK;
}

}  // namespace

assay_op tfl_strided_slice() { return {.name = "tfl.strided_slice", .run = run_strided_slice}; }

}  // namespace assay::simd
