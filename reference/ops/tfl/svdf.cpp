#include "reference/frame/frame.h"
#include "reference/patterns/stages.h"

namespace assay::tfl::svdf {
using namespace frame;
namespace {

constexpr Input x{0, "x"};                              // [batches, input_size]
constexpr Input weights_feature{1, "weights_feature"};  // [filters, input_size]
constexpr Input weights_time{2, "weights_time"};        // [filters, memory_size]
constexpr Input bias{3, "bias", Input::optional};       // [units]
constexpr Input state{4, "state"};                      // [batches, filters * memory_size]

MaybeQuantized that_of_the_state(const Case& c, const MaybeQuantized& /*declared*/) {
  return c.has(state) ? c[state].quantization : std::nullopt;
}

constexpr Output y{0, "y"};  // [batches, units]
constexpr Output new_state{1, "new_state", that_of_the_state, {}, state.position};

std::int64_t batches(const Case& c) { return c[x].shape()[0]; }
std::int64_t input_size(const Case& c) { return c[x].shape()[1]; }
std::int64_t filters(const Case& c) { return c[weights_time].shape()[0]; }
std::int64_t memory_size(const Case& c) { return c[weights_time].shape()[1]; }
std::int64_t rank(const Case& c) { return c.attributes.get<std::int64_t>("rank"); }
std::int64_t units(const Case& c) { return filters(c) / rank(c); }

// Each filter remembers its last features, the oldest first. They move up, and a new one comes.
Shape state_shape(const Case& c) { return {batches(c), filters(c) * memory_size(c)}; }

Sources state_sources(const Case& c, std::int64_t lane) {
  if ((lane + 1) % memory_size(c) != 0) return {.single = {{state, lane + 1}}};
  const std::int64_t memory = lane / memory_size(c);
  return {.folded = {{x, memory / filters(c) * input_size(c)},
                     {weights_feature, memory % filters(c) * input_size(c)}},
          .terms = input_size(c)};
}

bool has_i8_state(const Case& c) { return c[state].type() == kI8; }
Word state_zero_point(Lane& l) {
  return l.parameter("state_zero_point", input_of(l.test, state.position).zero_point, {-128, 127});
}

Word remembered(Lane& l) {
  const Word zx = l.parameter("input_zero_point", input_of(l.test).zero_point, {-128, 127});
  const Rescaler r =
      l.multiplier({"input_multiplier", "input_shift", "scaled", "input"},
                   l.scale(x) * l.scale(weights_feature) / l.scale(state), RatioRule::f32);
  const Word centred = l.each(x) - zx;
  const Word dot = step("dot", sum(centred * l.each(weights_feature)));
  const Word scaled = rescale(dot, r);
  const Word level = has_i8_state(l.test) ? fits(scaled + state_zero_point(l)) : scaled;
  const Word feature = step("feature", saturate(level, l.output_type()));
  return select(l.has_element_of(state), l[state], feature);
}

// Each unit weighs all that its `rank` neighbouring filters now remember.
constexpr Input updated{state.position, new_state.name};

Shape y_shape(const Case& c) { return {batches(c), units(c)}; }

Sources y_sources(const Case& c, std::int64_t lane) {
  const std::int64_t unit = lane % units(c);
  const std::int64_t terms = rank(c) * memory_size(c);
  return {{{bias, unit}}, {{updated, lane * terms}, {weights_time, unit * terms}}, terms};
}

Word weighed(Lane& l) {
  const Rescaler r =
      l.multiplier({"output_multiplier", "output_shift", {}, "output"},
                   l.scale(state) * l.scale(weights_time) / l.scale(y), RatioRule::f32);
  const Word feature =
      has_i8_state(l.test) ? l.each(updated) - state_zero_point(l) : l.each(updated);
  const Word products = step("sum", fits(sum(feature * l.each(weights_time))));
  const Word rescaled = rescale(step("A", products + l[bias]), r);
  return clamp(step("unclamped", fits(rescaled + l.offset("output_offset", y))), l.activation());
}

Word quantized(Lane& l) { return l.gives(new_state) ? remembered(l) : weighed(l); }

Word in_floats(Lane& l) {
  if (l.gives(new_state)) {
    const Word feature = step("feature", sum(fmul(l.each(x), l.each(weights_feature))));
    return select(l.has_element_of(state), l[state], feature);
  }
  const Word products = step("sum", sum(fmul(l.each(updated), l.each(weights_time))));
  return clamp(step("A", fadd(products, l[bias])), l.activation());
}

constexpr Condition kClampsFloats{
    .statement = "For f32, the activation is neither `TANH` nor `SIGN_BIT`",
    .check =
        [](const Case& c) {
          return unless(c[x].type() != kF32 || !activation_is_ignored(c.attributes),
                        "it is one of them");
        },
    .spoil =
        [](Case& c) {
          give_an_infinity(c);
          c.attributes.set("activation", std::string("TANH"));
        }};

Breach check_shapes(const Case& c) {
  const bool agree = c[x].rank() == 2 && c[weights_time].rank() == 2 &&
                     c[weights_feature].shape() == Shape{filters(c), input_size(c)};
  return unless(agree, "x is ", c[x].shape(), ", weights_feature is ", c[weights_feature].shape(),
                " and weights_time is ", c[weights_time].shape());
}
constexpr Condition kShapesAgree{
    "x is [batches, input_size], weights_feature is [filters, input_size], and weights_time is "
    "[filters, memory_size]",
    check_shapes};

constexpr Condition kStateShape{"The state is [batches, filters * memory_size]", [](const Case& c) {
                                  return unless(c[state].shape() == state_shape(c), "the state is ",
                                                c[state].shape(), ", not ", state_shape(c));
                                }};

constexpr Condition kWholeUnits{
    "`rank` is positive, and divides the number of filters", [](const Case& c) {
      return unless(rank(c) > 0 && filters(c) % rank(c) == 0, "rank is ", rank(c), " for ",
                    filters(c), " filters");
    }};

constexpr Condition kBiasLanes{"A bias has one element for each unit", [](const Case& c) -> Breach {
                                 if (!c.has(bias)) return std::nullopt;
                                 return unless(std::cmp_equal(c[bias].size(), units(c)),
                                               "the bias is ", c[bias].shape(), " for ", units(c),
                                               " units");
                               }};

constexpr Condition kHasWeights{"Neither tensor of weights is empty", [](const Case& c) {
                                  return unless(c[weights_feature].size() > 0 && memory_size(c) > 0,
                                                "they are ", c[weights_feature].shape(), " and ",
                                                c[weights_time].shape());
                                }};

constexpr Condition kVariableState{
    .statement = "The state is not constant",
    .check = [](const Case& c) { return unless(!c[state].constant, "the state is constant"); },
    .spoil = [](Case& c) { c.inputs[state.position]->constant = true; }};

// TFLite Micro checks the bias's scale, which a case may leave out.
Quantization usual_for_the_bias(const Case& c) {
  return Quantization::per_tensor(
      input_of(c, state.position).scale * input_of(c, weights_time.position).scale, 0);
}

void give_the_bias_a_scale(Case& c) {
  if (c.has(weights_time) && c.has(state) && c.has(bias) && c[bias].type() == kI32 &&
      !c[bias].quantization)
    c.inputs[bias.position]->quantization = usual_for_the_bias(c);
}

bool has_odd_bias(const Case& c) {
  if (!c.has(bias)) return false;
  const auto [scale, zero_point] = per_tensor(c[bias].quantization.value_or(usual_for_the_bias(c)));
  const double error = double{scale} - double{usual_for_the_bias(c).scales[0]};
  return c[bias].rank() != 1 || zero_point != 0 || std::max(error, -error) >= 1e-5;
}

int version(const Case& c) {
  if (has_types(c, kI8, kI8, kI8)) return 3;
  return has_types(c, kF32, kI8, kF32) ? 2 : 1;
}

}  // namespace

Op declare() {
  constexpr std::string_view kBatches = "The number of rows in x, y and the state";
  constexpr std::string_view kInputSize = "The number of elements in a row of x";
  constexpr std::string_view kFilters = "The number of rows in each tensor of weights";
  constexpr std::string_view kMemorySize = "The number of features that a filter remembers";
  constexpr std::string_view kPerUnit =
      "The number of filters that are summed for one element of y";
  return {
      .name = "tfl.svdf",
      .summary =
          "one step of filters that remember their last features: i8, with an i16 or i8 state, and "
          "f32",
      .inputs = {x, weights_feature, weights_time, bias, state},
      .outputs = {y, new_state},
      .attributes = {{"rank", AttributeKind::integer, std::int64_t{1}}, activation_attribute()},
      .builtin = {{"SVDF",
                   27,
                   "SVDFOptions",
                   6,
                   {{"rank"}, kActivationOption},
                   version,
                   give_the_bias_a_scale}},
      .rules = {{"C1", kOperands},
                {"U1", kTypes},
                {"U2", kScales},
                {"C2", kShapesAgree},
                {"U4", kHasWeights},
                {"C3", kStateShape},
                {"C4", kWholeUnits},
                {"C5", kBiasLanes},
                {"C6", kVariableState},
                {"U3", kBoundsFit},
                {"U5", kClampsFloats},
                {"U6", kFinite}},
      .pattern = stages({{y_shape, y_sources, {new_state}}, {state_shape, state_sources}}),
      .forms = {{{q8, q8, q16, i32, q16, q8, q16}, quantized},
                {{q8, q8, q8, i32, q8, q8, q8}, quantized, {}, "i8xi8"},
                {std::vector(7, f32), in_floats, {}, "f32"}},
      .caveats =
          {kOverflows,
           {Level::extended,
            "x is i8, and the activation is not `RELU`, the only one that LiteRT takes",
            [](const Case& c) {
              return c[x].type() == kI8 && c.attributes.get<std::string>("activation") != "RELU";
            }},
           {Level::extended, "some weights have a zero point, which kernels ignore",
            [](const Case& c) {
              return input_of(c, weights_feature.position).zero_point != 0 ||
                     input_of(c, weights_time.position).zero_point != 0;
            }},
           {Level::extended,
            "the bias has a zero point, a rank other than 1, or a scale that is 1e-5 or more from "
            "ss st",
            has_odd_bias}},
      .features = {kElements,
                   {"batches", kBatches, batches},
                   {"input_size", kInputSize, input_size},
                   {"filters", kFilters, filters},
                   {"memory_size", kMemorySize, memory_size},
                   {"filters_per_unit", "The attribute `rank`", rank},
                   {"bias", "1 if there is a bias",
                    [](const Case& c) { return one_if(c.has(bias)); }},
                   kActivation,
                   kLeastRatio<>,
                   kGreatestRatio<>,
                   kOverflow},
      .parameters = {kActivationMin,
                     kActivationMax,
                     {"input_zero_point", "The zero point of x, which is subtracted"},
                     kOutputOffset,
                     {"input_multiplier", "The multiplier of sx sf / ss, for the new features"},
                     {"input_shift", kShiftMeaning},
                     {"output_multiplier", "The multiplier of ss st / so, for y"},
                     {"output_shift", kShiftMeaning},
                     {"rank", kPerUnit, scalar<rank>},
                     {"batches", kBatches, scalar<batches>},
                     {"input_size", kInputSize, scalar<input_size>},
                     {"filters", kFilters, scalar<filters>},
                     {"memory_size", kMemorySize, scalar<memory_size>},
                     {"state_zero_point", "The zero point of an i8 state"}}};
}

}  // namespace assay::tfl::svdf
