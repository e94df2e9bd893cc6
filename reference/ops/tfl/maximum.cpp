#include "reference/frame/frame.h"
#include "reference/patterns/elementwise.h"

namespace assay::tfl::maximum {
using namespace frame;
namespace {

constexpr Input a{0, "a"};
constexpr Input b{1, "b"};
constexpr Output y{0, "y", declared_or_inherited};

Word integer(Lane& l) { return max(l[a], l[b]); }

// A comparison with NaN is false, and the two zeros are equal. Either way the result is b.
Word real(Lane& l) {
  const Word is_greater = ordinal(l[b]) < ordinal(l[a]) && !is_nan(l[a]) && !is_nan(l[b]);
  return select(step("greater", is_greater, "whether a > b"), l[a], l[b]);
}

constexpr Condition kOneQuantization{
    "When quantized, a, b and the output have the same scale and zero point",
    [](const Case& c) {
      const auto is_that_of_a = [&](QuantParams own) {
        return own.scale == input_of(c).scale && own.zero_point == input_of(c).zero_point;
      };
      return unless(!find_form(c)->slots[0].is_quantized() ||
                        (is_that_of_a(input_of(c, b.position)) && is_that_of_a(output_of(c))),
                    "b or the output differs from a");
    },
    nullptr, nullptr,
    [](Case& c) {
      c.inputs[b.position]->quantization = c[a].quantization;
      for (OutputDeclaration& output : c.outputs) output.quantization = c[a].quantization;
    }};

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
  if (c.has(b) && c[a].shape() != c[b].shape() && std::max(c[a].rank(), c[b].rank()) > 4) return 3;
  return c[a].type() == kI8 ? 2 : 1;
}

}  // namespace

Op declare() {
  return {.name = "tfl.maximum",
          .summary = "the greater of a and b, with broadcasting: f32, i32, i64, i8, ui8, i16",
          .inputs = {a, b},
          .outputs = {y},
          .builtin = {{"MAXIMUM", 55, "MaximumMinimumOptions", 39, {}, {}, nullptr, version}},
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

}  // namespace assay::tfl::maximum
