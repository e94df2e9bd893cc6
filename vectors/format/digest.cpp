#include "vectors/format/digest.h"

#include <fmt/format.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <span>
#include <type_traits>

#include "reference/core/sweep.h"
#include "reference/ops/gained_attributes.h"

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

std::uint64_t mixed(std::uint64_t hash, std::span<const std::byte> bytes) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), hash + 1);
}

std::uint64_t fingerprint_of(const Case& test) {
  std::uint64_t hash = 0;
  const auto mix = [&](const auto& items) { hash = mixed(hash, std::as_bytes(std::span(items))); };
  const auto mix_form = [&](ElementType type, const std::optional<Quantization>& quantization) {
    mix(type.name());
    if (!quantization) return;
    mix(quantization->scales);
    mix(quantization->zero_points);
    mix(std::array{quantization->axis.value_or(-1)});
  };
  mix(test.id);
  mix(test.op->name);
  for (std::size_t i = 0; i < test.attributes.values().size(); ++i) {
    const AttributeSpec& spec = test.attributes.schema()[i];
    const AttributeValue& value = test.attributes.values()[i];
    if (is_gained_attribute(test.op->name, spec.name) && value == spec.default_value) continue;
    std::visit(
        [&]<typename T>(const T& held) {
          if constexpr (std::is_arithmetic_v<T>) {
            mix(std::array{held});
          } else if constexpr (std::is_same_v<T, Words>) {
            std::ranges::for_each(held, mix);
          } else if constexpr (!std::is_same_v<T, std::monostate>) {
            mix(held);
          }
        },
        value);
  }
  for (const std::optional<Tensor>& input : test.inputs) {
    if (!input) continue;
    mix_form(input->type(), input->quantization);
    mix(input->shape());
    mix(input->bytes());
    if (input->constant) mix(std::array{true});
  }
  for (const OutputDeclaration& output : test.outputs) mix_form(output.type, output.quantization);
  if (test.sweep) mix(std::array{test.sweep->first, test.sweep->count});
  for (const Case& earlier : test.earlier) mix(std::array{fingerprint_of(earlier)});
  return hash;
}

std::string to_text(Digest digest) { return fmt::format("{:016x}", digest.value); }

Digest read_digest(Json json) {
  const std::string digits(json.string("\"digest\""));
  const char* end = digits.data() + digits.size();
  Digest digest{};
  if (digits.size() != 16 || std::from_chars(digits.data(), end, digest.value, 16).ptr != end) {
    json.fail_wanting("\"digest\"", "16 hexadecimal digits");
  }
  return digest;
}

}  // namespace assay
