#include "reports/record/trigger.h"

#include <algorithm>
#include <set>

namespace assay {
namespace {

std::string listed(const Trigger& trigger, std::string Trigger::Condition::* part,
                   std::string_view before_the_last) {
  std::vector<std::string_view> items;
  for (const Trigger::Condition& condition : trigger.conditions) {
    if (!(condition.*part).empty()) items.push_back(condition.*part);
  }
  std::string line;
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (i > 0) line += i + 1 == items.size() ? before_the_last : ", ";
    line += items[i];
  }
  return line;
}

std::set<std::string> factors_named(const Trigger& trigger) {
  std::set<std::string> names;
  for (const Trigger::Condition& one : trigger.conditions)
    names.insert(one.factor.substr(0, one.factor.find_first_of("=<>!%")));
  return names;
}

}  // namespace

std::string Trigger::in_words() const {
  if (conditions.empty()) return "";
  return "needs " + listed(*this, &Condition::needs, " and ") + "; passes " +
         listed(*this, &Condition::passes, ", and ");
}

std::string Trigger::factors() const { return listed(*this, &Condition::factor, ", "); }

bool Trigger::is_like(const Trigger& other) const {
  const std::set<std::string> ours = factors_named(*this);
  const std::set<std::string> theirs = factors_named(other);
  return !ours.empty() && !theirs.empty() &&
         (std::ranges::includes(ours, theirs) || std::ranges::includes(theirs, ours));
}

void Trigger::keep_shared(const Trigger& other) {
  std::erase_if(conditions, [&](const Condition& one) {
    return std::ranges::count(other.conditions, one.needs, &Condition::needs) == 0;
  });
}

}  // namespace assay
