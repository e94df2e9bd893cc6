#include "fuzz/parsers/streams.h"

#include "conformance/kit/src/protocol.h"
#include "conformance/link/frames.h"

namespace assay::parsers {

std::string stream_of(std::string_view input, int first_kind, int later_kind) {
  constexpr std::size_t kFrameLimit = 256;
  if (input.starts_with(static_cast<char>(ASSAY_MARKER))) return std::string(input);
  std::string stream;
  for (std::uint16_t sequence = 0;; ++sequence) {
    const std::size_t end = input.find(kBetweenMessages);
    const auto kind = static_cast<std::uint8_t>(sequence == 0 ? first_kind : later_kind);
    append_frames(stream, {kind, sequence}, input.substr(0, end), kFrameLimit);
    if (end == std::string_view::npos) return stream;
    input.remove_prefix(end + kBetweenMessages.size());
  }
}

}  // namespace assay::parsers
