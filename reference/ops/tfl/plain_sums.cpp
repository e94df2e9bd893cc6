// ADD_N adds the same element of several tensors, and CUMSUM all elements up to one along an axis.
#include "reference/frame/frame.h"
#include "reference/patterns/addressing.h"
#include "reference/patterns/arranging.h"
#include "reference/patterns/indexed.h"

namespace assay::tfl::plain_sums {
using namespace frame;
namespace {

constexpr Input x{0, "x"};
constexpr Input parts{0, "x", Input::variadic};
constexpr Input axis{1, "axis"};
constexpr Output y{0, "y"};

// As in ADD, the terms get 20 more bits and are halved. That is exact, since they share one scale.
Word quantized(Lane& l) {
  const Word ox = l.offset("input_offset", x);
  const Ratio ratio = l.scale(x) * Scale{{0x1p-19F}} / l.scale(y);
  const Word total = step("sum", sum(l.each(x) + ox));
  return saturated_level(
      l, rescale(total * (1 << 19), l.fraction({"multiplier", "shift"}, ratio, RatioRule::f64)));
}

Word integer(Lane& l) { return wrap(sum(l.each(x)), l.output_type()); }

Word real(Lane& l) { return step("sum", sum(l.each(x))); }

void draw_output(Random& random, Case& c, std::int64_t terms) {
  if (!c[x].quantization) return;
  // The terms drift away from their zero point together, if that is not their middle.
  const std::int64_t drift = std::abs(input_of(c).zero_point) * terms;
  spread_the_output(random, c, input_of(c).scale,
                    std::min<std::int64_t>(drift + (64 << assay::bit_length(terms) / 2), 4000));
  if (random.one_in(24)) c.outputs[0].quantization->scales[0] = input_of(c).scale / 700;
}

constexpr Condition kRatioBelowOne{
    "When quantized, sx / so is below 2^19", [](const Case& c) {
      return unless(c[x].type() != kI8 || input_of(c).scale < double{output_of(c).scale} * 0x1p19,
                    "it is ", input_of(c).scale / output_of(c).scale);
    }};

Op either(Op own) {
  own.outputs = {y};
  own.rules.insert(own.rules.end(), {{"U2", kScales}, {"U3", kRatioBelowOne}, {"U4", kFinite}});
  own.caveats.push_back(kOverflows);
  own.harmless = {{"sum-in-16-bits", "a sum of more than 13 bits overflows when it is shifted"}};
  own.features = concatenate({kRank, kElements, kOverflow}, own.features);
  own.parameters = concatenate({kInputOffset,
                                kOutputOffset,
                                {"multiplier", "The multiplier of 2^-19 sx / so"},
                                {"shift", kShiftMeaning}},
                               own.parameters);
  return own;
}

// ADD_N reads its tensors as one.
Reading across_tensors(const Case& c) {
  return {.shape = c[x].shape(),
          .terms =
              [&c](std::size_t /*input*/, const Index& at, Integers& out) {
                const std::size_t lane = lane_of(at, c[x].shape());
                for (std::size_t k = 0; k < c.inputs.size(); ++k)
                  out.push_back(static_cast<std::int64_t>(k * c[x].size() + lane));
              },
          .most_terms = c.inputs.size(),
          .data =
              [&c] {
                Tensor all(c[x].type(),
                           {std::ssize(c.inputs), static_cast<std::int64_t>(c[x].size())});
                auto end = all.bytes().begin();
                for (const std::optional<Tensor>& one : c.inputs)
                  end = std::ranges::copy(one->bytes(), end).out;
                return all;
              }};
}

std::string tensors_notation(const Case& c) {
  return text("the sum of ", c.inputs.size(), " of ", c[x].describe_type());
}

void draw_tensors(Random& random, Case& c) {
  c.inputs.resize(1);
  const int many = c[x].size() <= 4 && c[x].type() != kI8 ? 260 : 19;
  const int count = c[x].size() > 2000 ? 2 : random.pick({2, 2, 2, 3, 3, 4, 5, 9, 17, many});
  while (std::ssize(c.inputs) < count)
    c.inputs.emplace_back(drawn_like(random, c[x], c[x].shape()));
  draw_output(random, c, count);
}

constexpr Condition kSeveralAlike{
    "There are at least two tensors, and all have the same shape, scale and zero point",
    [](const Case& c) -> Breach {
      for (std::size_t i = 1; i < c.inputs.size(); ++i) {
        const bool has_its_scale =
            c[x].type() != kI8 || c.inputs[i]->quantization == c[x].quantization;
        if (c.inputs[i]->shape() != c[x].shape() || !has_its_scale)
          return text("x", i, " differs from x0");
      }
      return unless(c.inputs.size() > 1, "there is one");
    }};

// CUMSUM's terms come in the order in which it adds them.
std::int64_t along(const Case& c) {
  return axis_among(std::ssize(c[x].shape()), c[axis].integer(0));
}
std::int64_t length(const Case& c) { return c[x].shape()[along(c)]; }
bool is_exclusive(const Case& c) { return c.attributes.get<bool>("exclusive"); }
bool is_reversed(const Case& c) { return c.attributes.get<bool>("reverse"); }

Reading up_to_each(const Case& c) {
  const std::int64_t pitch = c[x].size() > 0 ? row_major_steps(c[x].shape())[along(c)] : 0;
  const auto terms = [&c, pitch, own = along(c), last = length(c) - 1, backward = is_reversed(c),
                      nearest = one_if(is_exclusive(c))](std::size_t /*input*/, const Index& at,
                                                         Integers& out) {
    const auto lane = static_cast<std::int64_t>(lane_of(at, c[x].shape()));
    for (std::int64_t back = backward ? last - at[own] : at[own]; back >= nearest; --back)
      out.push_back(lane + back * (backward ? pitch : -pitch));
  };
  return {.shape = c[x].shape(), .terms = terms, .most_terms = static_cast<std::size_t>(length(c))};
}

std::string axis_notation(const Case& c) {
  return text("the ", is_exclusive(c) ? "exclusive " : "", "sums of ", c[x].describe_type(),
              is_reversed(c) ? " backward" : "", " along axis ", along(c));
}

void draw_the_axis(Random& random, Case& c) {
  Tensor& own = *c.inputs[x.position];
  const std::int64_t chosen = draw_axis(random, own, own.size() > 3000 ? 20 : 600);
  const Shape holder = random.one_in(4) ? Shape{1} : Shape{};
  c.inputs[axis.position] =
      drawn_indices(random, {spelled(random, std::ssize(own.shape()), chosen)}, holder);
  c.attributes.set("exclusive", random.one_in(3));
  c.attributes.set("reverse", random.one_in(3));
  draw_output(random, c, (length(c) + 1) / 2);
}

}  // namespace

Op of_tensors() {
  return either({.name = "tfl.add_n",
                 .summary = "the sum of several tensors of one shape: i8, f32, i32",
                 .inputs = {parts},
                 .builtin = {{"ADD_N", 106, "AddNOptions", 82}},
                 .rules = {{"C1", kOperands}, {"U1", kTypes}, {"C2", kSeveralAlike}},
                 .pattern = indexed({across_tensors, tensors_notation, draw_tensors}),
                 .forms = {{{q8, q8}, quantized}, {{f32, f32}, real}, {{i32, i32}, integer}},
                 .features = {{"inputs", "The number of tensors that are added",
                               [](const Case& c) { return std::ssize(c.inputs); }}}});
}

Op running() {
  return either({.name = "tfl.cumsum",
                 .summary = "the sums up to each element along an axis: i8, f32, i32, i64",
                 .inputs = {x, axis},
                 .attributes = {{"exclusive", AttributeKind::boolean, false},
                                {"reverse", AttributeKind::boolean, false}},
                 .builtin = {{"CUMSUM", 128, "CumsumOptions", 102, {{"exclusive"}, {"reverse"}}}},
                 .rules = {{"C1", kOperands},
                           {"U1", kTypes},
                           {"C2", kOneAxis<axis>},
                           {"C3", kAxisExists<x, axis_in<axis>>}},
                 .pattern = indexed({up_to_each, axis_notation, draw_the_axis}),
                 .forms = {{{q8, i32, q8}, quantized},
                           {{f32, i32, f32}, real},
                           {{i32, i32, i32}, integer},
                           {{i64, i32, i64}, integer}},
                 .caveats = {kVariableIndices<axis>},
                 .features = {{"terms", "The extent of x on the axis", length}},
                 .parameters = {{"axis", "The axis, counted from 0", scalar<along>},
                                {"exclusive", "The attribute", scalar<is_exclusive>, Held::truth},
                                {"reverse", "The attribute", scalar<is_reversed>, Held::truth}}});
}

}  // namespace assay::tfl::plain_sums

namespace assay::tfl::add_n {
frame::Op declare() { return plain_sums::of_tensors(); }
}  // namespace assay::tfl::add_n

namespace assay::tfl::cumsum {
frame::Op declare() { return plain_sums::running(); }
}  // namespace assay::tfl::cumsum
