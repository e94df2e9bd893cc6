#include <fmt/format.h>

#include <filesystem>

#include "conformance/cli/selection.h"
#include "conformance/runner/models.h"
#include "reference/core/error.h"
#include "reference/core/sweep.h"
#include "reports/explanation.h"
#include "vectors/suite/suite.h"

namespace assay::cli {
namespace {

StoredCase find_case(const ExplainOptions& options, const SelectOptions& select) {
  if (options.subject != "-" && !std::filesystem::exists(options.subject)) {
    std::optional<Golden> golden = suite_case(options.subject, select.seed, chosen_profile(select));
    if (!golden) throw Error(options.subject + ": is no file, and no id of a suite");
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
  swept.test.id += text(", lane ", lane, " of the sweep");
  swept.element = 0;
  swept.expected.reset();
}

}  // namespace

int explain(const ExplainOptions& options, const SelectOptions& select) {
  StoredCase stored = find_case(options, select);
  if (options.element && options.element != stored.element) {
    stored.element = options.element;
    stored.failure.clear();  // it speaks of another lane
  }
  if (stored.test.sweep) cut_to_its_lane(stored);
  const Profile profile = chosen_profile(select);
  std::string printed = explanation(stored, profile);
  if (const std::string& name = options.against.empty() ? stored.model : options.against;
      !name.empty()) {
    const Model& model = find_model(*stored.test.op, name);
    Rival rival{model.description, {stored.element.value_or(0)}, {}};
    rival.output = model.predict(stored.test, &rival.trace);
    printed += parting(stored.test, profile, rival);
  }
  fmt::print("{}", printed);
  return 0;
}

}  // namespace assay::cli
