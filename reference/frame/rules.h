// Rules and caveats that many ops have. Each op gives a rule an id of its own.
#pragma once

#include <string>

#include "reference/frame/op.h"

namespace assay::frame {

Breach check_operands(const Case& test);
Breach check_types(const Case& test);
Breach check_scales(const Case& test);
Breach check_bounds(const Case& test);

std::string operands_statement(const Op& op);
std::string types_statement(const Op& op);
std::string scales_statement(const Op& op);

// Every op checks this one first.
inline constexpr Condition kOperands{"", check_operands, operands_statement};

// Some form has the case's types. The two after it rely on that.
inline constexpr Condition kTypes{"", check_types, types_statement};
inline constexpr Condition kScales{"", check_scales, scales_statement};
inline constexpr Condition kBoundsFit{"The activation's bounds fit int32 once they are quantized",
                                      check_bounds};

Breach check_finite(const Case& test);
void give_an_infinity(Case& valid);
// It also replaces the numbers at either end of the range, at which a sum could be anything.
void make_finite(Case& any);
inline constexpr Condition kFinite{"No f32 operand holds an infinity or a NaN", check_finite,
                                   nullptr, give_an_infinity, make_finite};

bool needs_more_than_32_bits(const Case& valid);

inline constexpr Caveat kOverflows{Level::disputed, "32 bits are not enough for some element",
                                   needs_more_than_32_bits};

// What holds for every op, or for every op of TFLite, and then the op's own.
std::vector<Caveat> caveats_of(const Op& op);

// Whether no input has a rank above 6, and a kernel would apply the activation.
bool is_usual(const Case& typed);

}  // namespace assay::frame
