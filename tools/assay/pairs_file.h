// The file behind `prove --pairs`.
#pragma once

#include <functional>
#include <string>
#include <variant>

#include "reference/affine/expr.h"

namespace assay::cli {

// A pair without an id of its own is named by its file and line.
struct MapPair {
  std::string id;
  affine::Map lhs;
  affine::Map rhs;  // of the same form
};

struct BadPair {
  std::string id;
  std::string message;  // starts with the file and line
};

using PairVisitor = std::function<void(const std::variant<MapPair, BadPair>&)>;

// Goes on after a bad pair or a line that is not JSON. "-" is standard input.
void read_pairs(const std::string& path, const PairVisitor& visit);

}  // namespace assay::cli
