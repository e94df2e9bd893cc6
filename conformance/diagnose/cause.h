// One bug of a backend, as far as asking it can tell, and the rules for what belongs to it.
#pragma once

#include <optional>
#include <vector>

#include "conformance/diagnose/experiment.h"
#include "conformance/diagnose/ledger.h"

namespace assay {

struct Cause {
  bool needs_earlier_cases() const { return !example->golden.test.earlier.empty(); }
  // Or like one: few values show it, and then the error is large.
  bool is_an_overflow() const {
    return !findings.is_robust && findings.is_ever_gross && !marks.empty();
  }

  bool explains(const Ledger::Entry& entry) const;
  bool explains(const Verdict& failed) const;
  // It breaks just one of several conditions, which may yet turn out too narrow.
  bool nearly_explains(const Verdict& failed) const;

  bool is_one_with(const Cause& other) const;
  // The share of their passes that a common trigger would leave unexplained.
  double misfit_with(const Cause& other) const;
  void absorb(Cause other);

  // How many of its conditions the failure breaks. One that needs a cause of its own is further
  // than any.
  std::size_t distance_to(const Ledger::Entry& entry) const;

  const Ledger::Entry* seed;  // the failure from which it was found
  std::shared_ptr<const Verdict::Evidence> example;
  bool is_flaky = false;
  bool is_shrunk = false;
  std::vector<Match> matches = {};  // that held up, the best first
  // All that give the wrong output of each example. They tell one rounding slip from another.
  std::vector<Match> suspects = {};
  std::string pattern = {};  // if it held up
  Words marks = {};          // the traits of values that its seed and its example share
  Findings findings = {};
  std::vector<Constraint> conditions = {};
  std::vector<Constraint> sides = {};  // beyond which a failure is another bug
  std::vector<const Ledger::Entry*> members = {};
  std::vector<GroupKey> keys = {};  // of its seeds
};

// With the failure as its example and its only member. The ledger has its evidence.
Cause cause_from(const Ledger::Entry& seed);

// What holds for the values behind each wrong element, in order.
Words marks_of(const Verdict::Evidence& evidence);

// Whether one slip could show in both ways. A wrong address may crash, or only give wrong values.
bool may_have_one_cause(const Failure& a, const Failure& b);

}  // namespace assay
