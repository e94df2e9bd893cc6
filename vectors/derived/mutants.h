// Small, wrong changes to an op's recorded arithmetic. They give each op its faults, and the
// solver its aims.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "reference/interpreter/interpreter.h"

namespace assay::derived {
using namespace frame;

// The nodes that mutants and traits look at: all but those inside a step that is told in words.
struct Site {
  NodeId id;
  NodeId step;  // the named step that it is computed for
};

std::vector<Site> sites_of(const Program& program);

bool is_rounding(const Node& node);

struct Mutant {
  std::string name;
  std::string summary;

  // Nothing if the program has no such place. A delicate mutant keeps the ids of the nodes.
  std::function<std::optional<Program>(const Program& right)> mutate;

  // It changes only one element in thousands or millions, so cases must be solved for. This names
  // their family.
  std::string delicate_family = {};
};

// The delicate ones of this form, in the order of its nodes, but for the op's harmless ones.
std::vector<Mutant> delicate_mutants(const OpDescriptor& op, const Form& form);

// Of all the op's forms, each once, without those that it declares harmless.
std::vector<Mutant> mutants_of(const OpDescriptor& op);

}  // namespace assay::derived
