// The file behind --known. docs/known-failures.md specifies it.
#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "conformance/diagnose/hypotheses.h"
#include "conformance/runner/feature_limits.h"
#include "reports/record/signature.h"
#include "vectors/cases/op_generators.h"
#include "vectors/factors/constraint.h"
#include "vectors/format/case_json.h"

namespace assay {

struct KnownFailure {
  // `part` is the failure of the evidence, or one of those besides it.
  bool matches(const Verdict::Evidence& evidence, const Failure& part) const;
  bool matches(const Verdict& verdict) const;  // in any part
  bool covers(const Case& test) const;
  // Whether it would excuse any wrong answer to the cases that it covers.
  bool is_only_a_shape() const;
  // Of the verdict on its witness. Empty if that fails as listed.
  std::string why_stale(const Verdict& verdict) const;

  std::string place;
  std::string reason;
  std::vector<FailureKind> kinds;
  Golden witness;
  std::optional<Answer> observed = {};  // on the witness, if the file says
  const Predicate* predicate = nullptr;
  std::optional<Hypothesis> hypothesis = {};
  std::optional<FeatureLimits> features = {};  // these apply to the witness's type alone
  std::vector<Constraint> factors = {};        // and so do these
  std::vector<Signature> answers = {};         // sorted
  Words functions = {};                        // if it is for these alone
  std::string cause = {};                      // and for this alone
  bool depends_on_machine = false;             // so its witness may pass
  std::shared_ptr<std::atomic<bool>> has_excused = std::make_shared<std::atomic<bool>>(false);
};

struct KnownFailures {
  std::vector<KnownFailure> entries;
  std::map<std::string, std::string> incidents;  // the reason for each cause
};

// Makes it a known failure, with that reason, if each part matches an entry. Returns the first
// part's. Otherwise a part that is not known comes to lead.
const KnownFailure* excuse(Verdict& verdict, const std::vector<KnownFailure>& entries);

KnownFailures read_known_failures(JsonReader reader, OpCatalog ops, const Completion& complete);

}  // namespace assay
