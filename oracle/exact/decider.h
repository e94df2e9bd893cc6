// Decides a claim about one element of a kernel's result.
//
// One query for the whole claim is too hard. So the kernel's terms are taken from the bottom up.
// Where one has the values of a step of the reference at every sample, the two are proved equal,
// and the step takes its place. Most of the kernel is gone before the claim itself is asked.
#pragma once

#include <future>
#include <mutex>
#include <string>
#include <unordered_map>
#include <unordered_set>

#include "oracle/exact/circuit.h"

namespace assay::exact {

struct Claim {
  std::vector<Term> facts;
  Term goal;
  Term expected = 0;  // the reference's side of the goal, if it has one
};

// It remembers answers by their form. Threads may share it.
class Decider {
 public:
  // `work` is in Z3's resource units, for each query.
  explicit Decider(unsigned work, QueryLog log = {}) : work_(work), log_(std::move(log)) {}

  // `steps` are the nodes of the graph that the reference has names for. A counterexample has been
  // confirmed by evaluation.
  Answer decide(const Graph& graph, const Claim& claim, const std::unordered_set<Id>& steps);

 private:
  class Attempt;

  Answer remembered(const std::string& key, const std::function<Answer()>& work_out);

  unsigned work_;
  QueryLog log_;
  std::mutex mutex_;
  std::unordered_map<std::string, std::shared_future<Answer>> answers_;
  std::size_t bytes_of_keys_ = 0;
};

}  // namespace assay::exact
