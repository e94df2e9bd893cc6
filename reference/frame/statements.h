// The words of the rules whose statement follows from an op's operands and forms.
#pragma once

#include <string>
#include <string_view>

#include "reference/frame/op.h"

namespace assay::frame {

// "a", "a and b", "a, b and c"
std::string enumerated(const Words& words, std::string_view last = "and");

std::string operands_statement(const Op& op);
std::string types_statement(const Op& op);
std::string scales_statement(const Op& op);

}  // namespace assay::frame
