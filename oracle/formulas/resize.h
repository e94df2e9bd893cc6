// What the two resizes share.
#pragma once

#include "oracle/formulas/axes.h"

namespace assay::opinion {

struct Resize {
  // The operands have passed check_image.
  explicit Resize(const Question& question);

  Refusal check_extents() const;
  // Rows, or columns, of x for each of the result.
  float scale(std::size_t axis) const;

  const Operand& x;
  Shape shape;  // of the result
  bool aligns_corners;
  bool has_half_pixels;
};

// C2 and C3.
Refusal check_image(const Question& question);

}  // namespace assay::opinion
