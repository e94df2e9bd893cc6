// The parameters of a case of ADD or SUB, and SUB's steps in plain numbers. The faults and the
// predictions that are written by hand each vary one of them.
#pragma once

#include <cstdint>
#include <optional>
#include <variant>

#include "reference/frame/frame.h"
#include "reference/numeric/fixed_point.h"
#include "reference/patterns/broadcast.h"
#include "vectors/derived/elementwise/recipe.h"

namespace assay::tfl::sub {
using namespace elementwise;

// The bounds are bit patterns.
struct Float {
  std::uint32_t low;
  std::uint32_t high;
  bool flushes = false;
};

struct Integer {
  std::int64_t low;
  std::int64_t high;
};

struct General {
  struct Steps {
    std::int64_t a_shifted;
    Rescaling<std::int64_t> u;
    std::int64_t b_shifted;
    Rescaling<std::int64_t> v;
    std::int64_t difference;
    Rescaling<std::int64_t> w;
    std::int64_t unclamped;
    std::int64_t y;
  };

  Steps steps(std::int64_t a, std::int64_t b) const;

  // A ratio below 2^-32 is encoded as 0.
  bool has_zero_multiplier() const {
    return a_multiplier.significand == 0 || b_multiplier.significand == 0 ||
           y_multiplier.significand == 0;
  }

  int left_shift;
  std::int64_t a_zero_point;
  std::int64_t b_zero_point;
  std::int64_t y_zero_point;
  Multiplier<std::int64_t> a_multiplier;
  Multiplier<std::int64_t> b_multiplier;
  Multiplier<std::int64_t> y_multiplier;
  std::int64_t low;
  std::int64_t high;
};

// The general path with an output ratio above 1.
struct Amplifying {
  General general;
};

struct PowerOfTwo {
  std::int64_t a_shift;
  std::int64_t b_shift;
  std::int64_t low;
  std::int64_t high;
};

using Plan = std::variant<Float, Integer, General, Amplifying, PowerOfTwo>;

Plan make_plan(const Case& valid);

constexpr int left_shift_of(ElementType type) { return type == kI16 ? 15 : 20; }

inline Scales scales_of(const Case& test) {
  return {input_of(test, 0), input_of(test, 1), output_of(test)};
}

// From each input's scale to the output's, if the case asks for the power-of-two path and its
// scales count as powers of two. They need not suit the path.
struct Shifts {
  int a;
  int b;
};
std::optional<Shifts> shifts_of(const Case& test);

}  // namespace assay::tfl::sub
