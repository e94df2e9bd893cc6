// One lane of each of the op's four paths, with a knob at each step. The defaults are right.
#pragma once

#include <cstdint>
#include <functional>

#include "reference/numeric/soft_float.h"
#include "vectors/ops/tfl/sub/faults/kernel.h"

namespace assay::tfl::sub {

using Factor = Multiplier<std::int64_t>;
using Rescaled = Rescaling<std::int64_t>;
using Shifter = std::int64_t (*)(std::int64_t x, std::int64_t shift);
using Rescaler = Rescaled (*)(std::int64_t x, const Factor& factor);

// The low bits, as a register of that type holds them.
template <typename Narrow>
constexpr std::int64_t wrapped_to(std::int64_t x) {
  return static_cast<Narrow>(x);
}

constexpr std::int64_t shift_ties_up(std::int64_t x, std::int64_t shift) {
  return (x + (std::int64_t{1} << shift >> 1)) >> shift;
}

// What a rescaler takes is first cut to 32 bits, so a wrong parameter cannot overflow a product.
struct GeneralKnobs {
  void (*prepare)(General& path, const Job& job) = nullptr;
  std::int64_t (*centre)(std::int64_t operand, std::int64_t zero_point) = nullptr;
  Rescaler rescale_input = rescale<std::int64_t>;
  Rescaler rescale_output = rescale<std::int64_t>;
  // From the rescaled difference to y.
  std::int64_t (*finish)(std::int64_t w, const General& path, ElementType type) = nullptr;
};

struct PowerOfTwoKnobs {
  Shifter shift = rounding_shift<std::int64_t>;
  std::int64_t (*subtract)(std::int64_t u, std::int64_t v) = nullptr;
};

struct FloatKnobs {
  void (*prepare)(Float& path, const Job& job) = nullptr;
  Rounding rounding = Rounding::to_nearest_even;
  std::uint32_t (*subtract)(std::uint32_t a, std::uint32_t b) = nullptr;
  std::uint32_t (*clamp)(std::uint32_t x, const Float& path) = nullptr;
};

struct IntegerKnobs {
  // The result is wrapped to the type.
  __int128 (*subtract)(__int128 a, __int128 b, ElementType type) = nullptr;
  std::int64_t (*clamp)(std::int64_t x, std::int64_t low, std::int64_t high) = nullptr;
};

LaneRule general_rule(const General& path, ElementType type, const GeneralKnobs& knobs = {});
LaneRule power_of_two_rule(const PowerOfTwo& path, const PowerOfTwoKnobs& knobs = {});
LaneRule right_rule(const Job& job);

Arithmetic on_general_path(const GeneralKnobs& knobs);
Arithmetic on_power_of_two_path(const PowerOfTwoKnobs& knobs);
Arithmetic on_floats(const FloatKnobs& knobs);
Arithmetic on_integers(const IntegerKnobs& knobs);

// For a scheme that shares no step with the reference but the clamp.
LaneRule clamped_rule(std::int64_t low, std::int64_t high, ElementType type,
                      std::function<std::int64_t(std::int64_t a, std::int64_t b)> unclamped);

}  // namespace assay::tfl::sub
