#include <algorithm>
#include <array>

#include "reference/core/concatenate.h"
#include "reference/frame/rules.h"
#include "reference/registry/descriptors.h"
#include "vectors/derived/derived.h"
#include "vectors/ops/tfl/svdf/families.h"
#include "vectors/ops/tfl/svdf/recipe.h"
#include "vectors/ops/tfl/svdf/reductions.h"
#include "vectors/runtimes/recurrent.h"

namespace assay::tfl::svdf {
using namespace int8;
namespace {

bool has_a_clamping_activation(const Case& valid) {
  const auto [low, high] = OutputStage(valid).range;
  return low > INT8_MIN || high < INT8_MAX;
}

bool is_not_relu(const Case& valid) {
  return valid.attributes.get<std::string>("activation") != "RELU";
}

bool has_no_bias(const Case& valid) { return !valid.input(kUnitBias); }

constexpr std::array<TraitRow<Case>, 9> kCaseTraits{{
    {"when x has a zero point", [](const Case& c) { return input_of(c).zero_point != 0; },
     /*is_incidental=*/true},
    {"when the output has a zero point", [](const Case& c) { return output_of(c).zero_point != 0; },
     /*is_incidental=*/true},
    {"when the state is not all zeros",
     [](const Case& c) {
       return std::ranges::any_of(c.inputs[kState]->bytes(), [](auto byte) { return byte != 0; });
     }},
    {"with a batch", [](const Case& c) { return extents_of(c).batches > 1; }},
    {"with a rank above 1", [](const Case& c) { return extents_of(c).rank > 1; }},
    {"with a memory of several features",
     [](const Case& c) { return extents_of(c).memory_size > 1; }},
    {"with an activation that clamps", has_a_clamping_activation},
    {"without a bias", has_no_bias},
    {"with an empty result", [](const Case& c) { return extents_of(c).batches == 0; }},
}};

}  // namespace

OpGenerators generators() {
  OpGenerators own = derived::generators(descriptor());
  own.families = concatenate(step_families(), rounding_families());
  own.families = concatenate(own.families, derived::rule_families(descriptor(), own.families[0]));
  own.predicates = {
      {"clamping-activation", "the activation has a bound inside i8", "mismatch",
       has_a_clamping_activation, nullptr, runtimes::svdf_step},
      {"int32-wrap", "what is rescaled wraps in 32 bits", "mismatch",
       frame::needs_more_than_32_bits, nullptr, runtimes::svdf_step},
      {"state-wrap", "an i8 state is clamped before its zero point is added", "mismatch",
       [](const Case& valid) { return input_of(valid, kState).zero_point != 0; }, nullptr,
       runtimes::svdf_step},
      {"no-bias", "there is no bias", "crash", has_no_bias},
      {"not-relu", "the activation is not RELU", "error", is_not_relu}};
  own.traits.set_case_traits(kCaseTraits);
  std::ranges::replace(own.traits.lane_phrases, std::string("outside state"),
                       std::string("at the newest feature of a filter"));
  own.reductions = reductions;
  own.around_lane = around_lane;
  return own;
}

}  // namespace assay::tfl::svdf
