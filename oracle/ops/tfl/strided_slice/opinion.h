// A second opinion on tfl.strided_slice, from Eigen's stridedSlice.
#pragma once

#include <cstdint>
#include <vector>

#include "oracle/opinion/opinion.h"

namespace assay::opinion {

// Bit i of a mask belongs to entry i of the vectors, not to axis i.
struct SliceSpec {
  std::vector<std::int64_t> begin{};
  std::vector<std::int64_t> end{};
  std::vector<std::int64_t> strides{};
  std::uint32_t begin_mask = 0;
  std::uint32_t end_mask = 0;
  std::uint32_t ellipsis_mask = 0;
  std::uint32_t new_axis_mask = 0;
  std::uint32_t shrink_axis_mask = 0;
  bool offset = false;
};

// A case that is both rejected and undefined is reported as rejected.
Opinion strided_slice(const Operand& x, const SliceSpec& spec);

}  // namespace assay::opinion
