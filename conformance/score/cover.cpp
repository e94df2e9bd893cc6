#include "conformance/score/cover.h"

#include <algorithm>

#include "conformance/score/catching.h"

namespace assay {
namespace {

constexpr std::size_t kKeptForAFault = 16;
// A dearer case would crowd out too many others, and takes long to try.
constexpr std::size_t kDearest = 4096;

}  // namespace

void FaultCover::offer(std::size_t number, const Golden& golden, std::size_t price) {
  if (price > kDearest || !std::holds_alternative<ExpectedOutputs>(golden.expected)) return;
  const Offer offer{price, number};
  for (const Fault& fault : faults_of(*golden.test.op)) {
    std::vector<Offer>& kept = cheapest_[&fault];
    if ((kept.size() == kKeptForAFault && kept.back() < offer) || !catches(golden, fault, false))
      continue;
    kept.insert(std::ranges::upper_bound(kept, offer), offer);
    kept.resize(std::min(kept.size(), kKeptForAFault));
  }
}

std::vector<std::size_t> FaultCover::choose(const std::function<Golden(std::size_t)>& build) && {
  const auto gains_less = [](const auto& a, const auto& b) {
    return a.second * b.first.first < b.second * a.first.first;
  };
  std::vector<std::size_t> chosen;
  while (true) {
    std::map<Offer, std::size_t> gains;
    for (const auto& [fault, kept] : cheapest_) {
      for (const Offer& offer : kept) {
        if (budget_.covers(*fault->op, offer.first)) ++gains[offer];
      }
    }
    if (gains.empty()) return chosen;
    const auto [price, number] = std::ranges::max_element(gains, gains_less)->first;
    chosen.push_back(number);
    const Golden golden = build(number);
    budget_.spend(*golden.test.op, price);
    std::erase_if(cheapest_,
                  [&](const auto& entry) { return catches(golden, *entry.first, false); });
  }
}

}  // namespace assay
