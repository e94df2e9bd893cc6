#include "vectors/format/printable.h"

#include <fmt/format.h>

namespace assay {

std::string printable(std::string_view text) {
  const std::string escaped = fmt::format("{:?}", text);
  std::string shown;
  // The library also escapes the quote and the backslash, which read better as they are.
  for (std::size_t i = 1; i + 1 < escaped.size(); ++i) {
    if (escaped[i] == '\\' && (escaped[i + 1] == '"' || escaped[i + 1] == '\\')) ++i;
    shown += escaped[i];
  }
  return shown;
}

}  // namespace assay
