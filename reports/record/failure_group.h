// The failures of one cause. Its size does not grow with their number.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "reports/record/example.h"
#include "reports/record/trigger.h"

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
  std::string needs = {};  // what tells it from others of its kind, such as its trigger
};

struct FailureGroup {
  static constexpr std::size_t kMostIds = 20;
  static constexpr std::size_t kPairs = 1 << 16;

  // Counts a failed case, and no more.
  void add_count(const std::string& id, const OpType& subject, const Failure& failure);
  void add(const Verdict::Evidence& evidence, const FailureFiles& files);
  void add(const FailureGroup& other);
  // For a further case that was made to fail alike. What that lacks is no part of the cause.
  void keep_what_it_shares(const Failure& failure);
  // Makes it the example, unless there is a smaller shrunk one. Returns whether it did.
  bool offer_shrunk(const Verdict::Evidence& evidence);

  std::uint64_t cases = 0;
  std::optional<ErrorSpan> errors = {};
  WrongWhen when = WrongWhen::always;
  bool is_flaky = false;  // its example does not always fail in a backend that has just started
  Counts families = {};
  Counts types = {};
  Counts symptoms = {};  // the causes, as each case alone showed them
  Counts functions = {};
  Trigger trigger = {};
  bool is_confirmed = false;        // the backend was asked about its traits
  std::vector<Match> matches = {};  // these and the traits hold for all its cases
  bool are_matches_tested = false;
  FailureTraits traits = {};
  std::vector<std::string> ids = {};  // the first few
  // For an elementwise op of at most 8 bits: wrong lanes at 256 * (bits of a) + (bits of b).
  std::vector<std::uint32_t> wrong_pairs = {};
  Example smallest = {};
};

}  // namespace assay
