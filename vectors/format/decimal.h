#pragma once

#include <optional>
#include <string>

#include "reference/numeric/float_format.h"

namespace assay {

// The code nearest to a number written as "1.5", "0x1.8p0", "-inf" or "nan", rounded once. Nothing
// if the text is no number or the format has no code for it.
std::optional<Bits> parse_float(const std::string& text, const FloatFormat& format);

}  // namespace assay
