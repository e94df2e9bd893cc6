// A few wrong lanes match many hypotheses by chance. So before one is named, it must also predict
// what the backend does with other cases, above all those on which the hypothesis itself is wrong.
#pragma once

#include <vector>

#include "conformance/diagnose/retester.h"
#include "reports/record/failure_group.h"

namespace assay {

class HypothesisCheck {
 public:
  HypothesisCheck(const GroupKey& key, FailureGroup& group);

  // Drops the matches that the verdict on this case contradicts.
  void weigh(const Golden& golden, const Verdict& verdict);
  // Puts cases of every family to the backend, up to that level.
  void run_with(Retester& retester, const Profile& profile, Level highest);
  // Drops what too little speaks for, and what only repeats a simpler match.
  void conclude();

  // In place of those three, for a backend that may have other bugs too: the matches that it
  // follows best, in most of the elements where they are wrong. They are partial unless it does so
  // in all.
  std::vector<Match> best_followed(Retester& retester, const Profile& profile, Level highest) const;

 private:
  std::vector<Golden> telling_cases(const Profile& profile, Level highest) const;

  const GroupKey& key_;
  FailureGroup& group_;
  std::uint64_t confirmations_;
};

// Whether the backend also fails in the example's pattern on other cases where it should.
bool pattern_holds_up(Retester& retester, const Verdict::Evidence& example);

}  // namespace assay
