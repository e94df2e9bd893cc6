#pragma once

#include <algorithm>
#include <sstream>
#include <string>

namespace assay::mlir_backend {

// The case's text as an attribute on one line: without comments or `#name =`, and in its wrapper.
// No parser of ours touches it, since MLIR's own is part of what is tested.
inline std::string attribute_text(const char* map) {
  std::string flat;
  std::istringstream lines(map);
  for (std::string line; std::getline(lines, line);)
    flat += line.substr(0, std::min(line.find("//"), line.find('\r'))) + ' ';
  const std::size_t open = flat.find('(');
  const std::size_t close = flat.rfind(')');
  const std::string body =
      open < close && close != std::string::npos ? flat.substr(open, close + 1 - open) : flat;
  return (body.find("->") == std::string::npos ? "affine_set<" : "affine_map<") + body + ">";
}

}  // namespace assay::mlir_backend
