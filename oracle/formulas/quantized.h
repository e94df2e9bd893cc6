// How an op on i8, ui8 or i16 begins and ends: the checks on its operands, and the way from wide
// integers to lanes of the output. docs/ops/int8.md has the notation, and the order of the checks.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "oracle/formulas/shapes.h"
#include "oracle/opinion/question.h"
#include "oracle/opinion/refusal.h"

namespace assay::opinion {

template <typename T>
std::span<const T> lanes_of(const Operand& x) {
  return {static_cast<const T*>(x.data), static_cast<std::size_t>(lane_count(x.shape))};
}

template <typename T>
Output output_of(Shape shape, const std::vector<T>& lanes) {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(lanes.data());
  return {std::move(shape), {bytes, bytes + lanes.size() * sizeof(T)}};
}

inline bool is_quantized(std::string_view type) {
  return type == "i8" || type == "ui8" || type == "i16";
}

inline bool is_unquantized(std::string_view type) {
  return type == "f32" || type == "i32" || type == "i64";
}

// As in TFLite, absent or per-axis quantization reads as scale 0 and zero point 0.
inline float scale_or_0(const Operand& x) { return x.scales.size() == 1 ? x.scales.front() : 0; }
inline std::int32_t zero_point_or_0(const Operand& x) {
  return x.scales.size() == 1 ? x.zero_points.front() : 0;
}

// Within an 8-bit type, and 0 for a wider one.
bool allows_zero_point(std::string_view type, std::int32_t zero_point);

// U1 and U2: each has that type, one positive, normal scale and a zero point that the type allows.
Refusal check_quantized(std::string_view type, std::initializer_list<const Operand*> operands);

// The same for one operand of any of those types or i32, where an i16 may have a zero point.
Refusal check_with_any_zero_point(Operand x);

// For an op that copies lanes of any type: x has at most one scale, and an output that declares a
// scale and a zero point has those of x.
Refusal check_same_quantization(const Operand& x, std::span<const Operand> outputs);

// k, if x has one scale and that counts as 2^k by the test of docs/ops/tfl.sub.md.
std::optional<int> power_of_two_exponent(const Operand& x);

// For an op that implies its output's quantization: a declaration of the type alone leaves it so.
Operand output_or_implied(const Question& question, const Operand& implied);

// The rest take operands of a quantized type, with one scale and a zero point that it allows.
inline float scale_of(const Operand& x) { return x.scales.front(); }
inline std::int32_t zero_point_of(const Operand& x) { return x.zero_points.front(); }
Integers integers_of(const Operand& x);
Integers less_zero_point(const Operand& x);

// zo + away(f32(real / so)), or nothing if it leaves int32 on the way.
std::optional<std::int64_t> quantized(float real, const Operand& output);

struct Result {
  Shape shape;
  Integers lanes;
};

// act(lane).
Opinion activated(const Result& result, const Operand& output, std::string_view activation);

// act(zo + S(lane, r)), with one ratio or one for each index of the last axis. None is negative.
Opinion rescaled(Result result, std::span<const double> ratios, const Operand& output,
                 std::string_view activation);

}  // namespace assay::opinion
