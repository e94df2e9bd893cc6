#include "reports/record/extended_groups.h"

#include <algorithm>
#include <utility>

namespace assay {
namespace {

constexpr std::string_view kExtended = "the level extended";

bool would_hide_a_match(const FailureGroup& core, const FailureGroup& extended) {
  return !core.matches.empty() && std::ranges::none_of(core.matches, [&](const Match& match) {
    return std::ranges::count(extended.matches, match.hypothesis, &Match::hypothesis) > 0;
  });
}

}  // namespace

GroupKey key_by_level(const Report& report, const Verdict& failed) {
  GroupKey key = report.key_of(failed);
  if (failed.level == Level::extended && key.kind == FailureKind::mismatch) key.needs = kExtended;
  return key;
}

GroupKey whatever_the_level(GroupKey key) {
  if (key.needs == kExtended) key.needs.clear();
  return key;
}

bool is_parted_by_level(const Report& report, GroupKey key) {
  key.needs = kExtended;
  return report.groups.contains(key);
}

void rejoin_levels(Report& report) {
  for (auto entry = report.groups.begin(); entry != report.groups.end();) {
    const auto extended = entry++;
    if (extended->first.needs != kExtended) continue;
    GroupKey key = extended->first;
    key.needs.clear();
    FailureGroup& core = report.groups[std::move(key)];
    if (would_hide_a_match(core, extended->second)) continue;
    core.add(extended->second);
    report.groups.erase(extended);
  }
}

}  // namespace assay
