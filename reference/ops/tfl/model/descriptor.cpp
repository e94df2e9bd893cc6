// A whole model, or some layers of one. Its arithmetic is that of the ops in it.
#include <algorithm>

#include "reference/core/error.h"
#include "reference/model/operator_case.h"
#include "reference/model/whole_model.h"
#include "reference/registry/descriptors.h"

namespace assay::tfl::model {
namespace {

constexpr std::int64_t kMostPasses = 1024;

// The last layer that gave the element tells the steps to it.
void note_last_layer(const Case& valid, const Profile& profile, Trace& trace) {
  const ModelGraph graph = read_graph(whole_model::file_of(valid));
  const std::int32_t wanted = graph.outputs[trace.output % graph.outputs.size()];
  Walk walk(graph, profile);
  Trace last;
  const auto watch = [&](const Walk::Step& step) {
    if (!step.test) return;
    const std::vector results = results_of(walk.graph().operators[step.layer], *step.test->op);
    const std::size_t output = std::ranges::find(results, wanted) - results.begin();
    if (output == results.size()) return;
    last = Trace::to({output, trace.lane});
    last.note("layer", step.layer, step.test->op->name);
    step.test->op->evaluate(*step.test, profile, &last);
  };
  for (std::size_t pass = 0; pass <= trace.output / graph.outputs.size(); ++pass)
    walk.run_pass(whole_model::inputs_in_pass(valid, pass), {watch});
  std::ranges::move(last.steps, std::back_inserter(trace.steps));
}

Expectation evaluate(const Case& any, const Profile& profile, Trace* trace) {
  try {
    if (std::optional<Reject> rejection = whole_model::check_operands(any)) return *rejection;
    Expectation expected = whole_model::run(any, profile);
    if (trace && std::holds_alternative<ExpectedOutputs>(expected))
      note_last_layer(any, profile, *trace);
    return expected;
  } catch (const Error& damage) {
    return reject(whole_model::kFileAndInputs, "the file ", damage.what());
  }
}

Level highest_level(const Case& valid) {
  Level level = Level::core;
  whole_model::run(valid, kDefaultProfile, {[&](const Walk::Step& step) {
                     if (step.test && step.why_not.empty())
                       level = std::max(level, step.test->op->level(*step.test));
                   }});
  return level;
}

std::vector<Case> parts_of(const Case& any) {
  if (!whole_model::has_operands(any)) return {};
  Walk walk(read_graph(whole_model::file_of(any)), kDefaultProfile);
  std::vector<Case> all;
  for (std::size_t layer = 0; layer < walk.graph().operators.size(); ++layer) {
    if (auto* test = std::get_if<Case>(&walk.case_at(layer))) all.push_back(std::move(*test));
  }
  return all;
}

std::string describe_lane(const Case& valid, Place place) {
  constexpr std::size_t kMostNamed = 6;
  const ModelGraph graph = read_graph(whole_model::file_of(valid));
  const Integers& numbers = whole_model::layers_of(valid);
  std::string names;
  for (std::size_t i = 0; i < std::min(graph.operators.size(), kMostNamed); ++i) {
    names += text(i == 0 ? "" : ", then ", graph.operators[i].name,
                  i < numbers.size() ? text(" (layer ", numbers[i], ")") : "");
  }
  if (graph.operators.size() > kMostNamed) names = text("all ", graph.operators.size(), " layers");
  const std::size_t pass = place.output / graph.outputs.size();
  return whole_model::passes_of(valid) > 1 ? text(names, ", in pass ", pass) : names;
}

}  // namespace

const OpDescriptor& descriptor() {
  static const OpDescriptor op{
      .name = "tfl.model",
      .summary = "a whole model, or a few layers of one, for a runtime that loads model files",
      .input_roles = {"file", "x"},
      .attributes = {{"passes", AttributeKind::integer, std::int64_t{1}, {}, 1, kMostPasses},
                     {"layers", AttributeKind::integers, Integers{}, {}, 0}},
      .rules = {whole_model::kFileAndInputs, whole_model::kLayersHaveAnswers,
                whole_model::kExactActivations},
      .features = {{"layers", "The number of layers",
                    [](const Case& c) {
                      return std::ssize(read_graph(whole_model::file_of(c)).operators);
                    }},
                   {"passes", "The attribute `passes`",
                    [](const Case& c) { return c.attributes.get<std::int64_t>("passes"); }}},
      .data = 1,
      .is_variadic = true,
      .output_count = [](const Case& any) { return std::max<std::size_t>(any.outputs.size(), 1); },
      .evaluate = evaluate,
      .has_answer =
          [](const Case& any) {
            return std::holds_alternative<ExpectedOutputs>(evaluate(any, kDefaultProfile, nullptr));
          },
      .level = highest_level,
      .describe_lane = describe_lane,
      .parts = parts_of};
  return op;
}

}  // namespace assay::tfl::model
