// What the convolutions and FULLY_CONNECTED share: an i8 input, i8 or i4 weights and perhaps a
// bias. The x and w of a ui8 layer are moved down by 128 first, with their zero points. An f32
// layer has only its checks here.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "oracle/formulas/int8.h"
#include "oracle/formulas/window.h"

namespace assay::opinion {

struct Weighted {
  const AttributeLookup& attributes;
  const Operand& x;
  const Operand& w;
  const Operand* bias;  // or null
  Operand output;

  bool has_bias_for(std::int64_t channels) const {
    return bias == nullptr || lane_count(bias->shape) == channels;
  }
  bool is_unsigned() const { return output.type == "ui8"; }
  bool is_real() const { return x.type == "f32"; }
  bool has_symmetric_weights() const;
  Refusal check_weight_scales(int channel_axis) const;

  // The lanes of w. As in TFLite, i4 is widened first and then treated like i8.
  std::vector<std::int8_t> weights() const;

  // x and w have rank 4.
  Window dilated_window() const;

  // f64(sx sw / so) for each scale of w.
  std::vector<double> ratios() const;

  // Adds the bias, and rescales.
  Opinion finish(Result sums, std::span<const double> channel_ratios) const;
};

// Calls `finish` once the operands have passed C1, U1 and U2.
Opinion answer_weighted(const Question& question, Opinion (*finish)(const Weighted&),
                        bool takes_hybrids = false);

}  // namespace assay::opinion
