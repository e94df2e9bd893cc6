// assay eval --model: the reference's outputs for a whole model.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "reference/core/error.h"
#include "reports/record/layers.h"
#include "reports/record/wording.h"
#include "tools/assay/commands.h"
#include "tools/assay/pass_folder.h"
#include "tools/assay/selection.h"
#include "tools/assay/terminal.h"
#include "vectors/format/files.h"
#include "vectors/model/model_inputs.h"

namespace assay::cli {
namespace {

struct ModelRun {
  PassFiles files = {};
  std::size_t passes = 0;
  bool has_open_elements = false;
  std::set<std::size_t> disputed_layers = {};
};

ModelRun run_model(const SelectOptions& select, const std::string& content,
                   const GivenInputs& given, const Profile& profile) {
  Walk walk(read_graph(content), profile);
  ModelRun run;
  const auto watch = [&](const Walk::Step& step) {
    if (!step.why_not.empty()) {
      throw Error(text("layer ", step.layer, " (",
                       printable(walk.graph().operators[step.layer].name),
                       ") cannot be computed: ", step.why_not));
    }
    for (const Walk::Held& y : step.results) run.has_open_elements |= y->bounded_lanes() > 0;
    if (step.test && !run.disputed_layers.contains(step.layer) &&
        step.test->op->level(*step.test) == Level::disputed)
      run.disputed_layers.insert(step.layer);
  };
  for (const std::vector<Walk::Held>& inputs : passes_for(walk, given, select.seed)) {
    walk.renew_limit();
    walk.run_pass(inputs, {watch});
    for (std::size_t i = 0; given.files.empty() && i < inputs.size(); ++i) {
      if (inputs[i]) run.files.emplace_back(text("input-", run.passes, "-", i, ".npy"), inputs[i]);
    }
    for (std::size_t i = 0; i < walk.graph().outputs.size(); ++i) {
      const Walk::Held y = walk.value_of(walk.graph().outputs[i]);
      if (!y) throw Error(text("no layer gives output ", i));
      run.files.emplace_back(text("output-", run.passes, "-", i, ".npy"), y);
    }
    ++run.passes;
  }
  return run;
}

}  // namespace

int eval_model(const SelectOptions& select, const std::string& out) {
  const Profile profile = chosen_profile(select).value_or(kDefaultProfile);
  const std::string content = read_file(select.model, kMaxModelBytes);
  const GivenInputs given = read_inputs(select.inputs, ModelRequest{}.most_bytes);
  ModelRun run;
  try {
    run = run_model(select, content, given, profile);
  } catch (const Error& error) {
    throw Error(text(select.model, ": ", error.what()));
  }
  write_passes(out, run.files, select.inputs);
  fmt::print("Wrote {} for {} {} to {}.\n", counted(run.files.size(), "file"), run.passes,
             run.passes == 1 ? "pass" : "passes", printable(out));
  if (run.has_open_elements)
    fmt::print(
        "Some layers leave the last bits of their floats open, so a right runtime may differ.\n");
  if (!run.disputed_layers.empty()) {
    warn(
        fmt::format("on these inputs, runtimes may differ from the reference at {} {}, for example "
                    "because a sum overflows; "
                    "`assay run --model` with `--gate disputed` shows whether one does",
                    run.disputed_layers.size() == 1 ? "layer" : "layers",
                    fmt::join(run.disputed_layers, ", ")));
  }
  return 0;
}

}  // namespace assay::cli
