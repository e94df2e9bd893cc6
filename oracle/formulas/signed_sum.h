// The two quantized paths of ADD and SUB, as docs/ops/tfl.sub.md has them. Each op checks its own
// rules first.
#pragma once

#include <optional>

#include "oracle/formulas/binary.h"

namespace assay::opinion {

enum class Sign { plus = 1, minus = -1 };  // of b

struct Shifts {
  int a, b;  // to the right
};

// Nothing if the case takes the general path. The operands may lack scales.
std::optional<Shifts> power_of_two_shifts(const Binary& operands,
                                          const AttributeLookup& attributes);

Opinion power_of_two_sum(const Binary& operands, Sign sign, Shifts shifts);

struct SumScales {
  std::int32_t headroom;  // 2^L
  float common;           // T
  float widened_output;   // D

  SumScales(std::string_view type, float a, float b, float output);

  double output_ratio() const { return double{common} / double{widened_output}; }
};

// T and D are positive and finite.
Opinion general_sum(const Binary& operands, Sign sign, const SumScales& scales);

}  // namespace assay::opinion
