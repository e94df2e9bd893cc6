#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "reference/core/element_type.h"
#include "reference/core/shape.h"

namespace assay {

static_assert(std::endian::native == std::endian::little, "lanes are stored as the host has them");

inline constexpr std::size_t kMaxTensorBytes = std::size_t{128} << 20;

// Lane q stands for scale * (q - zero_point). The two lists have one length.
struct Quantization {
  std::vector<float> scales;
  std::vector<std::int32_t> zero_points;
  std::optional<int> axis;  // set when there is a scale for each index of that axis

  static Quantization per_tensor(float scale, std::int32_t zero_point) {
    return {{scale}, {zero_point}, std::nullopt};
  }

  std::string describe() const;

  // By bits, so that it is an equivalence even for NaN.
  bool operator==(const Quantization& other) const;
};

class Tensor {
 public:
  // All lanes are zero. Throws Error past the limits on rank, extent or size.
  Tensor(ElementType type, Shape shape, std::optional<Quantization> quantized = std::nullopt);

  ElementType type() const { return type_; }
  const Shape& shape() const { return shape_; }
  std::size_t rank() const { return shape_.size(); }
  std::size_t size() const { return bytes_.size() >> std::countr_zero(lane_bytes_); }
  std::span<const std::uint8_t> bytes() const { return bytes_; }
  std::span<std::uint8_t> bytes() { return bytes_; }

  Bits bits(std::size_t lane) const {
    switch (lane_bytes_) {
      case 1: return load<std::uint8_t>(lane);
      case 2: return load<std::uint16_t>(lane);
      case 4: return load<std::uint32_t>(lane);
      case 8: return load<std::uint64_t>(lane);
      default: return load<Bits>(lane);
    }
  }

  // Keeps the low bits that the type holds.
  void set_bits(std::size_t lane, Bits bits) {
    bits &= type_.mask();
    switch (lane_bytes_) {
      case 1: store<std::uint8_t>(lane, bits); break;
      case 2: store<std::uint16_t>(lane, bits); break;
      case 4: store<std::uint32_t>(lane, bits); break;
      case 8: store<std::uint64_t>(lane, bits); break;
      default: store<Bits>(lane, bits);
    }
  }

  std::int64_t integer(std::size_t lane) const { return type_.integer(bits(lane)); }
  std::vector<std::int64_t> integers() const;
  void set_integer(std::size_t lane, std::int64_t value) { set_bits(lane, value); }

  std::string describe_lane(std::size_t lane) const { return type_.describe(bits(lane)); }
  std::string describe_type() const;  // "i8[2, 3]"

  bool operator==(const Tensor&) const = default;

  std::optional<Quantization> quantization;
  bool constant = false;

 private:
  template <typename Storage>
  Storage load(std::size_t lane) const {
    Storage value;
    std::memcpy(&value, &bytes_[lane * sizeof value], sizeof value);
    return value;
  }

  template <typename Storage>
  void store(std::size_t lane, Bits bits) {
    const auto value = static_cast<Storage>(bits);
    std::memcpy(&bytes_[lane * sizeof value], &value, sizeof value);
  }

  ElementType type_;
  std::size_t lane_bytes_;
  Shape shape_;
  std::vector<std::uint8_t> bytes_;
};

}  // namespace assay
