#include "vectors/format/digest.h"

#include <fmt/format.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <charconv>

#include "reference/core/sweep.h"

namespace assay {

Digest reference_digest(const Case& swept) {
  constexpr std::uint64_t kLanesAtOnce = 4096;
  XXH3_state_t state;
  XXH3_INITSTATE(&state);
  XXH3_64bits_reset(&state);
  const std::uint64_t count = swept.sweep.value().count;
  for (std::uint64_t first = 0; first < count; first += kLanesAtOnce) {
    const Case lanes = lanes_of_sweep(swept, first, std::min(kLanesAtOnce, count - first));
    const Expectation expected = swept.op->evaluate(lanes, kDefaultProfile, nullptr);
    const auto bytes = std::get<ExpectedOutputs>(expected).at(0).tensor().bytes();
    XXH3_64bits_update(&state, bytes.data(), bytes.size());
  }
  return {XXH3_64bits_digest(&state)};
}

std::string to_text(Digest digest) { return fmt::format("{:016x}", digest.value); }

Digest read_digest(Json json) {
  const std::string_view digits = json.string("\"digest\"");
  const char* end = digits.data() + digits.size();
  Digest digest{};
  if (digits.size() != 16 || std::from_chars(digits.data(), end, digest.value, 16).ptr != end) {
    json.fail_wanting("\"digest\"", "16 hexadecimal digits");
  }
  return digest;
}

}  // namespace assay
