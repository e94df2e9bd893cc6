// Goes back to the backend with a failure: does it repeat, and how small can it get?
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "conformance/runner/variant_runner.h"
#include "vectors/cases/edits.h"

namespace assay {

// An emulator takes a good part of a second over a case of more lanes.
inline constexpr std::size_t kLargeCase = 16 * kSmallCase;

class Retester {
 public:
  // What a smaller case must do besides failing in the same way. It may amend the verdict.
  using Condition = std::function<bool(Verdict& failed)>;

  Retester(const BackendSetup& setup, Gate gate);

  const CaseRunner& runner() const { return variants_.first(); }
  bool is_backend_lost() const { return budget_.is_backend_lost; }

  // The one to make other cases under, so that they are judged as this one was.
  const Profile& profile_behind(const Golden& judged) const;

  // A fault at shutdown shows only if the backend is shut down after each batch.
  void expect(FailureKind kind);
  // Until the next call, cases get only the runs that can show that failure. If it is a wrong
  // answer with a stray read besides, that means no fences, or a board would spend its time in
  // resets.
  void focus_on(const Failure& failure);
  // The backend ends, and how it does so is noted in its lives.
  void restart() { variants_.restart(); }

  // After that many timeouts, the remaining cases are not run.
  std::vector<Verdict> examine(std::vector<Golden> cases, int timeouts);
  // In a backend that has run nothing else.
  Verdict examine_alone(const Golden& golden);

  // Whether it fails in that kind of way each time, starting from a fresh backend.
  bool repeats(const Verdict::Evidence& evidence);

  // The failure with just the earlier cases that it needs to repeat, which are mostly none. Nothing
  // if it is flaky.
  std::optional<Verdict::Evidence> repeatable(const Verdict::Evidence& evidence);

  // The smallest case found that fails in the same way, which may be the same one. Nothing if the
  // failure is flaky.
  std::optional<Verdict> shrink(const Verdict::Evidence& found, const Condition& condition);

 private:
  void allow_timeouts(int timeouts);
  bool needs_its_earlier_cases(const Verdict::Evidence& evidence);

  const BackendSetup& setup_;
  TimeoutBudget budget_;
  VariantRunner variants_;
};

// If a part of the failure is like the model, that part comes to lead.
void lead_like(Failure& failure, const Failure& model);

}  // namespace assay
