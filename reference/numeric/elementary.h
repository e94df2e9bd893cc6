// Functions of a math library, without one. exp is in single.h.
#pragma once

#include <cstdint>
#include <string_view>

namespace assay {

enum class Function : std::uint8_t { log, expm1, tanh, sin, cos };

std::string_view name_of(Function function);

// With at most this relative error, for an x that an f32 can hold. expm1 stops growing at 200.
inline constexpr double kElementaryError = 0x1p-38;
double near_value(Function function, double x);

// Correctly rounded. MPFR decides where the near value is too close to a tie.
float single_value(Function function, float x);

}  // namespace assay
