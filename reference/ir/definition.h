// What an op of MLIR declares. Proofs, golden vectors, generated functions and printing all read
// it.
#pragma once

#include "reference/ir/step.h"

namespace assay::ir {

// How the operands and results of an elementwise op are typed.
enum class Form {
  own,  // the op is not elementwise, and checks its types itself
  integers,
  integers_to_two,
  integers_to_carry,
  integers_to_truth,
  wider_integer,
  narrower_integer,
  index_cast,
  one_float,
  floats,
  floats_to_truth,
  wider_float,
  narrower_float,
  scaled_wider,
  scaled_narrower,
  integer_to_float,
  float_to_integer,
  same_width,
};

std::size_t operand_count(Form form);
// Whether a form that converts takes the one type to the other.
bool converts(Form form, Scalar from, Scalar to);
bool takes(Form form, Scalar operand);
// Empty for a form that converts.
std::vector<Scalar> results_of(Form form, Scalar operand);

inline constexpr std::array<std::string_view, 10> kIntegerPredicates{
    "eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"};
inline constexpr std::array<std::string_view, 16> kFloatPredicates{
    "false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord",
    "ueq",   "ugt", "uge", "ult", "ule", "une", "uno", "true"};
inline constexpr std::array<std::string_view, 9> kIntegerReductions{
    "add", "mul", "minui", "minsi", "maxui", "maxsi", "and", "or", "xor"};

constexpr bool has_two_zeros(const FloatFormat& format) {
  return !format.exponent_only && format.non_finite != NonFinite::nan_is_negative_zero;
}

// One element of an elementwise op. Poison in an operand reaches the result by itself.
struct Lane {
  bool has(std::string_view flag) const { return step.has(flag); }
  void poison_if(Term holds) { result.is_poison = result.is_poison || holds; }
  // The nearest code of the result's type. Where that is a NaN, any NaN is right.
  Term rounded(const terms::Real& x, Rounding rounding = Rounding::to_nearest_even);

  Step& step;
  Scalar in;
  Scalar out;
  Element first;
  Element second;
  Term a = first.bits;
  Term b = second.bits;
  Element result = {};
  Term other_result = 0;
};

using Results = std::vector<Elements>;

struct OpDefinition {
  bool has_property(std::string_view wanted) const;

  std::string_view name;
  std::string_view summary;
  Form form;
  Term (*each)(Lane& l);
  std::vector<std::string_view> properties = {};  // an op with any other is not modelled
  bool can_be_undefined = false;
  Results (*whole)(Step& s) = nullptr;  // for the form `own`
};

using OpDefinitions = std::vector<OpDefinition>;

inline OpDefinition own_op(std::string_view name, std::string_view summary, Results (*whole)(Step&),
                           std::vector<std::string_view> properties = {},
                           bool can_be_undefined = false) {
  return {name, summary, Form::own, nullptr, std::move(properties), can_be_undefined, whole};
}

// Each is a file in reference/ops.
OpDefinitions constant_ops();
OpDefinitions integer_ops();
OpDefinitions float_ops();
OpDefinitions cast_ops();
OpDefinitions indexing_ops();
OpDefinitions movement_ops();
OpDefinitions reduction_ops();

const OpDefinitions& all_definitions();
// Null if the reference does not model it.
const OpDefinition* find_definition(std::string_view name);

// Throws Unmodelled for operands, results or properties that the op does not take.
Results apply(const OpDefinition& definition, Step& step);

}  // namespace assay::ir
