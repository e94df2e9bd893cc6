#include <fmt/format.h>
#include <fmt/ranges.h>

#include "conformance/compile/adapters.h"
#include "conformance/launch/backends.h"
#include "reference/core/spelling.h"
#include "reference/profiles/profiles.h"
#include "reference/registry/registry.h"
#include "reports/record/wording.h"
#include "tools/assay/commands.h"
#include "vectors/factors/factor.h"
#include "vectors/faults/fault.h"
#include "vectors/suite/suite.h"

namespace assay::cli {
namespace {

void row(std::string_view name, std::string_view description) {
  fmt::print("{:<22} {}\n", name, description);
}

void list_ops() {
  for (const OpDescriptor* op : all_ops()) {
    row(op->name, op->summary);
    std::vector<std::string_view> attributes;
    for (const AttributeSpec& spec : op->attributes) attributes.push_back(spec.name);
    row("  attributes", fmt::format("{}", fmt::join(attributes, ", ")));
    for (const Feature& feature : op->features) {
      row(&feature == op->features.data() ? "  features" : "",
          fmt::format("{:<18} {}", feature.name, feature.meaning));
    }
  }
}

void list_predicates() {
  for (const OpGenerators& generators : all_generators()) {
    if (!generators.predicates.empty()) fmt::print("{}\n", generators.op->name);
    for (const Predicate& predicate : generators.predicates)
      fmt::print("  {:<25} {:<9} {}{}\n", predicate.name,
                 predicate.kind.empty() ? "-" : predicate.kind, predicate.meaning,
                 predicate.predicts_the_answer() ? " (predicts the answer)" : "");
  }
}

std::string meaning_of(const Factor& factor) {
  Words choices;
  for (const std::string_view choice : factor.choices)
    choices.push_back(text(choices.size(), " for ", choice));
  return choices.empty() ? std::string(factor.noun) : fmt::format("{}", fmt::join(choices, "; "));
}

void list_factors() {
  for (const OpGenerators& generators : all_generators()) {
    if (!generators.factors) continue;
    fmt::print("{}\n", generators.op->name);
    for (const Factor& factor : generators.factors->all) {
      if (factor.kind != Factor::hidden) row(text("  ", factor.name), meaning_of(factor));
    }
  }
}

void list_families() {
  for (const OpGenerators& generators : all_generators()) {
    fmt::print("{}\n", generators.op->name);
    for (const Family& family : generators.families) {
      std::size_t cases = 0;
      for (const Family::Share& share : family.shares) cases += share.standard + share.exhaustive;
      fmt::print("  {:<22}{:>6}  {}\n", family.name, with_commas(cases), family.catches);
    }
  }
}

void list_faults() {
  for (const Fault& fault : all_faults())
    fmt::print("{:<43} {:<22} {}\n", fault.name, fault.op->name, fault.summary);
}

void list_suites() {
  for (const Suite& suite : kSuites) {
    row(suite.name,
        fmt::format("{}; {}", counted(SuiteCases(suite, {}, 0, kDefaultProfile).size(), "case"),
                    suite.summary));
  }
}

void show_backends() {
  for (const BackendListing& backend : list_backends()) {
    row(backend.name, backend.summary);
    if (!backend.missing.empty()) row("", "missing: " + backend.missing);
  }
  row("fault:NAME", "a wrong kernel from `assay list faults`");
  row("exec:COMMAND", "your own program, built on the kit");
  row("qemu:TARGET:FILE.elf", "your own firmware, on one of the boards of mcu:");
  row("serial:DEVICE", "your own board, at --baud");
}

void list_profiles() {
  for (const NamedProfile& profile : all_profiles()) row(profile.name, profile.summary);
}

void list_adapters() {
  for (const Adapter& adapter : kAdapters) fmt::print("{:<14} {}\n", adapter.name, adapter.summary);
}

struct Topic {
  std::string_view name;
  void (*show)();
};

constexpr std::array kTopics{Topic{"ops", list_ops},
                             Topic{"backends", show_backends},
                             Topic{"adapters", list_adapters},
                             Topic{"suites", list_suites},
                             Topic{"families", list_families},
                             Topic{"factors", list_factors},
                             Topic{"predicates", list_predicates},
                             Topic{"profiles", list_profiles},
                             Topic{"faults", list_faults}};

}  // namespace

std::vector<std::string> list_topics() { return names_of(kTopics); }

int list(const std::string& what) {
  find_named("topic", kTopics, what).show();
  return 0;
}

}  // namespace assay::cli
