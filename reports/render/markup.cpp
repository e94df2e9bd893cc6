#include "reports/render/markup.h"

#include <fmt/format.h>

#include "vectors/format/printable.h"

namespace assay {

std::string as_markup(std::string_view text) {
  std::string safe;
  for (const char c : printable(text))
    safe += std::string_view("<>&\"'").find(c) == std::string_view::npos
                ? std::string(1, c)
                : fmt::format("&#{};", int{c});
  return safe;
}

}  // namespace assay
