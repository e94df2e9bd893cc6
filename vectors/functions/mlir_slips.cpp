// Predicts the wrong answers of MLIR 22's folders and lowerings, for the lists of known failures.
#include <algorithm>

#include "vectors/functions/families.h"

namespace assay::ir {
namespace {

bool says(const Case& valid, std::string_view words) {
  return valid.attributes.get<std::string>("properties").find(words) != std::string::npos;
}

bool is_any_case(const Case& /*valid*/) { return true; }

bool loses_to_a_signalling_nan(const Case& valid, std::size_t lane, Bits got) {
  const ElementType type = valid.inputs[0]->type();
  const FloatFormat& format = type.format();
  const auto signals = [&](const std::optional<Tensor>& input) {
    const Bits code = input->bits(lane);
    return format.non_finite == NonFinite::ieee && format.is_nan(code) &&
           (code >> (format.fraction_bits - 1) & 1) == 0;
  };
  return format.is_nan(got) && std::ranges::any_of(valid.inputs, signals);
}

bool widens_a_nan_to_infinity(const Case& valid, std::size_t lane, Bits got) {
  const ElementType type = valid.inputs[0]->type();
  const FloatFormat& from = type.format();
  return from.exponent_only && from.is_nan(valid.inputs[0]->bits(lane)) &&
         got == valid.outputs.at(0).type.format().infinity();
}

bool has_a_position_of_minus_one(const Case& valid) {
  const auto positions = std::span(valid.inputs).subspan(1);
  return std::ranges::any_of(
      positions, [](const std::optional<Tensor>& one) { return one->integer(0) == -1; });
}

bool adds_too_little(const Case& valid, std::size_t lane, Bits got) {
  const auto a = static_cast<__int128>(valid.inputs[0]->bits(lane));
  const auto b = static_cast<__int128>(valid.inputs[1]->bits(lane));
  return got == static_cast<Bits>(a / b) + UINT64_MAX;
}

bool has_the_least_dividend(const Case& valid) {
  return valid.inputs[0]->integer(0) == INT64_MIN && valid.inputs[1]->integer(0) > 1;
}

bool negates_the_quotient(const Case& valid, std::size_t lane, Bits got) {
  return got == (Bits{1} << 63) / valid.inputs[1]->bits(lane);
}

bool rounds_to_nearest(const Case& valid, const Computed& got) {
  Case plain = valid;
  plain.attributes.set("properties", std::string());
  const ExpectedTensor nearest =
      std::get<ExpectedOutputs>(plain.op->evaluate(plain, {}, nullptr)).at(0);
  if (got.outputs.size() != 1 || got.outputs[0].size() != nearest.tensor().size()) return false;
  for (std::size_t lane = 0; lane < got.outputs[0].size(); ++lane) {
    if (!nearest.allows(lane, got.outputs[0].bits(lane))) return false;
  }
  return true;
}

}  // namespace

std::vector<Predicate> mlir_slips_in(std::string_view op) {
  std::vector<Predicate> slips;
  if (op.ends_with("numf"))
    slips.push_back({"signalling-nan", "a signalling NaN wins", "mismatch", is_any_case,
                     loses_to_a_signalling_nan});
  if (op == "arith.extf")
    slips.push_back({"widened-nan", "the NaN of f8E8M0FNU becomes infinite", "mismatch",
                     is_any_case, widens_a_nan_to_infinity});
  if (op == "arith.extf" || op == "arith.truncf")
    slips.push_back({"cast-with-flags", "the cast has fastmath flags", "error",
                     [](const Case& valid) { return says(valid, "fastmath"); }});
  if (op == "arith.truncf")
    slips.push_back({"ignored-rounding", "it rounds to nearest whatever the mode", "mismatch",
                     [](const Case& valid) { return says(valid, "roundingmode"); }, nullptr,
                     rounds_to_nearest});
  if (op == "vector.extract")
    slips.push_back({"poison-position", "a position is an operand with the value -1", "crash",
                     has_a_position_of_minus_one});
  if (op == "vector.shuffle")
    slips.push_back({"poison-row", "the mask has -1 for a row", "error", [](const Case& valid) {
                       return says(valid, "-1") && valid.inputs[0]->rank() > 1;
                     }});
  if (op == "arith.addui_extended")
    slips.push_back({"carry-of-index", "the operands are indices", "error",
                     [](const Case& valid) { return valid.inputs[0]->type() == kIndex; }});
  if (op == "arith.floordivsi")
    slips.push_back({"wide-floor", "the step down is 2^64 - 1, and not -1", "mismatch",
                     [](const Case& valid) { return valid.inputs[0]->type().width() == 128; },
                     adds_too_little});
  if (op == "index.ceildivs")
    slips.push_back({"least-dividend", "the quotient of the least index has the wrong sign",
                     "mismatch", has_the_least_dividend, negates_the_quotient});
  return slips;
}

}  // namespace assay::ir
