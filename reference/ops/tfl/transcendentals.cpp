// EXP, LOG, SIN and COS are calls of a math library. Quantized types call it to fill a table.
#include "reference/frame/frame.h"
#include "reference/frame/tabulated.h"
#include "reference/numeric/single.h"
#include "reference/patterns/elementwise.h"

namespace assay::tfl::transcendentals {
using namespace frame;
namespace {

constexpr Input x{0, "x"};
constexpr Output y{0, "y"};

Word power(Lane& l) { return step("power", fexp(l[x])); }

template <Function function>
Word value(Lane& l) {
  return step("value", library(function, l[x]));
}

Word power_of_i8(Lane& l) {
  const Word t = step("t", fexp(real_value(l)));
  return nearest_level(l, t, t);
}

Word power_of_i16(Lane& l) {
  return through_a_table(l, single_exponential, /*calls_a_library=*/true);
}

// What has no logarithm gets the least level.
float least_result(const Case& c) {
  return static_cast<float>(c[x].type().min() - output_of(c).zero_point) * output_of(c).scale;
}

Word logarithm_of_i8(Lane& l) {
  const Word v = real_value(l);
  const Word t = step("t",
                      select(0 < ordinal(v), library(Function::log, v),
                             l.real_parameter("least", least_result(l.test))),
                      "log(v) if v > 0, else least");
  return nearest_level(l, t, t);
}

Word logarithm_of_i16(Lane& l) {
  const auto f = [least = least_result(l.test)](float v) {
    return v > 0 ? single_value(Function::log, v) : least;
  };
  return through_a_table(l, f, /*calls_a_library=*/true);
}

constexpr Condition kFiniteTable{
    .statement = "For i16, exp(32767 sx) / so is below 2^126",
    .check =
        [](const Case& c) {
          const float greatest =
              single_exponential(INT16_MAX * input_of(c).scale) / output_of(c).scale;
          return unless(c[x].type() != kI16 || greatest < 0x1p126F, "it is ", greatest);
        },
    .spoil =
        [](Case& c) {
          const auto unit = Quantization::per_tensor(1, 0);
          c.inputs[0] = Tensor(kI16, {1}, unit);
          c.outputs = {{kI16, unit}};
        },
    .mend =
        [](Case& c) {
          c.inputs[0]->quantization->scales[0] = 0x1p-12F;
          c.outputs[0].quantization->scales[0] = 0x1p-4F;
        }};

int version(const Case& c) { return c[x].type() == kF32 ? 1 : 2; }

Op in_floats(std::string_view name, std::string_view summary, Builtin builtin, LaneRule rule) {
  return {.name = name,
          .summary = summary,
          .inputs = {x},
          .outputs = {y},
          .builtin = std::move(builtin),
          .rules = {{"C1", kOperands}, {"U1", kTypes}},
          .pattern = elementwise(),
          .forms = {{{f32, f32}, rule}},
          .features = {kRank, kElements}};
}

Op also_quantized(Op own, LaneRule of_i8, LaneRule of_i16) {
  own.builtin->version = version;
  own.rules.push_back({"U2", kScalesOfLaterForms});
  own.forms.push_back({{q8, q8}, of_i8});
  own.forms.push_back({{q16, q16}, of_i16});
  own.caveats = {kOverflows};
  own.features.push_back(kOverflow);
  own.parameters = {kInputOffset, kOutputOffset, kInputScale, kOutputScale};
  return own;
}

}  // namespace

Op exponential() {
  Op own = also_quantized(in_floats("tfl.exp", "e to the power of x: f32, i8, i16",
                                    {"EXP", 47, "ExpOptions", 33}, power),
                          power_of_i8, power_of_i16);
  own.rules.push_back({"U3", kFiniteTable});
  return own;
}

Op logarithm() {
  return also_quantized(in_floats("tfl.log", "the natural logarithm: f32, i8, i16", {"LOG", 73},
                                  value<Function::log>),
                        logarithm_of_i8, logarithm_of_i16);
}

Op sine() { return in_floats("tfl.sin", "the sine: f32", {"SIN", 66}, value<Function::sin>); }

Op cosine() {
  return in_floats("tfl.cos", "the cosine: f32", {"COS", 108, "CosOptions", 84},
                   value<Function::cos>);
}

}  // namespace assay::tfl::transcendentals

namespace assay::tfl::exp {
frame::Op declare() { return transcendentals::exponential(); }
}  // namespace assay::tfl::exp

namespace assay::tfl::log {
frame::Op declare() { return transcendentals::logarithm(); }
}  // namespace assay::tfl::log

namespace assay::tfl::sin {
frame::Op declare() { return transcendentals::sine(); }
}  // namespace assay::tfl::sin

namespace assay::tfl::cos {
frame::Op declare() { return transcendentals::cosine(); }
}  // namespace assay::tfl::cos
