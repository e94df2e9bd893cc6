// Puts a campaign's failures down to causes. A backend may fail thousands of cases a second, so
// not all can be shrunk: one that looks like a failure that was shrunk joins that one's cause.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "conformance/diagnose/known_failures.h"
#include "conformance/diagnose/ledger.h"
#include "conformance/diagnose/retester.h"
#include "fuzz/campaign/corpus.h"
#include "reports/record/report.h"

namespace assay {

// A failure that gates, on its way into the report.
struct Suspect {
  explicit Suspect(Verdict failed, std::string corpus_file);

  // Takes the backend's time.
  void retest(Retester& retester, const std::vector<KnownFailure>& known);

  Verdict verdict;
  std::string file;  // of the corpus, if it was replayed from there
  GroupKey look;
  bool is_chosen = false;
  std::optional<Verdict> shrunk = {};  // if it is chosen and not flaky
  std::uint64_t milliseconds = 0;
};

// Both calls must come in the order of the rounds, so that a campaign repeats exactly.
class Triage {
 public:
  Triage(Report& report, Ledger& ledger, const Corpus* corpus)
      : report_(report), ledger_(ledger), corpus_(corpus) {}

  void choose(std::vector<Suspect>& of_a_round);
  void record(Suspect suspect);
  // Gives each group its file of the corpus, and the ledger each shrunk example.
  void finish();

 private:
  struct Saved {
    std::string file;
    bool is_ours;
  };

  GroupKey cause_of(const Suspect& suspect);
  void save(const GroupKey& key, const Verdict::Evidence& evidence);

  Report& report_;
  Ledger& ledger_;
  const Corpus* corpus_;
  std::map<GroupKey, std::uint64_t> seen_;
  std::map<GroupKey, GroupKey> causes_;       // by look
  std::map<GroupKey, GroupKey> first_forms_;  // of causes that may show on several types
  std::map<GroupKey, Saved> saved_;
};

// For the causes that were found only after the campaign.
void save_examples(Report& report, const Corpus& corpus);

}  // namespace assay
