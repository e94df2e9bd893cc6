#include <set>

#include "reference/frame/frame.h"
#include "reference/patterns/elementwise.h"

namespace assay::tfl::cast {
using namespace frame;
namespace {

constexpr Input x{0, "x"};
constexpr Output y{0, "y"};

// A scale and a zero point play no part.
constexpr std::array kCastTypes{kF32, kI32, kI8, kUI8, kI16, kUI32, kI64, kI1};

Word converted(Lane& l) {
  const ElementType to = l.output_type();
  const bool is_real = l.test[x].type() == kF32;
  if (to == kI1) return is_real ? !is_zero(l[x]) : l[x] != 0;
  if (to == kF32) return is_real ? l[x] : to_float(l[x], kF32);
  return wrap(is_real ? to_integer(l[x], Rounds::toward_zero) : l[x], to);
}

// C++ leaves the conversion of any other float undefined.
bool has_no_integer(Bits bits, ElementType to) {
  const double value = single_of(bits);
  const bool fits_the_type =
      value > static_cast<double>(to.min()) - 1 && value < static_cast<double>(to.max()) + 1;
  return !fits_the_type || std::abs(value) >= 0x1p61;
}

// It keeps its sign and its fraction, in the last binade that fits.
void move_into_the_type(Case& c) {
  const ElementType to = type_of(c, *find_form(c), y);
  const Bits kept = to.is_signed() ? 0x807fffff : 0x7fffff;
  const Bits binade = Bits{127U + std::min(assay::bit_length(to.max()), 61) - 1} << 23;
  for (std::size_t lane = 0; lane < c[x].size(); ++lane) {
    if (has_no_integer(c[x].bits(lane), to))
      c.inputs[x.position]->set_bits(lane, (c[x].bits(lane) & kept) | binade);
  }
}

constexpr Condition kWithinTheType{
    .statement =
        "Where an f32 becomes an integer, its whole part is a value of that type, and below 2^61 "
        "in size",
    .check = [](const Case& c) -> Breach {
      const ElementType to = type_of(c, *find_form(c), y);
      if (c[x].type() != kF32 || to == kF32 || to == kI1) return std::nullopt;
      for (std::size_t lane = 0; lane < c[x].size(); ++lane) {
        if (has_no_integer(c[x].bits(lane), to))
          return text("element ", lane, " is ", c[x].describe_lane(lane));
      }
      return std::nullopt;
    },
    .spoil =
        [](Case& c) {
          c.inputs[x.position].emplace(kF32, Shape{1}).set_bits(0, 0x4f000000);
          c.outputs[0].type = kI32;
        },
    .mend = move_into_the_type};

int version(const Case& c) {
  const auto has = [&](ElementType type) {
    return c[x].type() == type || c.outputs[0].type == type;
  };
  if (has(kI8)) return 3;
  return has(kUI32) ? 2 : 1;
}

// A type alone stands for its conversion to f32, and f32 for that to i32.
std::vector<Form> forms() {
  static std::set<std::string> labels;
  std::vector<Form> all;
  for (const ElementType from : {kI32, kI8, kUI8, kI16}) all.push_back({{{from}, f32}, converted});
  all.push_back({{f32, i32}, converted});
  for (const ElementType from : kCastTypes) {
    for (const ElementType to : kCastTypes) {
      const auto is_it = [&](const Form& one) {
        return one.slots[0].type == from && one.slots[1].type == to;
      };
      if (std::ranges::none_of(all, is_it))
        all.push_back({{{from}, {to}},
                       converted,
                       {},
                       *labels.insert(text(from.name(), "-", to.name())).first});
    }
  }
  return all;
}

}  // namespace

Op declare() {
  return {.name = "tfl.cast",
          .summary =
              "the same number in another type: any two of f32, i1, i8, ui8, i16, i32, ui32, i64",
          .inputs = {x},
          .outputs = {y},
          .builtin = {{.name = "CAST", .code = 53, .version = version}},
          .rules = {{"C1", kOperands}, {"U1", kTypes}, {"U2", kWithinTheType}},
          .pattern = elementwise(),
          .forms = forms(),
          .features = {kRank, kElements}};
}

}  // namespace assay::tfl::cast
