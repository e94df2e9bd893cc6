// FLOOR_DIV and FLOOR_MOD are the two halves of a division that rounds down. Scales play no part.
#include "reference/frame/frame.h"
#include "reference/patterns/elementwise.h"

namespace assay::tfl::floor_division {
using namespace frame;
namespace {

constexpr Input a{0, "a"};
constexpr Input b{1, "b"};
constexpr Output y{0, "y"};

Word rounded_down(Lane& l) {
  const Word dividend = select(l[b] < 0, -l[a], l[a]);
  return step("quotient",
              fits(round_divide(dividend, magnitude(l[b]), Rounds::down), l.output_type()));
}

Word quotient(Lane& l) { return wrap(rounded_down(l), l.output_type()); }

// Kernels divide in f64. From 2^52 on, that has no fraction, and a zero keeps its sign.
Word real_quotient(Lane& l) {
  const Word exact = step("exact", fdiv(to_float(l[a], kF64), to_float(l[b], kF64)));
  const Word is_whole =
      step("is whole", is_zero(exact) || !((exact & INT64_MAX) < std::int64_t{1023 + 52} << 52),
           "whether exact is 0, NaN, or at least 2^52 in size");
  return select(is_whole, to_float(exact, kF32),
                to_float(step("n", to_integer(exact, Rounds::down)), kF32));
}

Word rest(Lane& l) { return wrap(l[a] - rounded_down(l) * l[b], l.output_type()); }

Word real_rest(Lane& l) {
  const Word own = step("rest", fremainder(l[a], l[b]));
  const Word has_other_sign =
      step("other sign", !is_zero(own) && is_below_zero(own) != is_below_zero(l[b]),
           "whether rest is not 0, and b has the other sign");
  return select(has_other_sign, fadd(own, l[b]), own);
}

int quotient_version(const Case& c) {
  if (c[a].type() == kF32) return 2;
  return c[a].type().width() < 32 ? 3 : 1;
}

int rest_version(const Case& c) { return c[a].type().width() < 32 ? 2 : 1; }

Op either(std::string_view name, std::string_view summary, Builtin builtin, LaneRule integer,
          LaneRule real) {
  return {.name = name,
          .summary = summary,
          .inputs = {a, b},
          .outputs = {y},
          .builtin = std::move(builtin),
          .rules = {{"C1", kOperands},
                    {"U1", kTypes},
                    {"C2", kShapesBroadcast},
                    {"C3", kNoZeroDivisor}},
          .pattern = elementwise(),
          .forms = {{{i32, i32, i32}, integer},
                    {{f32, f32, f32}, real},
                    {{i8, i8, i8}, integer},
                    {{i16, i16, i16}, integer}},
          .caveats = {{Level::disputed, "the least value of an integer type is divided by -1",
                       needs_more_than_32_bits}},
          .features = concatenate(
              broadcast_features(),
              {{kOverflow.name, "1 if the least value of an integer type is divided by -1",
                kOverflow.of, /*is_opt_in=*/true}}),
          .harmless = {{"y-saturates",
                        "only the least value over -1 leaves its type, and that is disputed"}}};
}

}  // namespace

Op whole_part() {
  return either("tfl.floor_div", "a / b rounded down, with broadcasting: i32, f32, i8, i16",
                {"FLOOR_DIV", 90, "FloorDivOptions", 65, {}, quotient_version}, quotient,
                real_quotient);
}

Op remaining_part() {
  Op own = either("tfl.floor_mod",
                  "what is left of a / b rounded down, with broadcasting: i32, f32, i8, i16, i64",
                  {"FLOOR_MOD", 95, "FloorModOptions", 72, {}, rest_version}, rest, real_rest);
  own.forms.push_back({{i64, i64, i64}, rest});
  return own;
}

}  // namespace assay::tfl::floor_division

namespace assay::tfl::floor_div {
frame::Op declare() { return floor_division::whole_part(); }
}  // namespace assay::tfl::floor_div

namespace assay::tfl::floor_mod {
frame::Op declare() { return floor_division::remaining_part(); }
}  // namespace assay::tfl::floor_mod
