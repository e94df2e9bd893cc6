// The failures of a run that gate, kept so that they can be put down to causes once it is over.
#pragma once

#include <map>
#include <memory>
#include <vector>

#include "reports/record/failure_group.h"

namespace assay {

// Its kind, cause, pattern, errors and functions.
Failure brief_of(const Failure& failure);

class Ledger {
 public:
  struct Entry {
    GroupKey key;  // of the group that it first went to
    std::string id;
    OpType subject;
    Level level;
    std::size_t size;
    Failure brief;
    Integers values;                                    // of its factors, if it has any
    std::shared_ptr<const Verdict::Evidence> evidence;  // while there is room
    FailureFiles files;
    bool is_shrunk;  // it stands for a failure that is counted, and is not counted itself
  };

  // Past a limit it keeps less of each failure, and then none.
  void add(const GroupKey& key, const Verdict::Evidence& evidence, FailureFiles files,
           bool is_shrunk = false);

  const std::map<const OpDescriptor*, std::vector<Entry>>& by_op() const { return entries_; }

 private:
  std::map<const OpDescriptor*, std::vector<Entry>> entries_;
  std::map<std::pair<GroupKey, std::string>, std::size_t> kept_;  // for each function too
  std::size_t lanes_ = 0;
};

}  // namespace assay
