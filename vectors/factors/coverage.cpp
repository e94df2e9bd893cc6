#include "vectors/factors/coverage.h"

#include <map>
#include <mutex>

#include "vectors/cases/generators.h"
#include "vectors/factors/variants.h"

namespace assay {
namespace {

template <typename Visit>
void for_each_pair_and_triple(Bands bands, Visit visit) {
  const std::vector<std::uint8_t> list = bands_in(bands);
  for (std::size_t i = 0; i < list.size(); ++i) {
    for (std::size_t j = i + 1; j < list.size(); ++j) {
      for (std::size_t k = j; k < list.size(); ++k) visit(list[i], list[j], list[k]);
    }
  }
}

}  // namespace

const Crossing* crossing_of(const OpDescriptor& op) {
  static std::mutex mutex;
  static std::map<const OpDescriptor*, Crossing> crossings;
  const Factors* factors = generators_of(op).factors.get();
  if (!factors) return nullptr;
  const std::scoped_lock lock(mutex);
  return &crossings.try_emplace(&op, op, *factors).first->second;
}

Bands bands_met_by(const Golden& golden) {
  const Case& test = golden.test;
  const Factors* factors = factors_of(test);
  if (!factors || test.type_name() != factors->type.name() || !would_show_an_error(golden))
    return 0;
  return crossing_of(*test.op)->bands_of(factors->measure(test));
}

void Coverage::add(Bands bands) {
  for_each_pair_and_triple(bands, [&](std::size_t a, std::size_t b, std::size_t c) {
    std::uint8_t& times = times_[place_of(a, b, c)];
    if (times < Crossing::kTimes) ++times;
  });
}

Coverage::Share Coverage::share(const Crossing& crossing) const {
  Share share;
  for (const auto& [a, b, c] : crossing.triples()) {
    ++share.all;
    if (times_[place_of(a, b, c)] == Crossing::kTimes) ++share.met;
  }
  return share;
}

std::uint64_t Coverage::gain(Bands bands) const {
  constexpr std::uint64_t kWorthOfAPair = 16;
  std::uint64_t gain = 0;
  for_each_pair_and_triple(bands, [&](std::size_t a, std::size_t b, std::size_t c) {
    if (times_[place_of(a, b, c)] == 0) gain += b == c ? kWorthOfAPair : 1;
  });
  return gain;
}

}  // namespace assay
