// Builds messages. reference/ has no formatting library.
#pragma once

#include <concepts>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "reference/numeric/word.h"

namespace assay {

void append_text(std::string& out, std::string_view part);
void append_text(std::string& out, float part);   // the shortest text that reads back exactly
void append_text(std::string& out, double part);  // likewise
void append_text(std::string& out, std::span<const std::int64_t> part);  // [2, 3]

template <std::integral T>
void append_text(std::string& out, T part) {
  out += std::to_string(part);
}

template <typename... Parts>
std::string text(const Parts&... parts) {
  std::string out;
  (append_text(out, parts), ...);
  return out;
}

// "0x" and as many digits as `width` bits take.
std::string hexadecimal(Bits bits, int width);

}  // namespace assay
