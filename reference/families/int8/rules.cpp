#include "reference/families/int8/rules.h"

#include <algorithm>
#include <stdexcept>

namespace assay::int8 {

std::vector<ListedRule> list_rules(std::string_view op, const std::vector<Statement>& constraints,
                                   const std::vector<Statement>& domain) {
  std::vector<ListedRule> rules;
  const auto add = [&](std::string_view kind, const std::vector<Statement>& statements) {
    for (std::size_t i = 0; i < statements.size(); ++i) {
      if (statements[i] != kRetired)
        rules.emplace_back(Rule{text(op, ".", kind, i + 1), statements[i]});
    }
  };
  add("C", constraints);
  add("U", domain);
  return rules;
}

Expectation breach_of(const Case& test, Statement rule, const std::string& why) {
  const auto listed = std::ranges::find(test.op->rules, rule, &ListedRule::statement);
  if (listed == test.op->rules.end())
    throw std::logic_error(text(test.op->name, " lacks the rule: ", rule));
  const Rule own{listed->id, rule};
  if (own.id[test.op->name.size() + 1] == 'C') return reject(own, why);
  return unspecified(own, why);
}

}  // namespace assay::int8
