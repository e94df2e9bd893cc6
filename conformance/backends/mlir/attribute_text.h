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
  for (std::string line; std::getline(lines, line);) flat += line.substr(0, line.find("//")) + ' ';
  std::ranges::replace(flat, '\r', ' ');
  if (flat.starts_with("\xef\xbb\xbf")) flat.erase(0, 3);
  const auto trim_start = [&] { flat.erase(0, flat.find_first_not_of(" \t")); };
  trim_start();
  if (flat.starts_with('#')) flat.erase(0, flat.find('=') + 1);
  trim_start();  // MLIR's parseAttribute miscounts after a leading blank
  flat.erase(flat.find_last_not_of(" \t") + 1);
  if (flat.find("affine_") < flat.find('(')) return flat;
  return (flat.find("->") == std::string::npos ? "affine_set<" : "affine_map<") + flat + ">";
}

}  // namespace assay::mlir_backend
