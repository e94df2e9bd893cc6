#include <fmt/format.h>

#include <filesystem>

#include "conformance/diagnose/hypotheses.h"
#include "reference/core/error.h"
#include "reference/core/sweep.h"
#include "reports/render/explanation.h"
#include "tools/assay/selection.h"
#include "vectors/suite/suite.h"

namespace assay::cli {
namespace {

StoredCase find_in_model(const std::string& id, SelectOptions select) {
  select.filters = {glob_for(id)};
  const std::optional<PendingCase> pending = select_cases(select).source->next();
  if (!pending) throw Error(text(select.model, ": has no case with the id ", id));
  return {.test = pending->build().test, .place = id};
}

StoredCase find_case(const ExplainOptions& options, const SelectOptions& select) {
  if (!select.model.empty()) return find_in_model(options.subject, select);
  if (options.subject != "-" && !std::filesystem::exists(options.subject)) {
    std::optional<Golden> golden =
        suite_case(options.subject, select.seed, chosen_profile(select).value_or(kDefaultProfile));
    if (!golden) {
      throw Error(text(options.subject, ": is no file, and no id of a suite",
                       layer_in_id(options.subject) ? "; a layer's id needs --model" : ""));
    }
    return {.test = std::move(golden->test), .place = options.subject};
  }
  VectorReader reader = open_vectors(options.subject);
  while (std::optional<StoredCase> stored = reader.next()) {
    if (options.id.empty() || stored->test.id == options.id) return std::move(*stored);
  }
  throw Error(text(options.subject, ": has no case", options.id.empty() ? "s" : " with the id ",
                   options.id));
}

void cut_to_its_lane(StoredCase& swept) {
  const std::size_t lane = swept.element.value_or(0);
  if (lane >= swept.test.sweep->count)
    throw Error(
        text("element ", lane, " is outside the sweep, which has ", swept.test.sweep->count));
  swept.test = lanes_of_sweep(swept.test, lane, 1);
  swept.test.id += text(", element ", lane, " of the sweep");
  swept.element = 0;
  swept.expected.reset();
}

}  // namespace

int explain(const ExplainOptions& options, const SelectOptions& select) {
  StoredCase stored = find_case(options, select);
  if (options.output && options.output != stored.output) {
    stored.output = *options.output;
    stored.element.reset();
    stored.failure.clear();
  }
  if (options.element && options.element != stored.element) {
    stored.element = options.element;
    stored.failure.clear();  // it speaks of another lane
  }
  if (stored.test.sweep) cut_to_its_lane(stored);
  const Profile profile = profile_for(stored, chosen_profile(select));
  std::string printed = explanation(stored, profile, options.all_values);
  if (const std::string& name = options.against.empty() ? stored.hypothesis : options.against;
      !name.empty()) {
    const Hypothesis& hypothesis = find_hypothesis(*stored.test.op, name);
    Rival rival{hypothesis.description, Trace::to(stored.pointed_at()), {}};
    rival.outputs = hypothesis.predict(stored.test, &rival.trace);
    printed += parting(stored.test, profile, rival);
  }
  fmt::print("{}", printed);
  return 0;
}

}  // namespace assay::cli
