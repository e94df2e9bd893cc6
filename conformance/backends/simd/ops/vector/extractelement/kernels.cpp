// Highway compiles this file once for each instruction set, by including it again.
//
// Lanes move as bytes, so one shuffle serves every type and no NaN is quieted on the way.
#include "conformance/backends/simd/ops/vector/extractelement/kernels.h"

#include <array>
#include <cstdint>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "conformance/backends/simd/ops/vector/extractelement/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace assay::simd::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Byte = std::uint8_t;

#if HWY_TARGET == HWY_SCALAR
void extract_bytes(const Byte* from, std::size_t /*total*/, std::size_t offset, std::size_t size,
                   void* to) {
  std::memcpy(to, from + offset, size);
}
#else
// The last block overlaps the one before, and a vector shorter than a block is padded.
void extract_bytes(const Byte* from, std::size_t total, std::size_t offset, std::size_t size,
                   void* to) {
  constexpr std::size_t kBlock = 16;  // as far as every instruction set can shuffle bytes
  const hn::FixedTag<Byte, kBlock> d;
  std::array<Byte, kBlock> staged{};
  if (total < kBlock) {
    std::memcpy(staged.data(), from, total);
    from = staged.data();
    total = kBlock;
  }
  const std::size_t start = HWY_MIN(offset / kBlock * kBlock, total - kBlock);
  const auto rotation =
      hn::And(hn::Iota(d, static_cast<Byte>(offset - start)), hn::Set(d, Byte{kBlock - 1}));
  hn::StoreU(hn::TableLookupBytes(hn::LoadU(d, from + start), rotation), d, staged.data());
  std::memcpy(to, staged.data(), size);
}
#endif

}  // namespace
}  // namespace assay::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace assay::simd {

HWY_EXPORT(extract_bytes);

void extract_lane(const void* lanes, std::size_t count, std::size_t element_size,
                  std::size_t position, void* y) {
  const auto extract = HWY_DYNAMIC_DISPATCH(extract_bytes);
  extract(static_cast<const std::uint8_t*>(lanes), count * element_size, position * element_size,
          element_size, y);
}

}  // namespace assay::simd
#endif
