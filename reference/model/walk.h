// Runs the reference through a model, one layer after another. States and variables last from one
// pass to the next.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <set>
#include <variant>

#include "reference/core/op.h"
#include "reference/model/model_graph.h"

namespace assay {

class Walk {
 public:
  using Held = std::shared_ptr<const ExpectedTensor>;

  // What one layer did, each time that it ran. One that runs subgraphs comes after their layers.
  struct Step {
    std::size_t layer;
    // With this pass's activations, until the layer runs again. Null if the layer makes no case.
    const Case* test = nullptr;
    std::vector<Held> fed = {};      // for each input of the case, null if it is constant or absent
    std::vector<Held> results = {};  // for each output of the case
    std::string why_not = {};        // empty if the layer has given its results
  };

  struct Hooks {
    std::function<void(const Step&)> after_step;
    // For a tensor that no layer has given. Without it, the layer that reads one has no answer.
    std::function<Held(std::int32_t index)> stand_in = nullptr;
    // For a wrong runtime: it may change the case just before that is computed.
    std::function<void(std::size_t layer, Case& test)> tamper = nullptr;
  };

  // `most_bytes` limits all tensors, counted for each layer and pass that holds them.
  Walk(ModelGraph graph, Profile profile, std::size_t most_bytes = std::size_t{1} << 30);

  // There is an input for each of the model's, or null. Throws Error past the limit, or if the file
  // is damaged.
  void run_pass(const std::vector<Held>& inputs, const Hooks& hooks);

  // For a caller that has kept nothing of the passes so far.
  void renew_limit() { spent_ = 0; }

  // As the last pass has left it. Null if nothing has given it.
  Held value_of(std::int32_t index);
  // It has learnt the shapes that the file leaves out.
  const ModelGraph& graph() const { return graph_; }
  // The case of a layer that computes, or why there is none.
  std::variant<Case, std::string>& case_at(std::size_t layer);
  // The outputs, if the case has some and they are what the model says; or else why not.
  std::variant<ExpectedOutputs, std::string> compute(std::size_t layer, const Case& test);
  // All zero, unless it is constant. Nothing if no case could hold it.
  std::optional<Tensor> blank(std::int32_t index);

 private:
  void spend(const GraphTensor& tensor);
  void spend(std::size_t bytes);
  Held read(std::int32_t index, const Hooks& hooks);
  std::string keep_variable(const GraphOperator& node, const Hooks& hooks);
  Step run(std::size_t layer, const Hooks& hooks);

  // These are in control_flow.cpp. Each gives why it could not, or else nothing.
  std::string run_subgraphs(const GraphOperator& node, const Hooks& hooks);
  std::string branch(const GraphOperator& node, std::vector<Held>& values, const Hooks& hooks);
  std::string loop(const GraphOperator& node, std::vector<Held>& values, const Hooks& hooks);
  // The values are the subgraph's inputs, and become its outputs.
  std::string call(std::size_t number, std::vector<Held>& values, const Hooks& hooks);

  ModelGraph graph_;
  Profile profile_;
  std::size_t most_bytes_;
  std::size_t spent_ = 0;
  bool has_run_ = false;
  std::size_t called_layers_ = 0;     // in this pass
  std::vector<std::size_t> running_;  // the subgraphs that have been called and have not ended
  std::set<std::size_t> called_once_;
  std::vector<Held> values_;  // by tensor
  std::map<std::string, Held> variables_;
  std::map<std::size_t, std::variant<Case, std::string>> cases_;  // by layer
};

}  // namespace assay
