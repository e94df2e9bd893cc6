#include "tools/assay/budget.h"

#include <fmt/format.h>

#include "conformance/link/interrupt.h"
#include "conformance/score/budget.h"
#include "conformance/starter/c_arrays.h"
#include "reference/core/error.h"
#include "reports/record/wording.h"

namespace assay::cli {

const FeatureLimits& Limits::of(const OpDescriptor& op) {
  return by_op_.try_emplace(&op, text_, op).first->second;
}

bool Limits::admit_to_a_bare_kernel(const Case& test) {
  return admit(test) && !(test.op->has_answer(test) && of(*test.op).lacking_consent(test));
}

bool Limits::admit(const Case& test) {
  if (text_.empty() || !test.op->has_answer(test)) return true;
  return !of(*test.op).first_broken_by(test);
}

std::string keep_to_budget(SelectedCases& cases, const GenOptions& options, Exporter& exporter,
                           Limits& limits) {
  if (cases.model) exporter.lift_memory_limit();
  const std::uint64_t bytes = parse_bytes(options.budget.empty() ? "32K" : options.budget);
  if (bytes <= exporter.fixed_bytes())
    throw Error(text("--budget leaves no room: the runner takes ",
                     counted(exporter.fixed_bytes(), "byte")));
  auto chosen = std::make_unique<BudgetedCases>(
      std::move(cases.source), bytes - exporter.fixed_bytes(),
      [&](const Golden& golden) {
        throw_if_interrupted();
        return limits.admit_to_a_bare_kernel(golden.test) ? exporter.bytes_for(golden)
                                                          : std::nullopt;
      },
      decoder_bytes);
  if (chosen->size() == 0)
    throw Error(chosen->candidates() == 0
                    ? options.format + " can express none of the selected cases"
                    : "no case fits --budget");
  std::string plan = fmt::format("chose {} of {}, in at most {} with the runner",
                                 with_commas(chosen->size()), counted(chosen->candidates(), "case"),
                                 counted(chosen->spent() + exporter.fixed_bytes(), "byte"));
  cases.source = std::move(chosen);
  return plan;
}

}  // namespace assay::cli
