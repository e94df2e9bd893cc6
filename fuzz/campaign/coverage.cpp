#include "fuzz/campaign/coverage.h"

#include <bit>

#include "reference/random/random.h"
#include "vectors/cases/edits.h"

namespace assay {
namespace {

template <typename Visit>
void for_each_bit(TraitSet set, Visit visit) {
  for (; set != 0; set &= set - 1) visit(static_cast<std::uint64_t>(std::countr_zero(set)));
}

}  // namespace

Reach Reach::of(const Golden& golden) {
  const Case& test = golden.test;
  Reach reach{test.op, test.type_name()};
  if (const auto* rejection = std::get_if<Reject>(&golden.expected)) reach.rule = rejection->reason;
  if (const auto* open = std::get_if<Unspecified>(&golden.expected)) reach.rule = open->reason;
  if (!reach.rule.empty()) {
    reach.rule = reach.rule.substr(0, reach.rule.find(':'));
    return reach;
  }
  if (!test.op->has_answer(test)) return reach;  // only the profile gives it one
  const Traits& traits = traits_of(*test.op);
  if (traits.of_case) reach.of_case = traits.of_case(test);
  // A large case is never varied, and looking at its elements takes longer than computing them.
  if (traits.of_lanes && test.input_lanes() <= kSmallCase) {
    for (const TraitSet lane : traits.of_lanes(test)) reach.of_lanes |= lane;
  }
  return reach;
}

Rarity::Mark Rarity::add(const Reach& reach) {
  const std::uint64_t subject =
      Random(Random(0, reach.op->name).next(), reach.rule.empty() ? reach.type : reach.rule).next();
  Mark rarest = 0;
  unsigned least = UINT8_MAX + 1;
  const auto count = [&](std::uint64_t first, std::uint64_t second) {
    const auto mark =
        static_cast<Mark>((subject + (first << 8 | second)) * 0x9e3779b97f4a7c15 >> 48);
    if (times_[mark] < least) {
      least = times_[mark];
      rarest = mark;
    }
    if (times_[mark] < UINT8_MAX) ++times_[mark];
  };
  constexpr std::uint64_t kOfLanes = 64;
  constexpr std::uint64_t kNone = 255;
  count(kNone, kNone);
  for_each_bit(reach.of_lanes, [&](std::uint64_t lane) { count(kNone, kOfLanes + lane); });
  for_each_bit(reach.of_case, [&](std::uint64_t first) {
    for_each_bit(reach.of_case >> first, [&](std::uint64_t gap) { count(first, first + gap); });
    for_each_bit(reach.of_lanes, [&](std::uint64_t lane) { count(first, kOfLanes + lane); });
  });
  return rarest;
}

void Branches::add(const Reach& reach) {
  Reached& reached = ops_[reach.op];
  reached.of_case |= reach.of_case;
  reached.of_lanes |= reach.of_lanes;
  if (!reach.rule.empty()) reached.rules.insert(reach.rule);
}

void Branches::add(const Branches& other) {
  for (const auto& [op, more] : other.ops_) {
    Reached& reached = ops_[op];
    reached.of_case |= more.of_case;
    reached.of_lanes |= more.of_lanes;
    reached.rules.insert(more.rules.begin(), more.rules.end());
  }
}

std::vector<std::string> Branches::unreached(const std::vector<const OpDescriptor*>& ops) const {
  std::vector<std::string> names;
  for (const OpDescriptor* op : ops) {
    const Reached reached = ops_.contains(op) ? ops_.at(op) : Reached{};
    for (const Rule& rule : op->rules) {
      if (!reached.rules.contains(std::string(rule.id))) names.emplace_back(rule.id);
    }
    const auto add_missing = [&](const Words& phrases, TraitSet set) {
      for (std::size_t i = 0; i < phrases.size(); ++i) {
        if ((set >> i & 1) == 0) names.push_back(text(op->name, " ", phrases[i]));
      }
    };
    add_missing(traits_of(*op).case_phrases, reached.of_case);
    add_missing(traits_of(*op).lane_phrases, reached.of_lanes);
  }
  return names;
}

}  // namespace assay
