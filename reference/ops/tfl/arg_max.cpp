#include "reference/frame/frame.h"
#include "reference/patterns/axes.h"

namespace assay::tfl::arg_max {
using namespace frame;
namespace {

constexpr Input x{0, "x"};
constexpr Input axis{1, "axis"};
constexpr Output y{0, "y"};

Word first_greatest(Lane& l) {
  const Word each = l.test[x].type() == kF32 ? ordinal(l.each(x)) : l.each(x);
  const Word top = step("greatest", greatest(each), "of the terms");
  const Word first = greatest(select(each == top, -l.position(), -INT32_MAX));
  return step("first", -first, "the position of the first term that is the greatest");
}

const std::string& output_type(const Case& c) {
  return c.attributes.get<std::string>("output_type");
}
bool has_wide_result(const Case& c) { return output_type(c) == "INT64"; }
std::int64_t along(const Case& c) {
  return axis_among(std::ssize(c[x].shape()), c[axis].integer(0));
}

// Among many random terms, the greatest value would always come early. So the terms are halved, and
// two of each element's become the greatest.
void plant_peaks(Random& random, Case& c) {
  Tensor& own = *c.inputs[x.position];
  const bool is_real = own.type() == kF32;
  for (std::size_t lane = 0; lane < own.size(); ++lane)
    own.set_bits(lane, is_real ? own.bits(lane) & ~(Bits{1} << 30) : own.integer(lane) / 2);
  const std::unique_ptr<Layout> layout = layout_of(c);
  Integers terms;
  for (std::size_t lane = 0; lane < layout->lanes(); ++lane) {
    layout->terms(x.position, lane, terms);
    const Bits peak = (is_real ? 0x40490fdb : own.type().max()) - random.below(9);
    own.set_bits(random.one_in(3) ? terms.back() : random.pick(terms), peak);
    if (random.one_in(2)) own.set_bits(random.pick(terms), peak);
  }
}

void draw_the_axis(Random& random, Case& c) {
  std::int64_t chosen = draw_axis(random, *c.inputs[x.position]);
  const Shape& shape = c[x].shape();
  if (shape.back() > 1 && random.one_in(2)) chosen = std::ssize(shape) - 1;
  const std::int64_t given = spelled(random, std::ssize(shape), chosen);
  c.inputs[axis.position] = constant_of({given}, random.one_in(2) ? Shape{1} : Shape{});
  c.inputs[axis.position]->constant = !random.one_in(16);
  c.attributes.set("output_type", std::string(random.one_in(4) ? "INT64" : "INT32"));
  c.outputs[0] = {has_wide_result(c) ? kI64 : kI32};
  if (!random.one_in(3)) plant_peaks(random, c);
}

constexpr Condition kIndexType{
    "`output_type` is the type of the output: `INT32` for i32, and `INT64` for i64",
    [](const Case& c) {
      const bool is_wide = type_of(c, *find_form(c), y) == kI64;
      return unless(output_type(c) == (is_wide ? "INT64" : "INT32"), "it is ", output_type(c));
    }};
constexpr Condition kNoNan{"No element of x is NaN",
                           [](const Case& c) -> Breach {
                             for (std::size_t lane = 0; c[x].type() == kF32 && lane < c[x].size();
                                  ++lane) {
                               if (kSingle.is_nan(c[x].bits(lane)))
                                 return text("element ", lane, " is NaN");
                             }
                             return std::nullopt;
                           },
                           nullptr,
                           [](Case& c) {
                             Tensor& own = *(c.inputs[x.position] = Tensor(kF32, c[x].shape()));
                             if (own.size() > 0) own.set_bits(0, kSingle.canonical_nan().value());
                           },
                           [](Case& c) {
                             for (std::size_t lane = 0; lane < c[x].size(); ++lane) {
                               if (kSingle.is_nan(c[x].bits(lane)))
                                 c.inputs[x.position]->set_bits(lane, c[x].bits(lane) & 0xff800000);
                             }
                           }};

int version(const Case& c) { return c[x].type() == kI8 ? 2 : 1; }

}  // namespace

Op declare() {
  Op own{.name = "tfl.arg_max",
         .summary = "the position of the first greatest element along an axis: i8, ui8, i32, f32",
         .inputs = {x, axis},
         .outputs = {y},
         .attributes = {{"output_type",
                         AttributeKind::text,
                         std::string("INT32"),
                         {"FLOAT32", "FLOAT16", "INT32", "UINT8", "INT64"}}},
         .builtin = {{"ARG_MAX", 56, "ArgMaxOptions", 40, {{"output_type"}}, {}, nullptr, version}},
         .rules = {{"C1", kOperands},
                   {"U1", kTypes},
                   {"U2", kScales},
                   {"U3", kIndexType},
                   {"C2", kOneAxis<axis>},
                   {"C3", kAxesExist},
                   {"U4", kHasTerms},
                   {"U5", kNoNan}},
         .pattern = over_axes(draw_the_axis),
         .caveats = {kVariableAxes},
         .features = concatenate(
             axes_features(), {{"wide_result", "1 if the output is i64", number<has_wide_result>}}),
         .parameters = {{"axis", "The axis, counted from 0", scalar<along>}}};
  for (const Slot& data : {q8, qu8, i32, f32}) {
    for (const Slot& index : {i32, i64}) own.forms.push_back({{data, i32, index}, first_greatest});
  }
  return own;
}

}  // namespace assay::tfl::arg_max
