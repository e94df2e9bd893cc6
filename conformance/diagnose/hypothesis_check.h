// A few wrong lanes match many hypotheses by chance. So before one is named, it must also predict
// what the backend does with other cases, above all those on which the hypothesis itself is wrong.
#pragma once

#include <map>
#include <vector>

#include "conformance/diagnose/retester.h"
#include "reports/record/failure_group.h"

namespace assay {

class HypothesisCheck {
 public:
  // Beside other bugs, a hypothesis need not give every wrong answer.
  enum class Company { alone, among_other_bugs };

  HypothesisCheck(const GroupKey& key, FailureGroup& group, Company company = Company::alone);

  // Drops the matches that the verdict on this case contradicts.
  void weigh(const Golden& golden, const Verdict& verdict);
  // Puts cases of every family to the backend, up to that level.
  void run_with(Retester& retester, const Profile& profile, Level highest);
  // Drops what too little speaks for, and what only repeats a simpler match.
  void conclude();

 private:
  struct Record {
    std::uint64_t fits = 0;
    std::uint64_t misfits = 0;
  };

  std::vector<Golden> telling_cases(const Profile& profile, Level highest) const;

  const GroupKey& key_;
  FailureGroup& group_;
  Company company_;
  std::uint64_t confirmations_;
  std::map<std::string, Record> records_;  // on the failed cases, by hypothesis
};

// Whether the backend also fails in the example's pattern on other cases where it should.
bool pattern_holds_up(Retester& retester, const Verdict::Evidence& example);

}  // namespace assay
