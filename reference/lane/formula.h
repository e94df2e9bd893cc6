// A program's operations as people read them.
#pragma once

#include <span>
#include <string>

#include "reference/lane/program.h"

namespace assay::frame {

// "-3", or "1.5 (0x3fc00000)" for a float.
std::string describe_value(const Node& node, Value value);

// How the node is computed from the named ones before it: "high / 2^5, ties up". With each node's
// value at some element, it shows unnamed shift counts as numbers, and marks a tie.
std::string formula_of(const Program& program, NodeId id, std::span<const Value> values = {});

// Whether a rounding had to choose between two integers that are equally near.
bool is_at_a_tie(const Node& node, ElementType of, Value a, Value b);

}  // namespace assay::frame
