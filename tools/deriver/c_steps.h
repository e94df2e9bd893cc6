// A program as statements of C99: a constant for each named step. Each value is kept in 32 bits if
// its interval allows it, so nothing overflows.
#pragma once

#include <functional>
#include <string>

#include "tools/deriver/c_expression.h"
#include "tools/deriver/members.h"

namespace assay::derive {

// What the loop around the statements calls things. The parameters are behind `p`.
struct Surroundings {
  std::function<std::string(const frame::Node& element_or_inside)> leaf;
  std::string target;
  ElementType target_type;
  Words taken_names;
};

struct Statements {
  std::string definitions;  // the tables and the functions that they use
  std::string body;
};

// Throws Underivable if the program has a fold, or an operation that plain C lacks.
Statements statements_of(const frame::Program& program, const ParameterStruct& parameters,
                         const Surroundings& around);

}  // namespace assay::derive
