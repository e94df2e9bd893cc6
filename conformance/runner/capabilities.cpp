#include "conformance/runner/capabilities.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <sstream>

#include "reference/core/error.h"
#include "reference/core/spelling.h"

namespace assay {
namespace {

std::istringstream words_of(std::string list) {
  std::ranges::replace(list, ',', ' ');
  return std::istringstream(list);
}

std::vector<std::string> read_types(const std::string& list, const OpDescriptor& op) {
  std::vector<std::string> types;
  std::istringstream words = words_of(list);
  for (std::string word; words >> word;) types.push_back(find_type_name(op, word));
  return types;
}

template <typename Belongs>
std::string take_while(std::istream& input, Belongs belongs) {
  std::string taken;
  for (input >> std::ws; belongs(input.peek());) taken += static_cast<char>(input.get());
  return taken;
}

std::string describe(const Greeting::Entry& entry) {
  return text(entry.op, " (", entry.types.empty() ? "every type" : entry.types, ")",
              entry.limits.empty() ? "" : " ", entry.limits,
              entry.prepared ? ", from prepared parameters" : "");
}

}  // namespace

std::vector<Capabilities::Limit> Capabilities::read_limits(const std::string& limits,
                                                           const OpDescriptor& op) {
  std::vector<Limit> result;
  for (std::istringstream input = words_of(limits); !(input >> std::ws).eof();) {
    const std::string name =
        take_while(input, [](int c) { return std::isalpha(c) != 0 || c == '_'; });
    const std::string relation =
        take_while(input, [](int c) { return c == '<' || c == '>' || c == '='; });
    std::int64_t bound = 0;
    const bool known = relation == "<=" || relation == ">=" || relation == "=" || relation == "==";
    if (!known || !(input >> bound)) {
      throw Error(
          text("cannot read the limits \"", limits, "\"; write rank<=4, broadcast=0, elements>=1"));
    }
    result.push_back({text(name, relation, bound), &find_named("feature", op.features, name),
                      relation == "<=" ? INT64_MIN : bound, relation == ">=" ? INT64_MAX : bound});
  }
  return result;
}

Capabilities::Capabilities(const Greeting& greeting, OpCatalog ops) {
  for (std::size_t position = 0; position < greeting.entries.size(); ++position) {
    const Greeting::Entry& entry = greeting.entries[position];
    declared_.push_back(describe(entry));
    const OpDescriptor* op = nullptr;
    try {
      op = &find_op(ops, entry.op);
      entries_.push_back({position, op, read_types(entry.types, *op),
                          read_limits(entry.limits, *op), entry.prepared});
    } catch (const Error& error) {
      if (op) throw Error(text("the backend's entry for ", entry.op, ": ", error.what()));
      declared_.back() = error.what();
    }
  }
}

std::variant<Admission, Exclusion> Capabilities::admit(const Entry& entry, const Case& test,
                                                       const Profile& profile, bool has_answer) {
  for (const Limit& limit : entry.limits) {
    if (!has_answer) break;
    const std::int64_t value = limit.feature->of(test);
    if (value < limit.min || value > limit.max) return Exclusion{"outside the limit " + limit.text};
  }
  if (!entry.prepared) return Admission{entry.position, std::nullopt};
  std::optional<Prepared> prepared;
  if (has_answer && test.op->prepare) prepared = test.op->prepare(test, profile);
  if (!prepared) return Exclusion{"prepared parameters cannot express the case"};
  return Admission{entry.position, std::move(prepared)};
}

std::variant<Admission, Exclusion> Capabilities::admit(const Golden& golden,
                                                       const Profile& profile) const {
  const Case& test = golden.test;
  const std::string type = test.type_name();
  std::optional<Exclusion> nearest;
  bool op_is_declared = false;
  for (const Entry& entry : entries_) {
    if (entry.op != test.op) continue;
    op_is_declared = true;
    if (!entry.types.empty() && std::ranges::count(entry.types, type) == 0) continue;
    auto result = admit(entry, test, profile, test.op->has_answer(test));
    if (std::holds_alternative<Admission>(result)) return result;
    nearest = std::get<Exclusion>(result);
  }
  return nearest.value_or(Exclusion{op_is_declared ? "type not declared" : "op not declared"});
}

}  // namespace assay
