// A second opinion on tfl.pad, from Eigen's blocks.
#include <algorithm>
#include <cstring>
#include <vector>

#include "oracle/formulas/by_eigen.h"
#include "oracle/formulas/quantized.h"

namespace assay::opinion::tfl::pad {
namespace {

Refusal check_types(const Operand& x, const Operand& paddings, const Operand& output) {
  if (paddings.type != "i32" && paddings.type != "i64")
    return undefined("the paddings are " + paddings.type);
  if (output.type != x.type) return undefined("the output does not have the type of x");
  if (is_quantized(x.type) || is_unquantized(x.type) || x.type == "i1") return std::nullopt;
  return undefined("x is " + x.type);
}

Output padded(const Operand& x, std::span<const std::int32_t> paddings, const Shape& shape) {
  const std::size_t size = x.element_size;
  // Real zero has no bits set, but for the one byte of an i8 or a ui8.
  const auto border = static_cast<std::uint8_t>(x.type.ends_with("i8") ? zero_point_of(x) : 0);
  Output result{shape, std::vector<std::uint8_t>(lane_count(shape) * size, border)};
  if (lane_count(x.shape) == 0) return result;
  const Integers positions = padded_positions(x.shape, paddings);
  const auto* input = static_cast<const std::uint8_t*>(x.data);
  for (std::size_t i = 0; i < positions.size(); ++i) {
    if (positions[i] != kBorder)
      std::memcpy(&result.data[i * size], input + positions[i] * size, size);
  }
  return result;
}

Opinion answer(const Question& question) {
  if (!question.has_operands(2)) return rejected("it takes x and the paddings");
  const Operand& x = question.input(0);
  const Operand& paddings = question.input(1);
  const Operand output = output_or_implied(question, x);
  if (const Refusal refusal = check_types(x, paddings, output)) return *refusal;
  std::vector<std::int32_t> pairs;
  if (paddings.type == "i32") {
    std::ranges::copy(lanes_of<std::int32_t>(paddings), std::back_inserter(pairs));
  } else {
    for (const std::int64_t wide : lanes_of<std::int64_t>(paddings)) {
      if (pairs.emplace_back(static_cast<std::int32_t>(wide)) != wide)
        return undefined("a padding does not fit int32");
    }
  }
  if (paddings.shape != Shape{std::ssize(x.shape), 2})
    return rejected("the paddings are not a pair for each axis");

  if (std::ranges::any_of(pairs, [](std::int32_t padding) { return padding < 0; }))
    return rejected("a padding is negative");
  if (const Refusal refusal =
          is_quantized(x.type) ? check_quantized(x.type, {&x, &output}) : std::nullopt)
    return *refusal;
  if (const Refusal refusal = check_same_quantization(x, question.declared_outputs))
    return *refusal;

  Shape shape = x.shape;
  for (std::size_t i = 0; i < pairs.size(); ++i) shape[i / 2] += pairs[i];
  const auto too_large = [](std::int64_t count) { return count > INT32_MAX; };
  if (too_large(lane_count(shape)) || std::ranges::any_of(shape, too_large))
    return undefined("the size or an extent of the result does not fit int32");
  if (const Refusal refusal = check_size(shape)) return *refusal;
  return computed(padded(x, pairs, shape));
}

}  // namespace

Methods methods() { return {{answer}}; }

}  // namespace assay::opinion::tfl::pad
