#include "reference/core/tensor.h"

#include <algorithm>
#include <utility>

#include "reference/core/error.h"
#include "reference/core/text.h"

namespace assay {

bool Quantization::operator==(const Quantization& other) const {
  const auto bits = [](float scale) { return std::bit_cast<std::uint32_t>(scale); };
  return std::ranges::equal(scales, other.scales, {}, bits, bits) &&
         zero_points == other.zero_points && axis == other.axis;
}

std::string Quantization::describe() const {
  if (scales.size() > 1) return text(scales.size(), " scales");
  return text("scale ", scales[0], ", zero point ", zero_points[0]);
}

Tensor::Tensor(ElementType type, Shape shape, std::optional<Quantization> quantized)
    : quantization(std::move(quantized)),
      type_(type),
      lane_bytes_(type.bytes()),
      shape_(std::move(shape)) {
  if (rank() > kMaxRank) throw Error(text("rank ", rank(), " is past the limit of ", kMaxRank));
  for (const std::int64_t extent : shape_) {
    if (extent < 0 || extent > kMaxExtent) {
      throw Error(text("extent ", extent, " is outside 0 to ", kMaxExtent));
    }
  }
  const std::size_t count = element_count(shape_);
  if (count > kMaxTensorBytes / lane_bytes_) {
    throw Error(text(describe_type(), " is past the limit of ", kMaxTensorBytes >> 20,
                     " MiB for one tensor"));
  }
  bytes_.resize(count * lane_bytes_);
}

std::vector<std::int64_t> Tensor::integers() const {
  std::vector<std::int64_t> all(size());
  for (std::size_t lane = 0; lane < all.size(); ++lane) all[lane] = integer(lane);
  return all;
}

std::string Tensor::describe_type() const { return text(type_.name(), shape_); }

}  // namespace assay
