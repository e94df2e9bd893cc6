// MAXIMUM and MINIMUM choose one of their operands.
#include "reference/frame/frame.h"
#include "reference/patterns/elementwise.h"

namespace assay::tfl::extrema {
using namespace frame;
namespace {

constexpr Input a{0, "a"};
constexpr Input b{1, "b"};
constexpr Output y{0, "y", declared_or_inherited};

Word greater(Lane& l) { return max(l[a], l[b]); }
Word lesser(Lane& l) { return min(l[a], l[b]); }

// A comparison with NaN is false, and the two zeros are equal. Either way the result is b.
Word is_before(Word u, Word v) { return ordinal(u) < ordinal(v) && !is_nan(u) && !is_nan(v); }

Word greater_float(Lane& l) {
  return select(step("greater", is_before(l[b], l[a]), "whether a > b"), l[a], l[b]);
}

Word lesser_float(Lane& l) {
  return select(step("less", is_before(l[a], l[b]), "whether a < b"), l[a], l[b]);
}

// Vector instructions have ways of their own with these.
bool has_no_order(const Case& c) {
  const auto holds_any = [&](const Input& x, auto is_one) {
    for (std::size_t lane = 0; c[x].type() == kF32 && lane < c[x].size(); ++lane) {
      if (is_one(c[x].bits(lane))) return true;
    }
    return false;
  };
  const auto is_odd = [](Bits bits) { return kSingle.is_nan(bits) || bits == kSingle.sign_mask(); };
  return holds_any(a, is_odd) || holds_any(b, is_odd);
}

int version(const Case& c) {
  if (c[a].type() == kI16) return 4;
  if (broadcasts_above_rank_4(c)) return 3;
  return c[a].type() == kI8 ? 2 : 1;
}

Op either(std::string_view name, std::string_view summary, std::string_view builtin, int code,
          LaneRule integer, LaneRule real) {
  return {.name = name,
          .summary = summary,
          .inputs = {a, b},
          .outputs = {y},
          .builtin = {{builtin, code, "MaximumMinimumOptions", 39, {}, version}},
          .rules = {{"C1", kOperands},
                    {"U1", kTypes},
                    {"U2", kScales},
                    {"C2", kShapesBroadcast},
                    {"U3", kOneQuantization}},
          .pattern = elementwise(),
          .forms = {{{q8, q8, q8}, integer},
                    {{qu8, qu8, qu8}, integer},
                    {{q16, q16, q16}, integer},
                    {{f32, f32, f32}, real},
                    {{i32, i32, i32}, integer},
                    {{i64, i64, i64}, integer}},
          .caveats = {{Level::disputed, "an element is NaN or -0", has_no_order}},
          .features = broadcast_features()};
}

}  // namespace

Op highest() {
  return either("tfl.maximum",
                "the greater of a and b, with broadcasting: f32, i32, i64, i8, ui8, i16", "MAXIMUM",
                55, greater, greater_float);
}

Op lowest() {
  return either("tfl.minimum",
                "the lesser of a and b, with broadcasting: f32, i32, i64, i8, ui8, i16", "MINIMUM",
                57, lesser, lesser_float);
}

}  // namespace assay::tfl::extrema

namespace assay::tfl::maximum {
frame::Op declare() { return extrema::highest(); }
}  // namespace assay::tfl::maximum

namespace assay::tfl::minimum {
frame::Op declare() { return extrema::lowest(); }
}  // namespace assay::tfl::minimum
