#pragma once

#include <string>
#include <string_view>

namespace assay {

// Printable, and safe in the text or an attribute of XML or HTML.
std::string as_markup(std::string_view text);

}  // namespace assay
