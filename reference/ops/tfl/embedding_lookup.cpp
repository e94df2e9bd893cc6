#include "reference/frame/frame.h"
#include "reference/patterns/arranging.h"
#include "reference/patterns/gather.h"

namespace assay::tfl::embedding_lookup {
using namespace frame;
namespace {

constexpr Input ids{0, "ids"};
constexpr Input x{1, "x"};  // a row for each id

bool gives_floats(const Case& c) {
  return c[x].type() == kI8 && !c.outputs.empty() && c.outputs[0].type == kF32;
}

constexpr Output y{0, "y", [](const Case& c, const MaybeQuantized& declared) {
                     return gives_floats(c) ? declared : declared_or_inherited(c, declared);
                   }};

Word dequantized(Lane& l) {
  return fmul(to_float(l[x], kF32),
              l.real_parameter("input_scale", input_of(l.test, x.position).scale));
}

Movement movement(const Case& c, std::size_t /*output*/) {
  Shape shape = c[x].shape();
  shape[0] = c[ids].shape()[0];
  return {.shape = shape, .source = [&c](const Index& at) {
            std::int64_t lane = c[ids].integer(at[0]);
            for (std::size_t axis = 1; axis < at.size(); ++axis)
              lane = lane * c[x].shape()[axis] + at[axis];
            return lane;
          }};
}

std::string notation(const Case& c) {
  return text(c[ids].size(), " rows of ", c[x].describe_type());
}

void wrap_the_ids(Case& c) {
  for (std::size_t lane = 0; lane < c[ids].size(); ++lane)
    c.inputs[ids.position]->set_bits(
        lane, c[ids].bits(lane) % std::max<std::int64_t>(c[x].shape()[0], 1));
}

void draw_ids(Random& random, Case& c) {
  Tensor& table = *c.inputs[x.position];
  if (table.size() == 0) give_shape(table, {2, 0});
  if (table.rank() < 2) give_shape(table, {static_cast<std::int64_t>(table.size()), 1});
  table.constant = table.size() > 0 && !random.one_in(4);
  const bool has_short_rows = table.size() / table.shape()[0] <= 40;
  c.inputs[ids.position] =
      drawn_like(random, c[ids],
                 {has_short_rows ? random.pick({1, 2, 3, 5, 9, 17, 260}) : random.between(1, 3)});
  wrap_the_ids(c);
}

constexpr Condition kRanks{"`ids` is a vector, and x has at least two axes", [](const Case& c) {
                             return unless(c[ids].rank() == 1 && c[x].rank() >= 2, "ids is ",
                                           c[ids].shape(), " and x is ", c[x].shape());
                           }};

constexpr Condition kWithinX{
    .statement = "Each id is at least 0, and less than the first extent of x",
    .check = [](const Case& c) -> Breach {
      for (const std::int64_t id : c[ids].integers()) {
        if (id < 0 || id >= c[x].shape()[0])
          return text("an id is ", id, ", and x is ", c[x].shape());
      }
      return std::nullopt;
    },
    .mend = wrap_the_ids};

constexpr Condition kSameMeaning{.statement =
                                     "An output of the type of x has its scale and zero point. For "
                                     "an f32 output of an i8 x, that zero point is 0",
                                 .check =
                                     [](const Case& c) {
                                       return gives_floats(c)
                                                  ? unless(input_of(c, x.position).zero_point == 0,
                                                           "x has a zero point")
                                                  : check_kept_quantization(c);
                                     },
                                 .mend =
                                     [](Case& c) {
                                       if (gives_floats(c))
                                         c.inputs[x.position]->quantization->zero_points[0] = 0;
                                     }};

}  // namespace

Op declare() {
  return {.name = "tfl.embedding_lookup",
          .summary = "the rows of a table that `ids` names: i8, f32, i16, i32, i8-f32",
          .inputs = {ids, x},
          .outputs = {y},
          .data = x.position,
          .builtin = {{"EMBEDDING_LOOKUP", 7}},
          .rules = {{"C1", kOperands},
                    {"U1", kTypes},
                    {"U2", kScales},
                    {"C2", kRanks},
                    {"C3", kWithinX},
                    {"U3", kSameMeaning}},
          .pattern = frame::gather({movement, notation, draw_ids}),
          .forms = {{{i32, q8, q8}, moved},
                    {{i32, f32, f32}, moved},
                    {{i32, q16, q16}, moved},
                    {{i32, i32, i32}, moved},
                    {{i32, q8, f32}, dequantized, {}, "i8-f32"}},
          .features = {kRank, kElements},
          .parameters = {{"input_scale", "For i8-f32: the scale of x"}}};
}

}  // namespace assay::tfl::embedding_lookup
