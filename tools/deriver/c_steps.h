// A program as statements of C99: a constant for each named step. Each value is kept in 32 bits if
// its interval allows it, so nothing overflows.
#pragma once

#include <optional>
#include <string>

#include "tools/deriver/c_expression.h"
#include "tools/deriver/members.h"

namespace assay::derive {

// The loops over the terms of a fold.
struct TermLoop {
  std::string setup;  // once for an element
  std::string opening;
  std::string closing;
  Words indices;  // of each input's element in a term
  // Whether this element has other terms than the one before. Empty is always.
  std::string when = {};
};

// What the loop around the statements calls things. The parameters are behind `p`.
struct Surroundings {
  std::string index;   // of the element of each input, and of a parameter for each channel
  std::string inside;  // whether there is such an element; empty if there always is
  std::string target;  // what stands before the result: "y[i] = "
  ElementType target_type;
  Words taken_names;
  std::optional<TermLoop> terms = {};
};

struct Statements {
  std::string definitions;  // the tables and the functions that they use
  std::string body;
  std::string hoisted = {};  // declares what lasts from one element to the next
};

// Throws Underivable if the program has a fold without its loop, or an operation that plain C
// lacks.
Statements statements_of(const frame::Program& program, const ParameterStruct& parameters,
                         const Surroundings& around);

}  // namespace assay::derive
