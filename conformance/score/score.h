// Which faults of the catalogue some cases catch, and which combinations of factors they meet.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "reports/record/verdict.h"
#include "vectors/factors/coverage.h"
#include "vectors/faults/fault.h"

namespace assay {

class Score {
 public:
  static constexpr std::uint64_t kMostCounted = 10;
  static constexpr std::uint64_t kLongestSweep = 1 << 16;

  struct Entry {
    const Fault* fault;
    std::uint64_t cases = 0;
    std::string smallest = {};  // the id
    std::size_t size = SIZE_MAX;
  };

  Score(Gate gate, bool has_fences) : gate_(gate), has_fences_(has_fences) {}

  void add(const Golden& golden);

  // Of each op that had a case.
  const std::vector<Entry>& entries() const { return entries_; }
  // Of each of those that has factors.
  const std::map<std::string_view, std::pair<const Crossing*, Coverage>>& coverage() const {
    return coverage_;
  }
  std::uint64_t cases() const { return cases_; }
  std::uint64_t sweeps_left_out() const { return sweeps_left_out_; }

 private:
  Gate gate_;
  bool has_fences_;
  std::vector<Entry> entries_;
  std::map<std::string_view, std::pair<const Crossing*, Coverage>> coverage_;
  std::uint64_t cases_ = 0;
  std::uint64_t sweeps_left_out_ = 0;
};

}  // namespace assay
