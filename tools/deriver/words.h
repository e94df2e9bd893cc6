// Lists and names, as generated text spells them.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "reference/core/attributes.h"
#include "reference/core/text.h"

namespace assay::derive {

inline std::string joined(const Words& words, std::string_view between) {
  std::string line;
  for (std::size_t i = 0; i < words.size(); ++i) line += text(i == 0 ? "" : between, words[i]);
  return line;
}

// "tfl.add" becomes tfl_add.
inline std::string identifier(std::string_view name) {
  std::string own(name);
  std::ranges::replace_if(own, [](unsigned char c) { return !std::isalnum(c); }, '_');
  return own;
}

}  // namespace assay::derive
