// Rules and caveats that many ops have. Each op gives a rule an id of its own.
#pragma once

#include <string>

#include "reference/frame/op.h"
#include "reference/frame/statements.h"

namespace assay::frame {

Breach check_operands(const Case& test);
Breach check_types(const Case& test);
Breach check_scales(const Case& test);
Breach check_bounds(const Case& test);

// Every op checks this one first.
inline constexpr Condition kOperands{
    .statement = "", .check = check_operands, .statement_for = operands_statement};

// Some form has the case's types. The two after it rely on that.
inline constexpr Condition kTypes{
    .statement = "", .check = check_types, .statement_for = types_statement};
inline constexpr Condition kScales{
    .statement = "", .check = check_scales, .statement_for = scales_statement};
// The same, for an op whose first form has no scales that an edit could spoil.
void give_unscaled_levels(Case& valid);
inline constexpr Condition kScalesOfLaterForms{.statement = "",
                                               .check = check_scales,
                                               .statement_for = scales_statement,
                                               .spoil = give_unscaled_levels};

inline constexpr Condition kBoundsFit{"The activation's bounds fit int32 once they are quantized",
                                      check_bounds};

Breach check_finite(const Case& test);
void give_an_infinity(Case& valid);
// It also replaces the numbers at either end of the range, at which a sum could be anything.
void make_finite(Case& any);
inline constexpr Condition kFinite{.statement = "No f32 operand holds an infinity or a NaN",
                                   .check = check_finite,
                                   .spoil = give_an_infinity,
                                   .mend = make_finite};

// For an op that chooses among the elements of its inputs. Those of another type than the data's
// are left out.
Breach check_one_quantization(const Case& test);
void give_one_quantization(Case& any);
inline constexpr Condition kOneQuantization{
    .statement = "When quantized, the inputs and the output have the same scale and zero point",
    .check = check_one_quantization,
    .mend = give_one_quantization};

// For an op whose quantized output must have just this scale and zero point.
template <QuantParams (*usual)(const Case& test)>
Breach check_usual_output(const Case& test) {
  if (test.data()->type().is_float()) return std::nullopt;
  const auto [scale, zero_point] = output_of(test);
  return unless(scale == usual(test).scale && zero_point == usual(test).zero_point,
                "the output has zero point ", zero_point, " and scale ", scale);
}

// For an op that is not defined below real zero. Floats give NaN there.
Breach check_not_below_zero(const Case& test);
void go_below_zero(Case& valid);
void mirror_at_zero(Case& any);
inline constexpr Condition kNotBelowZero{
    .statement = "No element of a quantized x is below its zero point",
    .check = check_not_below_zero,
    .spoil = go_below_zero,
    .mend = mirror_at_zero};

// For a division of a by b.
Breach check_divisors(const Case& test);
void replace_zero_divisors(Case& any);
inline constexpr Condition kNoZeroDivisor{.statement = "No element of b stands for 0",
                                          .check = check_divisors,
                                          .mend = replace_zero_divisors};

bool needs_more_than_32_bits(const Case& valid);

inline constexpr Caveat kOverflows{
    Level::disputed, "some value does not fit the 32 or 48 bits that kernels have for it",
    needs_more_than_32_bits};

// What holds for every op, or for every op of TFLite, and then the op's own.
std::vector<Caveat> caveats_of(const Op& op);

// Whether no input has a rank above 6, and a kernel would apply the activation.
bool is_usual(const Case& typed);

}  // namespace assay::frame
