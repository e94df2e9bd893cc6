// Few cheap cases that together catch the most faults.
#pragma once

#include <functional>
#include <map>
#include <utility>
#include <vector>

#include "conformance/score/allowance.h"
#include "vectors/faults/fault.h"

namespace assay {

class FaultCover {
 public:
  explicit FaultCover(Allowance budget) : budget_(std::move(budget)) {}

  void offer(std::size_t number, const Golden& golden, std::size_t price);

  // Greedily, by the faults that a case newly catches for each byte.
  std::vector<std::size_t> choose(const std::function<Golden(std::size_t number)>& build) &&;

 private:
  using Offer = std::pair<std::size_t, std::size_t>;  // price, number

  Allowance budget_;
  std::map<const Fault*, std::vector<Offer>> cheapest_;  // sorted, for each fault not yet caught
};

}  // namespace assay
