#pragma once

#include <string>
#include <string_view>
#include <variant>

#include "reference/affine/expr.h"

namespace assay::affine {

struct Parsed {
  Map map;                // as typed: nothing is folded
  std::string_view body;  // the part of the text from "(" to ")"
};

struct ParseError {
  enum class Cause { syntax, not_affine, past_limit };

  // "LINE:COLUMN: message", and with `caret` also the line and a mark under the place.
  std::string describe(std::string_view source, bool caret) const;

  Cause cause;
  std::size_t offset;
  std::string message;
};

// One map or set, bare or as in a file: `#name = affine_map<...>`, with comments and any names.
std::variant<Parsed, ParseError> parse(std::string_view source);

// Throws Error, which starts with `place` and shows the caret.
Map parse_or_throw(std::string_view source, std::string_view place);

}  // namespace assay::affine
