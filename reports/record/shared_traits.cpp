#include "reports/record/shared_traits.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

namespace assay {
namespace {

// Some fifty phrases are tried on each group, so one in a thousand would be too easy.
constexpr double kLeastBits = 16;
constexpr std::uint64_t kLeastSample = 8;
// Phrases on one topic tend to imply each other.
constexpr std::array kMostOfTopic{2, 1, 1, 1};

double bits_of(const std::string& phrase, const FailureTrait& trait, std::uint64_t failures,
               const TraitCensus& passing) {
  if (trait.topic != FailureTrait::Topic::whole_case)
    return static_cast<double>(trait.surprise) / 1000;
  const auto found = passing.having.find(phrase);
  const std::uint64_t having = found == passing.having.end() ? 0 : found->second;
  // What most cases have says little, however many failures share it.
  if (passing.cases < kLeastSample || 2 * having > passing.cases) return 0;
  const double share = static_cast<double>(having + 1) / static_cast<double>(passing.cases + 2);
  return -std::log2(share) * static_cast<double>(failures);
}

}  // namespace

void TraitCensus::add(const TraitCensus& other) {
  cases += other.cases;
  for (const auto& [phrase, count] : other.having) having[phrase] += count;
}

void keep_shared(FailureTraits& traits, const FailureTraits& more) {
  std::erase_if(traits, [&](const auto& entry) { return !more.contains(entry.first); });
  for (auto& [phrase, trait] : traits) trait.surprise += more.at(phrase).surprise;
}

bool is_telling(const FailureTrait& trait) { return bits_of("", trait, 0, {}) >= kLeastBits; }

std::vector<std::string> telling_traits(const FailureTraits& shared, std::uint64_t failures,
                                        const TraitCensus& passing) {
  std::multimap<double, const FailureTraits::value_type*, std::greater<>> ranked;
  for (const auto& entry : shared)
    ranked.emplace(bits_of(entry.first, entry.second, failures, passing), &entry);
  std::array room = kMostOfTopic;
  std::vector<std::string> phrases;
  for (const auto& [bits, entry] : ranked) {
    const FailureTrait::Topic topic = entry->second.topic;
    if (bits >= kLeastBits && room.at(static_cast<std::size_t>(topic))-- > 0)
      phrases.push_back((topic == FailureTrait::Topic::direction ? "always " : "only ") +
                        entry->first);
  }
  return phrases;
}

}  // namespace assay
