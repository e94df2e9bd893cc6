#include "reports/record/clues.h"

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

double bits_of(const std::string& phrase, const Clue& clue, std::uint64_t failures,
               const TraitCensus& passing) {
  if (clue.topic != Clue::Topic::whole_case) return static_cast<double>(clue.surprise) / 1000;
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

void keep_shared(Clues& clues, const Clues& more) {
  std::erase_if(clues, [&](const auto& entry) { return !more.contains(entry.first); });
  for (auto& [phrase, clue] : clues) clue.surprise += more.at(phrase).surprise;
}

bool is_telling(const Clue& clue) { return bits_of("", clue, 0, {}) >= kLeastBits; }

std::vector<std::string> telling_clues(const Clues& shared, std::uint64_t failures,
                                       const TraitCensus& passing) {
  std::multimap<double, const Clues::value_type*, std::greater<>> ranked;
  for (const auto& entry : shared)
    ranked.emplace(bits_of(entry.first, entry.second, failures, passing), &entry);
  std::array room = kMostOfTopic;
  std::vector<std::string> phrases;
  for (const auto& [bits, entry] : ranked) {
    const Clue::Topic topic = entry->second.topic;
    if (bits >= kLeastBits && room.at(static_cast<std::size_t>(topic))-- > 0)
      phrases.push_back((topic == Clue::Topic::direction ? "always " : "only ") + entry->first);
  }
  return phrases;
}

}  // namespace assay
