#include "vectors/model/model_layers.h"

#include <algorithm>
#include <set>

#include "reference/core/error.h"
#include "reference/model/operator_case.h"
#include "vectors/format/files.h"
#include "vectors/model/layer_inputs.h"
#include "vectors/model/model_inputs.h"

namespace assay {
namespace {

// Watches a walk, and keeps each layer's case and activations. Where a layer gives nothing, seeded
// values stand in, so that the layers after it are tested too.
class LayerRecorder {
 public:
  LayerRecorder(Walk& walk, std::uint64_t seed, std::size_t passes)
      : walk_(walk), seed_(seed), doubts_(walk.graph().operators.size()) {
    for (const GraphOperator& node : walk.graph().operators) {
      const OpDescriptor* op = op_of(node);
      Layer& layer = layers_.emplace_back(Layer{{.op = op ? std::string(op->name) : node.name}});
      layer.summary.needs_the_whole_model = node.keeps_variables() || node.runs_subgraphs();
      layer.activations.resize(passes);
      const std::size_t data = op ? op->data : 0;
      if (data < node.inputs.size() && node.inputs[data] != GraphOperator::kAbsent)
        layer.type = walk.graph().tensors[node.inputs[data]].type_name;
    }
  }

  void run_pass(const std::vector<Walk::Held>& inputs) {
    walk_.run_pass(inputs, {.after_step = [&](const Walk::Step& step) { record(step); },
                            .stand_in = [&](std::int32_t index) { return seeded(index); }});
    ++pass_;
  }

  std::vector<Layer> finish() && {
    for (std::size_t number = 0; number < layers_.size(); ++number) {
      settle(number);
      describe_output(walk_.graph().operators[number], layers_[number]);
    }
    return std::move(layers_);
  }

 private:
  Walk::Held seeded(std::int32_t index) {
    std::optional<Tensor> x = walk_.blank(index);
    if (!x) return nullptr;
    InputStream(Random(seed_, text("tensor ", index, " pass ", pass_)).next()).fill(*x);
    return *stand_ins_.insert(std::make_shared<ExpectedTensor>(std::move(*x))).first;
  }

  void record(const Walk::Step& step) {
    Layer& layer = layers_[step.layer];
    const bool is_cut_off =
        std::ranges::any_of(step.fed, [&](const Walk::Held& x) { return stand_ins_.contains(x); });
    if (is_cut_off) layer.summary.note = "from seeded values";
    if (doubts_[step.layer].empty()) doubts_[step.layer] = step.why_not;
    if (!step.test || !step.why_not.empty()) return;
    if (is_cut_off) stand_ins_.insert(step.results.begin(), step.results.end());
    layer.activations[pass_] = step.fed;
    // The intervals of a float layer would take many times the room of its elements.
    for (Walk::Held& x : layer.activations[pass_]) {
      if (x && !x->freedoms().empty()) x = std::make_shared<ExpectedTensor>(x->tensor());
    }
    if (!layer.test) layer.test = *step.test;
  }

  std::optional<Case> on_other_lanes(std::size_t number) {
    const auto* test = std::get_if<Case>(&walk_.case_at(number));
    Random random(seed_, text("layer ", number));
    std::optional<Case> other;
    try {
      if (test) other = vary(random, Variation::random, *test);
    } catch (const Error&) {
      return std::nullopt;  // past a limit, as the passes were
    }
    const bool fits =
        other && std::holds_alternative<ExpectedOutputs>(walk_.compute(number, *other));
    return fits ? other : std::nullopt;
  }

  void settle(std::size_t number) {
    Layer& layer = layers_[number];
    if (!layer.test && !layer.summary.needs_the_whole_model) layer.test = on_other_lanes(number);
    if (!layer.test) {
      layer.summary.why_untested = doubts_[number];
      layer.summary.note.clear();
      return;
    }
    layer.type = layer.test->type_name();
    layer.test->id = layer_case_id(*layer.test, number, "activations");
    if (!doubts_[number].empty())
      layer.summary.note = "without some activations, on which " + doubts_[number];
  }

  void describe_output(const GraphOperator& node, Layer& layer) const {
    if (node.outputs.empty() || node.outputs[0] == GraphOperator::kAbsent) return;
    const std::vector<GraphTensor>& tensors = walk_.graph().tensors;
    layer.summary.name = tensors[node.outputs[0]].name;
    layer.summary.output = tensors[node.outputs[0]].describe_type();
    if (!layer.test) return;
    if (node.outputs.size() > 1)
      layer.summary.output += text(" and ", node.outputs.size() - 1, " more");
    for (const std::int32_t index : node.outputs)
      layer.output_lanes += element_count(tensors[index].shape);
  }

  Walk& walk_;
  std::uint64_t seed_;
  std::size_t pass_ = 0;
  std::vector<Layer> layers_;
  Words doubts_;                    // by layer: why its first pass without an answer has none
  std::set<Walk::Held> stand_ins_;  // seeded in mid-model, or computed from such
};

}  // namespace

std::optional<Case> Layer::in_pass(std::size_t pass) const {
  if (!test || activations[pass].empty()) return std::nullopt;
  Case fed = *test;
  for (std::size_t i = 0; i < fed.inputs.size(); ++i) {
    if (const Walk::Held& value = activations[pass][i])
      std::ranges::copy(value->tensor().bytes(), fed.inputs[i]->bytes().begin());
  }
  return fed;
}

ModelLayers read_model(const ModelRequest& request) {
  return read_model(request, read_file(request.file, kMaxModelBytes));
}

ModelLayers read_model(const ModelRequest& request, std::string content) {
  const GivenInputs given = read_inputs(request.inputs, request.most_bytes);
  const auto file = std::make_shared<const std::string>(std::move(content));
  try {
    Walk walk(read_graph(*file), kDefaultProfile, request.most_bytes);
    const auto passes = passes_for(walk, given, request.seed);
    LayerRecorder recorder(walk, request.seed, passes.size());
    for (const std::vector<Walk::Held>& inputs : passes) recorder.run_pass(inputs);
    std::vector<Layer> layers = std::move(recorder).finish();
    return {std::move(layers),
            {request.file, sha256_of_bytes(*file), request.inputs, given.sha256,
             walk.graph().further_subgraphs},
            passes,
            file,
            walk.graph()};
  } catch (const Error& error) {
    throw Error(text(request.file, ": ", error.what()));
  }
}

}  // namespace assay
