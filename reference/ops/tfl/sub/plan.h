// Checks a case against the rules and derives the parameters of its path.
#pragma once

#include <cstdint>
#include <variant>

#include <algorithm>
#include "reference/core/op.h"
#include "reference/families/quantized.h"
#include "reference/ops/tfl/sub/lanes.h"

namespace assay::tfl::sub {

using Float = FloatPath<std::uint32_t>;
using Integer = IntegerPath<__int128>;
using General = GeneralPath<std::int64_t>;
using Amplifying = AmplifyingPath<std::int64_t>;
using PowerOfTwo = PowerOfTwoPath<std::int64_t>;
using OneShift = OneShiftPath<std::int64_t>;

using Plan =
    std::variant<Float, Integer, General, Amplifying, PowerOfTwo, OneShift, Reject, Unspecified>;

// A case that breaks a constraint is a Reject, whatever else is undefined about it. `trace` gets
// the derivation of the parameters.
Plan make_plan(const Case& test, const Profile::Choices& choices = {}, Trace* trace = nullptr);

bool is_quantized(ElementType type);

// L, by which the general path shifts its operands.
constexpr int left_shift_of(ElementType type) { return type == kI16 ? 15 : 20; }

struct Scales {
  QuantParams a;
  QuantParams b;
  QuantParams y;
};
Scales scales_of(const Case& test);

// ko - k1 and ko - k2, if the case asks for the power-of-two path and has the scales for it.
struct Shifts {
  // Else the general path is taken, as TFLite Micro always does.
  bool suit_the_path() const { return std::min(a, b) == 0 && std::max(a, b) <= 15; }

  int a;
  int b;
};
std::optional<Shifts> shifts_of(const Case& test);

// With no activation; nothing if the scales are outside its domain.
std::optional<General> general_path(ElementType type, const Scales& scales);

}  // namespace assay::tfl::sub
