#include "reference/frame/frame.h"
#include "reference/patterns/elementwise.h"

namespace assay::tfl::cast {
using namespace frame;
namespace {

constexpr Input x{0, "x"};
constexpr Output y{0, "y"};

// A scale and a zero point play no part.
constexpr Slot i8{kI8};
constexpr Slot ui8{kUI8};
constexpr Slot i16{kI16};

Word to_real(Lane& l) { return to_float(l[x], kF32); }
Word truncated(Lane& l) { return wrap(to_integer(l[x], Rounds::toward_zero), kI32); }

bool is_past_i32(const Tensor& any, std::size_t lane) {
  constexpr Bits kLeast = 0xcf000000;  // -2^31
  const Bits bits = any.bits(lane);
  return any.type() == kF32 && (bits & INT32_MAX) >= (kLeast & INT32_MAX) && bits != kLeast;
}

constexpr Condition kWithinI32{
    "Each element of an f32 x is a number within the range of i32",
    [](const Case& c) -> Breach {
      for (std::size_t lane = 0; lane < c[x].size(); ++lane) {
        if (is_past_i32(c[x], lane))
          return text("element ", lane, " is ", c[x].describe_lane(lane));
      }
      return std::nullopt;
    },
    nullptr,
    [](Case& c) {
      c.inputs[x.position].emplace(kF32, Shape{1}).set_bits(0, 0x4f000000);
      c.outputs[0].type = kI32;
    },
    // It keeps its sign and its fraction, in the last binade that fits.
    [](Case& c) {
      Tensor& own = *c.inputs[x.position];
      for (std::size_t lane = 0; lane < own.size(); ++lane) {
        if (is_past_i32(own, lane)) own.set_bits(lane, (own.bits(lane) & 0x807fffff) | 0x4e800000);
      }
    }};

int version(const Case& c) { return c[x].type() == kI8 || c.outputs[0].type == kI8 ? 3 : 1; }

}  // namespace

Op declare() {
  return {
      .name = "tfl.cast",
      .summary =
          "the same number in another type: from i8, ui8, i16 or i32 to f32, and from f32 to i32",
      .inputs = {x},
      .outputs = {y},
      .builtin = {{.name = "CAST", .code = 53, .version = version}},
      .rules = {{"C1", kOperands}, {"U1", kTypes}, {"U2", kWithinI32}},
      .pattern = elementwise(),
      .forms = {{{i32, f32}, to_real},
                {{i8, f32}, to_real},
                {{ui8, f32}, to_real},
                {{i16, f32}, to_real},
                {{f32, i32}, truncated}},
      .features = {kRank, kElements},
      .harmless = {{"y-saturates", "a rule keeps x within i32"}}};
}

}  // namespace assay::tfl::cast
