// Each element of the output is made from the same channel of four pixels of x [B, H, W, C].
#pragma once

#include "reference/frame/op.h"
#include "reference/patterns/resizing.h"

namespace assay::frame {

// The op's arithmetic reads these as it would read inputs.
inline constexpr Input kTopLeft{2, "top left"};
inline constexpr Input kTopRight{3, "top right"};
inline constexpr Input kBottomLeft{4, "bottom left"};
inline constexpr Input kBottomRight{5, "bottom right"};

// The rows, or the columns, of x that one of the result lies between.
struct Neighbours {
  std::int64_t before;
  std::int64_t after;
};
using FindNeighbours = Neighbours (*)(const Case& valid, const ResizedAxis& axis, std::int64_t at);

std::shared_ptr<const Pattern> interpolation(FindNeighbours neighbours);

}  // namespace assay::frame
