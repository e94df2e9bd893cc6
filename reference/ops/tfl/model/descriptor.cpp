// A whole model, or some layers of one. Its arithmetic is that of the ops in it.
#include <algorithm>

#include "reference/core/error.h"
#include "reference/model/operator_case.h"
#include "reference/model/whole_model.h"
#include "reference/registry/descriptors.h"

namespace assay::tfl::model {
namespace {

constexpr std::int64_t kMostPasses = 1024;

constexpr Rule kFileAndInputs{"tfl.model.C1",
                              "The file is a constant row of ui8 that holds a model. The other "
                              "inputs and the declared outputs "
                              "are the model's, for each pass in turn"};
constexpr Rule kLayersHaveAnswers{"tfl.model.U1",
                                  "Every layer has an answer, and every output is given"};
constexpr Rule kExactActivations{
    "tfl.model.U2", "No layer reads an element for which another layer allows several values"};

std::optional<Reject> check_operands(const Case& any) {
  const Tensor* file = any.input(0);
  if (!file || file->type() != kUI8 || file->rank() != 1 || !file->constant)
    return reject(kFileAndInputs, "the first input is no constant row of ui8");
  const ModelGraph graph = read_graph(whole_model::file_of(any));
  const std::size_t passes = whole_model::passes_of(any);
  if (any.inputs.size() != 1 + passes * graph.inputs.size() || graph.outputs.empty() ||
      any.outputs.size() != passes * graph.outputs.size()) {
    return reject(kFileAndInputs, "the model has ", graph.inputs.size(), " inputs and ",
                  graph.outputs.size(), " outputs, and there are ", passes, " passes");
  }
  for (std::size_t i = 1; i < any.inputs.size(); ++i) {
    const GraphTensor& wanted = graph.tensors[graph.inputs[(i - 1) % graph.inputs.size()]];
    const Tensor* x = any.input(i);
    if (!x || x->constant || x->type() != wanted.type || x->shape() != wanted.shape)
      return reject(kFileAndInputs, "input ", i, " is no variable ", wanted.describe_type());
  }
  for (std::size_t i = 0; i < any.outputs.size(); ++i) {
    const GraphTensor& wanted = graph.tensors[graph.outputs[i % graph.outputs.size()]];
    if (any.outputs[i].type != wanted.type)
      return reject(kFileAndInputs, "output ", i, " is not ", wanted.type_name);
  }
  return std::nullopt;
}

std::optional<Unspecified> doubt_about(const Walk::Step& step) {
  if (!step.why_not.empty())
    return unspecified(kLayersHaveAnswers, "at layer ", step.layer, ", ", step.why_not);
  const auto is_open = [](const Walk::Held& x) { return x && !x->freedoms().empty(); };
  if (std::ranges::none_of(step.fed, is_open)) return std::nullopt;
  return unspecified(kExactActivations, "layer ", step.layer, " does");
}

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
    if (std::optional<Reject> rejection = check_operands(any)) return *rejection;
    Expectation expected = whole_model::run(any, profile);
    if (trace && std::holds_alternative<ExpectedOutputs>(expected))
      note_last_layer(any, profile, *trace);
    return expected;
  } catch (const Error& damage) {
    return reject(kFileAndInputs, "the file ", damage.what());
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
      .rules = {kFileAndInputs, kLayersHaveAnswers, kExactActivations},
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

namespace assay::whole_model {

bool has_operands(const Case& any) {
  try {
    return !tfl::model::check_operands(any);
  } catch (const Error&) {
    return false;
  }
}

Expectation run(const Case& test, const Profile& profile, const Walk::Hooks& hooks) {
  Walk walk(read_graph(file_of(test)), profile);
  std::optional<Unspecified> doubt;
  Walk::Hooks own = hooks;
  own.after_step = [&](const Walk::Step& step) {
    if (!doubt) doubt = tfl::model::doubt_about(step);
    if (hooks.after_step) hooks.after_step(step);
  };
  ExpectedOutputs outputs;
  for (std::size_t pass = 0; pass < passes_of(test); ++pass) {
    walk.run_pass(inputs_in_pass(test, pass), own);
    if (doubt) return *doubt;
    for (const std::int32_t index : walk.graph().outputs) {
      const Walk::Held y = walk.value_of(index);
      if (!y) return unspecified(tfl::model::kLayersHaveAnswers, "nothing gives tensor ", index);
      outputs.push_back(*y);
    }
  }
  return outputs;
}

}  // namespace assay::whole_model
