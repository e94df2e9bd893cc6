// The operands of an LSTM, and the names of each gate's parameters and steps. Profiles read them
// too.
#pragma once

#include <array>

#include "reference/frame/lane.h"

namespace assay::frame::lstm {

struct Gate {
  std::string_view name;
  Input over_x;       // [units, size]
  Input over_hidden;  // [units, units]
  Input bias;         // [units]
  Names of_x;
  Names of_hidden;
};

inline constexpr Input kX{0, "x"};
inline constexpr Input kHidden{13, "hidden"};  // [batch, units]
inline constexpr Input kCell{14, "cell"};      // likewise

#define ASSAY_GATE(position, name, letter)                                                      \
  Gate {                                                                                        \
    #letter, {1 + (position), "input_to_" #name}, {5 + (position), "hidden_to_" #name},         \
        {9 + (position), #name "_bias"},                                                        \
        {#name "_gate_input_multiplier", #name "_gate_input_shift", #letter "x", #letter "x"},  \
        {#name "_gate_hidden_multiplier", #name "_gate_hidden_shift", #letter "h", #letter "h"} \
  }
inline constexpr Gate kInputGate = ASSAY_GATE(0, input, i);
inline constexpr Gate kForgetGate = ASSAY_GATE(1, forget, f);
inline constexpr Gate kCellGate = ASSAY_GATE(2, cell, g);
inline constexpr Gate kOutputGate = ASSAY_GATE(3, output, o);
#undef ASSAY_GATE
inline constexpr std::array kGates{kInputGate, kForgetGate, kCellGate, kOutputGate};

inline constexpr Names kKept{"forget_to_cell_multiplier", "forget_to_cell_shift", "kept", "kept"};
inline constexpr Names kAdded{"input_to_cell_multiplier", "input_to_cell_shift", "added", "added"};
inline constexpr Names kShown{"output_multiplier", "output_shift", "shown", "shown"};

inline constexpr std::size_t kNewCell = 2;  // among the outputs

// The power of two that the scale of an i16 cell is.
int cell_exponent(const Case& valid);

// The sums that go into a quantized gate: that over x with its bias, and that over the hidden
// state.
std::pair<Word, Word> gate_sums(Lane& l, const Gate& gate);

// Within the attribute `cell_clip`, if that is positive.
Word clipped_cell(Lane& l, Word cell);

}  // namespace assay::frame::lstm
