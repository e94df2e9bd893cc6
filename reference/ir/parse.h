// Reads MLIR's generic form, which mlir-opt prints for any op. So no op's own syntax is needed.
#pragma once

#include <variant>

#include "reference/ir/operation.h"

namespace assay::ir {

inline constexpr std::size_t kMostNesting = 200;

struct SyntaxError {
  // "LINE:COLUMN: message"
  std::string describe(std::string_view source) const;

  std::size_t offset;
  std::string message;
};

// The operations at the top of a text without aliases.
std::variant<std::vector<Operation>, SyntaxError> parse(std::string_view source);

// What stands between the braces of a dictionary.
std::variant<Properties, SyntaxError> parse_properties(std::string_view source);

}  // namespace assay::ir
