// ARG_MAX and ARG_MIN find the first of the greatest terms, or of the least.
#include "reference/frame/frame.h"
#include "reference/patterns/arranging.h"
#include "reference/patterns/axes.h"

namespace assay::tfl::arg_extrema {
using namespace frame;
namespace {

constexpr Input x{0, "x"};
constexpr Input axis{1, "axis"};
constexpr Output y{0, "y"};

Word each_term(Lane& l) { return l.test[x].type() == kF32 ? ordinal(l.each(x)) : l.each(x); }

Word first_that_is(Lane& l, Word chosen) {
  const Word first = greatest(select(each_term(l) == chosen, -l.position(), -INT32_MAX));
  return step("first", -first, "the position of the first term with that value");
}

Word first_greatest(Lane& l) {
  return first_that_is(l, step("greatest", greatest(each_term(l)), "of the terms"));
}

Word first_least(Lane& l) {
  return first_that_is(l, step("least", -1 - greatest(-1 - each_term(l)), "of the terms"));
}

const std::string& output_type(const Case& c) {
  return c.attributes.get<std::string>("output_type");
}
bool has_wide_result(const Case& c) { return output_type(c) == "INT64"; }
std::int64_t along(const Case& c) {
  return axis_among(std::ssize(c[x].shape()), c[axis].integer(0));
}

template <int sign>
void draw_the_axis(Random& random, Case& c) {
  std::int64_t chosen = draw_axis(random, *c.inputs[x.position]);
  const Shape& shape = c[x].shape();
  if (shape.back() > 1 && random.one_in(2)) chosen = std::ssize(shape) - 1;
  const std::int64_t given = spelled(random, std::ssize(shape), chosen);
  c.inputs[axis.position] = drawn_indices(random, {given}, random.one_in(2) ? Shape{1} : Shape{});
  c.attributes.set("output_type", std::string(random.one_in(4) ? "INT64" : "INT32"));
  c.outputs[0] = {has_wide_result(c) ? kI64 : kI32};
  if (!random.one_in(3)) plant_peaks(random, c, sign);
}

constexpr Condition kIndexType{
    "`output_type` is the type of the output: `INT32` for i32, and `INT64` for i64",
    [](const Case& c) {
      const bool is_wide = type_of(c, *find_form(c), y) == kI64;
      return unless(output_type(c) == (is_wide ? "INT64" : "INT32"), "it is ", output_type(c));
    }};
constexpr Condition kNoNan{
    .statement = "No element of x is NaN",
    .check = [](const Case& c) -> Breach {
      for (std::size_t lane = 0; c[x].type() == kF32 && lane < c[x].size(); ++lane) {
        if (kSingle.is_nan(c[x].bits(lane))) return text("element ", lane, " is NaN");
      }
      return std::nullopt;
    },
    .spoil =
        [](Case& c) {
          Tensor& own = *(c.inputs[x.position] = Tensor(kF32, c[x].shape()));
          if (own.size() > 0) own.set_bits(0, kSingle.canonical_nan().value());
        },
    .mend =
        [](Case& c) {
          for (std::size_t lane = 0; lane < c[x].size(); ++lane) {
            if (kSingle.is_nan(c[x].bits(lane)))
              c.inputs[x.position]->set_bits(lane, c[x].bits(lane) & 0xff800000);
          }
        }};

int version(const Case& c) { return c[x].type() == kI1 ? 3 : version_by_type<1>(c); }

Op either(std::string_view name, std::string_view summary, Builtin builtin, LaneRule rule,
          Arrange arrange) {
  Op own{.name = name,
         .summary = summary,
         .inputs = {x, axis},
         .outputs = {y},
         .attributes = {type_attribute("output_type", "INT32")},
         .builtin = std::move(builtin),
         .rules = {{"C1", kOperands},
                   {"U1", kTypes},
                   {"U2", kScales},
                   {"U3", kIndexType},
                   {"C2", kOneAxis<axis>},
                   {"C3", kAxesExist},
                   {"U4", kHasTerms},
                   {"U5", kNoNan}},
         .pattern = over_axes(arrange),
         .caveats = {kVariableAxes},
         .features = concatenate(
             axes_features(), {{"wide_result", "1 if the output is i64", number<has_wide_result>}}),
         .parameters = {{"axis", "The axis, counted from 0", scalar<along>}, folded_parameter()}};
  for (const Slot& data : {q8, qu8, i32, f32, boolean}) {
    for (const Slot& index : {i32, i64}) own.forms.push_back({{data, i32, index}, rule});
  }
  return own;
}

}  // namespace

Op highest() {
  return either("tfl.arg_max",
                "the position of the first greatest element along an axis: i8, ui8, i32, f32, i1",
                {"ARG_MAX", 56, "ArgMaxOptions", 40, {{"output_type"}}, version}, first_greatest,
                draw_the_axis<1>);
}

Op lowest() {
  return either("tfl.arg_min",
                "the position of the first least element along an axis: i8, ui8, i32, f32, i1",
                {"ARG_MIN", 79, "ArgMinOptions", 57, {{"output_type"}}, version}, first_least,
                draw_the_axis<-1>);
}

}  // namespace assay::tfl::arg_extrema

namespace assay::tfl::arg_max {
frame::Op declare() { return arg_extrema::highest(); }
}  // namespace assay::tfl::arg_max

namespace assay::tfl::arg_min {
frame::Op declare() { return arg_extrema::lowest(); }
}  // namespace assay::tfl::arg_min
