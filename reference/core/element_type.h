#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "reference/numeric/float_format.h"

namespace assay {

// An MLIR scalar type: iN, siN or uiN up to 128 bits, index, or one of the float formats.
class ElementType {
 public:
  static constexpr int kMaxWidth = 128;

  static constexpr ElementType signless(int width) { return {Kind::signless, width}; }
  static constexpr ElementType unsigned_integer(int width) { return {Kind::unsigned_int, width}; }
  static constexpr ElementType index() { return {Kind::index, 64}; }
  static constexpr ElementType floating(const FloatFormat& format) {
    std::size_t position = 0;
    while (kFloatFormats.at(position).name != format.name) ++position;
    return {Kind::floating, format.width(), position};
  }

  // In any letter case.
  static std::optional<ElementType> named(std::string_view name);

  std::string name() const;
  constexpr int width() const { return width_; }
  constexpr bool is_float() const { return kind_ == Kind::floating; }
  constexpr const FloatFormat& format() const { return kFloatFormats.at(format_); }

  // A lane is stored in the low bits of 1, 2, 4, 8 or 16 little-endian bytes; the rest are zero.
  constexpr std::size_t bytes() const { return std::bit_ceil((width_ + 7U) / 8U); }
  constexpr Bits mask() const { return ~Bits{0} >> (kMaxWidth - width_); }

  // Signless integers read as signed, except i1, which is 0 or 1.
  constexpr bool is_signed() const {
    return kind_ == Kind::signless ? width_ > 1 : kind_ != Kind::unsigned_int;
  }

  // These three are for integers whose values all fit int64_t.
  constexpr std::int64_t min() const { return is_signed() ? -max() - 1 : 0; }
  constexpr std::int64_t max() const {
    return static_cast<std::int64_t>(is_signed() ? mask() >> 1 : mask());
  }
  constexpr std::int64_t integer(Bits bits) const {
    const int unused = is_signed() ? 64 - width_ : 0;
    return static_cast<std::int64_t>(static_cast<std::uint64_t>(bits) << unused) >> unused;
  }

  // A lane as people read it: "-3", or "1.5 (0x3fc00000)".
  std::string describe(Bits bits) const;

  constexpr bool operator==(const ElementType&) const = default;

 private:
  enum class Kind : std::uint8_t { signless, signed_int, unsigned_int, index, floating };

  constexpr ElementType(Kind kind, int width, std::size_t format = 0)
      : kind_(kind),
        width_(static_cast<std::uint8_t>(width)),
        format_(static_cast<std::uint8_t>(format)) {}

  Kind kind_;
  std::uint8_t width_;
  std::uint8_t format_;
};

inline constexpr ElementType kI1 = ElementType::signless(1);
inline constexpr ElementType kI4 = ElementType::signless(4);
inline constexpr ElementType kI8 = ElementType::signless(8);
inline constexpr ElementType kI16 = ElementType::signless(16);
inline constexpr ElementType kI32 = ElementType::signless(32);
inline constexpr ElementType kI64 = ElementType::signless(64);
inline constexpr ElementType kIndex = ElementType::index();
inline constexpr ElementType kUI8 = ElementType::unsigned_integer(8);
inline constexpr ElementType kUI32 = ElementType::unsigned_integer(32);
inline constexpr ElementType kF16 = ElementType::floating(kHalf);
inline constexpr ElementType kF32 = ElementType::floating(kSingle);
inline constexpr ElementType kF64 = ElementType::floating(kDouble);

}  // namespace assay
