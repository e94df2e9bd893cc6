// The known.jsonl of a report, which excuses that run's failures and no other.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>

#include "reports/record/report.h"

namespace assay {

class KnownList {
 public:
  // So that the file stays within the limit of its reader.
  static constexpr std::size_t kMostAnswers = 1 << 20;

  // This answer to this case. An empty reason stands for its cause.
  void add(const Verdict::Evidence& evidence, std::string reason = {});
  // Every answer that a "fault", "profile" or "predicate" of this name gives.
  void add_cause(const Verdict::Evidence& witness, std::string_view key, std::string_view cause);

  bool is_cut_short() const { return answers_ > kMostAnswers; }
  std::string lines(const Report& report) const;

 private:
  struct Entry {
    std::optional<Verdict::Evidence> witness;
    std::size_t witness_size = SIZE_MAX;
    std::set<Signature> answers;
  };

  std::map<std::tuple<OpType, FailureKind, std::string>, Entry> entries_;
  std::size_t answers_ = 0;
  std::string causes_;
};

}  // namespace assay
