#pragma once

#include <string>
#include <string_view>

namespace assay {

// Control characters become escapes, so that a backend or an id cannot drive the terminal.
std::string printable(std::string_view text);

}  // namespace assay
