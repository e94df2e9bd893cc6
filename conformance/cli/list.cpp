#include <fmt/format.h>

#include "conformance/cli/commands.h"
#include "conformance/runner/backends.h"
#include "fuzz/faults/fault.h"
#include "reference/registry/registry.h"
#include "reports/wording.h"
#include "vectors/suite/suite.h"

namespace assay::cli {
namespace {

void row(std::string_view name, std::string_view description) {
  fmt::print("{:<23}{}\n", name, description);
}

void list_ops() {
  for (const OpDescriptor* op : all_ops()) {
    row(op->name, op->summary);
    std::vector<std::string_view> attributes;
    for (const AttributeSpec& spec : op->attributes) attributes.push_back(spec.name);
    row("  attributes", fmt::format("{}", fmt::join(attributes, ", ")));
    for (const Feature& feature : op->features) {
      row(&feature == op->features.data() ? "  features" : "",
          fmt::format("{:<15}{}", feature.name, feature.meaning));
    }
  }
}

void list_predicates() {
  for (const OpGenerators& generators : all_generators()) {
    if (!generators.predicates.empty()) fmt::print("{}\n", generators.op->name);
    for (const Predicate& predicate : generators.predicates)
      fmt::print("  {:<18}{:<10}{}\n", predicate.name,
                 predicate.kind.empty() ? "-" : predicate.kind, predicate.meaning);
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

}  // namespace

int list(const std::string& what) {
  if (what == "ops") list_ops();
  if (what == "backends") show_backends();
  if (what == "suites") list_suites();
  if (what == "predicates") list_predicates();
  if (what == "faults") list_faults();
  if (what == "families") list_families();
  if (what == "profiles") {
    for (const NamedProfile& profile : all_profiles()) row(profile.name, profile.summary);
  }
  return 0;
}

}  // namespace assay::cli
