// A user's .mlir file, as their own mlir-opt reads it.
#pragma once

#include <map>
#include <set>

#include "reference/ir/operation.h"

namespace assay::ir {

inline constexpr std::size_t kMostFileBytes = std::size_t{64} << 20;
inline constexpr std::size_t kMostBrackets = 128;

// A function, or all that a module has outside its functions.
struct Subject {
  std::string name;  // "@f", or "@inner::@f"
  Operation function;
  // As text: its attributes, those of its modules, and each declaration that it calls.
  std::set<std::string> setting = {};
};

// Throws Error if the text is not in the generic form.
std::vector<Operation> parse_printed(const std::string& printed);
std::vector<Subject> subjects_in(const std::vector<Operation>& top);

// What stands between two lines `// -----`.
struct Split {
  std::string source;
  std::vector<Operation> top = {};  // empty if it has an error
  std::vector<Subject> subjects = {};
};

struct MlirFile {
  // "-" is standard input. Throws Error if it cannot be read.
  MlirFile(const std::string& path, const std::string& mlir_opt);

  // What the file calls the values of the function, by their names in the generic form.
  std::map<std::string, std::string> names_in(const Operation& function) const;

  std::string name;
  std::string source;
  std::vector<std::size_t> line_starts{0};
  std::vector<Split> splits;
  std::string errors;  // as mlir-opt shows them, each with its place
};

}  // namespace assay::ir
