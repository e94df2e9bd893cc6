// An op's hooks above the reference. Each op defines `OpGenerators generators()`.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "fuzz/family/family.h"

namespace assay {

// A named shape of case on which some implementation fails, in this kind of way. Reports group
// failures by the first that holds, and known-failure lists refer to them.
struct Predicate {
  std::string_view name;
  std::string_view meaning;
  std::string_view kind;
  bool (*holds)(const Case& valid);
};

// The case as input for the tool under test, fit for a bug report.
struct Reproducer {
  std::string_view extension;
  std::string text;
};

struct OpGenerators {
  const OpDescriptor* op;
  Families families;
  Case (*arbitrary)(Random& random);  // any kind of case, now and then an invalid one
  std::vector<Predicate> predicates = {};
  std::optional<Reproducer> (*reproducer)(const Case& any) = nullptr;
};

}  // namespace assay
