// The ways of computing that a failure may be put down to: each mix of profiles, and each fault.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "reports/record/verdict.h"
#include "vectors/faults/fault.h"

namespace assay {

struct Hypothesis {
  // Nothing if it has no outputs on this case.
  std::optional<ExpectedOutputs> predict(const Case& test, Trace* trace = nullptr) const;
  // Whether it gives every lane of a wrong answer. For a profile the wrong lanes are enough, since
  // a kernel may follow one in its tail alone.
  std::optional<Match> match(const Verdict::Evidence& evidence) const;

  std::string name;  // "profile:NAME+NAME" or "fault:NAME"
  std::string description;
  Profile profile = {};
  const Fault* fault = nullptr;
};

// The profiles first, with fewer choices before more.
std::span<const Hypothesis> hypotheses_of(const OpDescriptor& op);

// The part before the colon may be left out. Throws Error, with the nearest spelling.
Hypothesis find_hypothesis(const OpDescriptor& op, std::string_view name);

}  // namespace assay
