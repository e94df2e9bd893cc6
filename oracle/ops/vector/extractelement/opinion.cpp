// A second opinion on vector.extractelement, from Eigen's indexing. Lanes are moved as bytes, so
// every bit of a NaN survives.
#include <Eigen/Core>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <system_error>
#include <vector>

#include "oracle/opinion/question.h"
#include "oracle/opinion/refusal.h"
#include "oracle/ops/arith/subf/formats.h"

namespace assay::opinion::vector::extractelement {
namespace {

using Position = __uint128_t;
constexpr unsigned kWidestPosition = 128;

// N, if `type` is `prefix` followed by N.
std::optional<unsigned> width_after(std::string_view prefix, std::string_view type) {
  if (!type.starts_with(prefix)) return std::nullopt;
  const char* end = type.data() + type.size();
  unsigned width = 0;
  const auto [stop, error] = std::from_chars(type.data() + prefix.size(), end, width);
  if (error != std::errc{} || stop != end) return std::nullopt;
  return width;
}

std::optional<unsigned> signless_width(std::string_view type) {
  if (type == "index") return 64;
  return width_after("i", type);
}

bool is_element_type(std::string_view type) {
  return signless_width(type) || width_after("si", type) || width_after("ui", type) ||
         subf::find_format(type) != nullptr;
}

Position read_unsigned(const Operand& position, unsigned width) {
  const auto* bytes = static_cast<const std::uint8_t*>(position.data);
  Position value = 0;
  for (std::size_t i = position.element_size; i > 0; --i) value = value << 8 | bytes[i - 1];
  return width < kWidestPosition ? value % (Position{1} << width) : value;
}

Opinion lane_of(const Operand& vector, std::uint64_t length, Position position) {
  using Lanes = Eigen::Array<std::uint8_t, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
  Output result{{}, std::vector<std::uint8_t>(vector.element_size)};
  if (position % (Position{1} << 64) == UINT64_MAX) return computed(result);
  if (position >= length) return undefined("the position is out of range");
  const auto size = static_cast<Eigen::Index>(vector.element_size);
  const Eigen::Map<const Lanes> lanes(static_cast<const std::uint8_t*>(vector.data),
                                      static_cast<Eigen::Index>(length), size);
  Eigen::Map<Lanes>(result.data.data(), 1, size) = lanes.row(static_cast<Eigen::Index>(position));
  return computed(result);
}

// The index -1 gives poison, which any bits refine: the result is computed, and zero.
Opinion answer(const Question& question) {
  if (!question.has_operands(1, 1) || !question.keeps_its_type())
    return rejected("it takes a vector and perhaps a position, and keeps the type");
  const Operand& vector = question.input(0);
  const Operand* position = question.optional_input(1);
  if (!is_element_type(vector.type) || !vector.scales.empty())
    return rejected("the elements are neither integers nor floats");
  if (vector.shape.size() > 1) return rejected("the vector has more than one axis");
  if (vector.shape.empty()) {
    if (position != nullptr) return rejected("a 0-D vector takes no position");
    return lane_of(vector, 1, 0);
  }
  if (vector.shape[0] < 1) return rejected("the vector has no elements");
  if (position == nullptr) return rejected("a 1-D vector needs a position");
  if (!position->shape.empty()) return rejected("the position is not a scalar");
  const std::optional<unsigned> width = signless_width(position->type);
  if (!width || !position->scales.empty())
    return rejected("the position is neither a signless integer nor an index");
  if (*width > kWidestPosition) return rejected("the position has more than 128 bits");
  return lane_of(vector, vector.shape[0], read_unsigned(*position, *width));
}

}  // namespace

Methods methods() { return {{answer}}; }

}  // namespace assay::opinion::vector::extractelement
