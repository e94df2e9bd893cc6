// assay eval --model: the reference's outputs for a whole model.
#include <fmt/format.h>

#include <fnmatch.h>
#include <filesystem>

#include "reference/core/error.h"
#include "reports/record/layers.h"
#include "reports/record/wording.h"
#include "tools/assay/commands.h"
#include "tools/assay/selection.h"
#include "vectors/export/npy.h"
#include "vectors/format/files.h"
#include "vectors/format/staging.h"
#include "vectors/model/model_inputs.h"

namespace assay::cli {
namespace {

struct ModelRun {
  std::vector<std::pair<std::string, Walk::Held>> files = {};
  std::size_t passes = 0;
  bool has_open_elements = false;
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

// The outputs of an earlier run with more passes would pass for those of this one.
Words outdated_outputs(const std::filesystem::path& folder, const Words& published) {
  Words names;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    const std::string name = entry.path().filename();
    if (fnmatch("output-+([0-9])-+([0-9]).npy", name.c_str(), FNM_EXTMATCH) == 0 &&
        std::ranges::count(published, name) == 0)
      names.push_back(name);
  }
  return names;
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
  const Staging folder(out);
  Staging::Change change;
  for (const auto& [name, tensor] : run.files) {
    folder.write(name, to_npy(tensor->tensor()));
    change.published.push_back(name);
  }
  change.outdated = outdated_outputs(out, change.published);
  folder.commit(change);
  fmt::print("Wrote {} for {} {} to {}.\n", counted(run.files.size(), "file"), run.passes,
             run.passes == 1 ? "pass" : "passes", printable(out));
  if (run.has_open_elements)
    fmt::print(
        "Some layers leave the last bits of their floats open, so a right runtime may differ.\n");
  return 0;
}

}  // namespace assay::cli
