#include "reports/report.h"

#include <algorithm>

#include "reports/wording.h"

namespace assay {
namespace {

// Backends word their own messages and users their own ids, so there may be no end to either.
constexpr std::size_t kMostKeys = 1000;
constexpr std::string_view kOverflowKey = "(others)";

void count(std::map<std::string, std::uint64_t>& counts, const std::string& key) {
  ++counts[counts.size() < kMostKeys || counts.contains(key) ? key : std::string(kOverflowKey)];
}

// FAMILY of an id OP/TYPE/FAMILY/NAME.
std::optional<std::string> family_of(const Verdict& verdict) {
  const std::string& id = verdict.evidence->golden.test.id;
  const std::string prefix = text(verdict.op->name, "/", verdict.type, "/");
  const std::size_t end = id.find('/', prefix.size());
  if (!id.starts_with(prefix) || end == std::string::npos) return std::nullopt;
  return id.substr(prefix.size(), end - prefix.size());
}

std::string describe_operands(const Golden& golden, std::optional<std::size_t> element) {
  const Case& test = golden.test;
  if (test.sweep)
    return text(with_commas(test.sweep->count), " pairs from number ", test.sweep->first);
  // A file may expect lanes of a case that the reference has none for.
  const Expectation own = test.op->evaluate(test, kDefaultProfile, nullptr);
  const auto* outputs = std::get_if<ExpectedOutputs>(&own);
  if (element && outputs && *element < outputs->at(0).tensor().size()) {
    return test.op->describe_lane(test, *element);
  }
  std::string operands;
  for (const std::optional<Tensor>& input : test.inputs) {
    operands += text(operands.empty() ? "" : ", ", input ? input->describe_type() : "null");
  }
  if (outputs) operands += " -> " + outputs->at(0).tensor().describe_type();
  for (std::size_t i = 0; i < test.attributes.schema().size(); ++i) {
    const AttributeSpec& spec = test.attributes.schema()[i];
    const AttributeValue& value = test.attributes.values()[i];
    if (value != spec.default_value)
      operands += text(operands.empty() ? "" : ", ", spec.name, " ", attribute_text(value));
  }
  return operands;
}

std::size_t size_of(const Case& test) {
  if (!test.inputs.empty()) return test.input_lanes();
  std::size_t size = 0;
  for (const AttributeValue& value : test.attributes.values()) size += attribute_text(value).size();
  return size;
}

void add_to_group(FailureGroup& group, const Verdict& verdict, const FailureFiles& files) {
  const auto& [golden, failure] = *verdict.evidence;
  const bool first = group.cases++ == 0;
  group.when = first || group.when == failure.when ? failure.when : WrongWhen::always;
  if (first) group.matches = failure.matches;
  std::erase_if(group.matches, [&, &own = failure.matches](const std::string& match) {
    return std::ranges::count(own, match) == 0;
  });
  if (failure.errors) {
    if (!group.errors) group.errors.emplace();
    group.errors->include(*failure.errors);
  }
  if (const auto family = family_of(verdict)) count(group.families, *family);
  const std::size_t size = size_of(golden.test) + verdict.lanes;
  if (first || size < group.smallest.size) {
    group.smallest = {
        golden.test.id,
        size,
        describe_operands(golden, failure.element),
        failure.detail,
        failure.element ? std::optional(failure.first_lane + *failure.element) : std::nullopt,
        failure.backend_output,
        std::make_shared<Golden>(golden),
        false,
        files.reproducer,
        files.vectors};
  }
}

}  // namespace

void Tally::add(const Verdict& verdict) {
  passed += verdict.outcome == Outcome::passed ? 1 : 0;
  failed += verdict.outcome == Outcome::failed ? 1 : 0;
  known += verdict.outcome == Outcome::known ? 1 : 0;
  unsupported += verdict.outcome == Outcome::unsupported ? 1 : 0;
  not_run += verdict.outcome == Outcome::not_run ? 1 : 0;
  lanes += verdict.lanes;
}

void KernelCost::add(const Verdict& verdict) {
  peak_stack = std::max(peak_stack, verdict.cost.stack);
  if (verdict.cost.instructions == 0 || verdict.lanes == 0) return;
  for (Sum* sum : {&all, &long_rows}) {
    if (sum == &long_rows && verdict.lanes < kLongRow) continue;
    sum->instructions += verdict.cost.instructions;
    sum->lanes += verdict.lanes;
  }
}

std::optional<double> KernelCost::instructions_an_element() const {
  const Sum& sum = long_rows.lanes > 0 ? long_rows : all;
  if (sum.lanes == 0) return std::nullopt;
  return static_cast<double>(sum.instructions) / static_cast<double>(sum.lanes);
}

void Report::add(const Verdict& verdict, const FailureFiles& files) {
  if (verdict.outcome == Outcome::unspecified) {
    ++unspecified;
    return;
  }
  const OpType subject{std::string(verdict.op->name), verdict.type};
  const bool gates = context.gate.holds(verdict.level);
  if (gates) {
    total.add(verdict);
    by_type[subject].add(verdict);
    if (verdict.cost.instructions + verdict.cost.stack > 0) costs[subject].add(verdict);
    for (const std::string& note :
         verdict.outcome == Outcome::unsupported ? Words{} : verdict.notes)
      count(notes, note);
    if (verdict.outcome == Outcome::unsupported) {
      count(why_unsupported, text(subject.op, ": ", verdict.why_unsupported));
    }
  } else {
    apart[verdict.level].add(verdict);
  }
  if (!verdict.evidence) return;
  const Failure& failure = verdict.evidence->failure;
  if (verdict.outcome == Outcome::known) {
    count(excuses, verdict.excuse);
    known.push_back({verdict.id, std::string(name_of(failure.kind)), full_cause(failure)});
    return;
  }
  const std::optional<Level> level = gates ? std::nullopt : std::optional(verdict.level);
  std::tuple key{level, subject, failure.kind, full_cause(failure)};
  auto& cause = std::get<std::string>(key);
  if (groups.size() >= kMostKeys && !groups.contains(key)) cause = kOverflowKey;
  const auto group =
      groups
          .try_emplace(key, subject, failure.kind, cause == kOverflowKey ? cause : failure.cause,
                       failure.pattern, level)
          .first;
  add_to_group(group->second, verdict, files);
}

std::uint64_t Report::judged(const OpType& subject) const {
  const auto found = by_type.find(subject);
  return found == by_type.end() ? 0 : found->second.judged();
}

std::vector<Requirement> Report::unmet() const {
  std::vector<Requirement> missed = context.required;
  std::erase_if(missed,
                [&](const Requirement& least) { return judged(least.subject) >= least.cases; });
  return missed;
}

Conclusion Report::conclusion() const {
  if (total.judged() == 0) return Conclusion::nothing_checked;
  if (total.not_run > 0 || !unmet().empty() || !stale.empty()) return Conclusion::fails;
  if (total.failed == 0) return Conclusion::conforms;
  const auto is_wrong = [](const auto& entry) {
    return !entry.second.apart && entry.second.kind != FailureKind::unknown;
  };
  return std::ranges::any_of(groups, is_wrong) ? Conclusion::fails : Conclusion::unknown;
}

}  // namespace assay
