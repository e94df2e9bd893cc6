// The failures of one cause. Its size does not grow with their number.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "reports/record/example.h"

namespace assay {

struct OpType {
  std::string op;
  std::string type;

  auto operator<=>(const OpType&) const = default;
};

using Counts = std::map<std::string, std::uint64_t>;

// Backends word their own messages and users their own ids, so there may be no end to either.
inline constexpr std::size_t kMostKeys = 1000;
inline constexpr std::string_view kOverflowKey = "(others)";
void count(Counts& counts, const std::string& key, std::uint64_t times = 1);

struct GroupKey {
  static GroupKey of(const Verdict& failed, std::optional<Level> apart = std::nullopt);

  auto operator<=>(const GroupKey&) const = default;

  std::optional<Level> apart;  // the level, if it does not gate
  OpType subject;
  FailureKind kind;
  std::string cause;
  std::string pattern;
  std::string needs = {};  // in a campaign: what shrinking could not take away
};

struct FailureGroup {
  static constexpr std::size_t kMostIds = 20;
  static constexpr std::size_t kPairs = 1 << 16;

  void add(const Verdict& verdict, const FailureFiles& files);
  void add(const FailureGroup& other);
  // Makes it the example, unless there is a smaller shrunk one. Returns whether it did.
  bool offer_shrunk(const Verdict::Evidence& evidence);

  std::uint64_t cases = 0;
  std::optional<ErrorSpan> errors = {};
  WrongWhen when = WrongWhen::always;
  bool is_flaky = false;  // its example does not always fail in a backend that has just started
  Counts families = {};
  Counts types = {};                // several only in a campaign
  std::vector<Match> matches = {};  // these and the traits hold for all its cases
  bool are_matches_tested = false;
  FailureTraits traits = {};
  std::vector<std::string> ids = {};  // the first few
  // For an elementwise op of at most 8 bits: wrong lanes at 256 * (bits of a) + (bits of b).
  std::vector<std::uint32_t> wrong_pairs = {};
  Example smallest = {};
};

}  // namespace assay
