#include "vectors/graphs/chains.h"

#include <algorithm>
#include <numeric>

#include "reference/model/operator_case.h"
#include "reference/model/whole_model.h"

namespace assay {
namespace {

// The layers that compute, on the activations of one pass.
class RecordedPass {
 public:
  RecordedPass(const Case& valid, std::size_t wanted) : id_(valid.id) {
    Walk walk(read_graph(whole_model::file_of(valid)), kDefaultProfile);
    const Integers& numbers = whole_model::layers_of(valid);
    const auto record = [&](const Walk::Step& step) {
      if (!step.test || !step.why_not.empty()) return;
      layers_.push_back(wired(*step.test, walk.graph().operators[step.layer], walk.graph()));
      numbers_.push_back(step.layer < numbers.size() ? numbers[step.layer]
                                                     : static_cast<std::int64_t>(step.layer));
    };
    for (std::size_t pass = 0; pass <= wanted; ++pass) {
      layers_.clear();
      numbers_.clear();
      walk.run_pass(whole_model::inputs_in_pass(valid, pass), {record});
    }
    format_ = walk.graph().format;
    outputs_ = walk.graph().outputs;
  }

  std::ptrdiff_t size() const { return std::ssize(layers_); }

  // What a layer after them reads is an output too, so a longer run shows all that this one does.
  Case run_of(std::ptrdiff_t first, std::ptrdiff_t end) const {
    std::vector<std::int32_t> kept = outputs_;
    for (const WiredLayer& later : std::span(layers_).subspan(end))
      kept.insert(kept.end(), later.operands.begin(), later.operands.end());
    Case test = chain_of(std::span(layers_).subspan(first, end - first),
                         {numbers_.begin() + first, numbers_.begin() + end}, *format_, kept);
    test.id = id_;
    return test;
  }

 private:
  std::string id_;
  const ModelFormat* format_;
  std::vector<std::int32_t> outputs_;
  std::vector<WiredLayer> layers_;
  Integers numbers_;
};

// The last number from `holds` on toward `end` at which the test still holds, by bisection.
std::ptrdiff_t as_far_as(std::ptrdiff_t holds, std::ptrdiff_t end,
                         const std::function<bool(std::ptrdiff_t)>& test) {
  while (std::abs(end - holds) > 1) {
    const std::ptrdiff_t middle = std::midpoint(holds, end);
    (test(middle) ? holds : end) = middle;
  }
  return holds;
}

}  // namespace

WiredLayer wired(Case fed, const GraphOperator& node, const ModelGraph& graph) {
  std::vector<std::int32_t> results = results_of(node, *fed.op);
  for (std::size_t i = 0; i < results.size(); ++i)
    fed.outputs[i].shape = graph.tensors[results[i]].shape;
  return {std::move(fed), node.inputs, std::move(results)};
}

Case chain_of(std::span<const WiredLayer> layers, Integers numbers, const ModelFormat& format,
              std::span<const std::int32_t> kept) {
  WrittenModel model = write_layers(layers, format, kept);
  for (Tensor& x : model.inputs) x.constant = false;
  return whole_model::make_case(model.file, read_graph(model.file), std::move(model.inputs), 1,
                                std::move(numbers));
}

Case narrowed(Case valid, const std::function<bool(const Case&)>& fails) {
  for (std::size_t pass = 0; pass < whole_model::passes_of(valid); ++pass) {
    const RecordedPass all(valid, pass);
    if (all.size() == 0 || !fails(all.run_of(0, all.size()))) continue;
    const std::ptrdiff_t end =
        as_far_as(all.size(), 0, [&](std::ptrdiff_t at) { return fails(all.run_of(0, at)); });
    const std::ptrdiff_t first =
        as_far_as(0, end, [&](std::ptrdiff_t at) { return fails(all.run_of(at, end)); });
    return all.run_of(first, end);
  }
  return valid;
}

}  // namespace assay
