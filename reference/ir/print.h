// Operations as text in the generic form.
#pragma once

#include "reference/ir/operation.h"

namespace assay::ir {

// "a, b", with show(item) for each.
template <typename Range, typename Show>
std::string listed(const Range& items, const Show& show) {
  std::string out;
  for (const auto& item : items) out += (out.empty() ? "" : ", ") + std::string(show(item));
  return out;
}

std::string names_text(const std::vector<Value>& values);
std::string types_text(const std::vector<Value>& values);
std::string declarations_text(const std::vector<Value>& values);  // "%a: i8, %b: i8"
std::string results_text(const Operation& op);                    // "%r = ", or nothing
std::string properties_text(const Properties& properties);        // without the braces
std::string signature_text(const std::vector<Value>& operands, const std::vector<Value>& results);

std::string generic_text(const Operation& op);

}  // namespace assay::ir
