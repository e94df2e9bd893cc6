// Highway compiles this file once for each instruction set, by including it again.
#include "conformance/backends/simd/routines/lanewise/kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "conformance/backends/simd/routines/lanewise/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "conformance/backends/simd/routines/binary/rows-inl.h"
#include "conformance/backends/simd/routines/rescale-inl.h"

HWY_BEFORE_NAMESPACE();
namespace assay::simd::HWY_NAMESPACE {
namespace {

using Floats = hn::Rebind<float, Wide>;

struct ProductBlock {
  static std::size_t lanes() { return hn::Lanes(Wide()); }

  HWY_INLINE void operator()(const std::int8_t* a, const std::int8_t* b, std::int8_t* y) const {
    const Multiplier& by = product.multiplier;
    const WideVector x = hn::Mul(hn::Sub(load_wide(a), wide(product.a_zero)),
                                 hn::Sub(load_wide(b), wide(product.b_zero)));
    const WideVector scaled = rescale(x, wide(by.left_shift()), wide(by.mantissa),
                                      wide(by.first_shift()), wide(by.last_shift()));
    hn::StoreU(to_bytes(scaled, product.range), Bytes(), y);
  }

  QuantizedProduct product;
};

HWY_INLINE void convert(const float* x, std::int8_t* y, Affine affine) {
  const Floats d;
  const auto quotient = hn::Div(hn::LoadU(d, x), hn::Set(d, affine.scale));
  const auto limit = hn::Set(d, 256);  // saturates at any zero point, and stands in for a NaN
  const auto size = hn::IfThenElse(hn::Lt(hn::Abs(quotient), limit), hn::Abs(quotient), limit);
  // A whole half would carry the float just below a half up to 1.
  const auto raised = hn::CopySignToAbs(hn::Add(size, hn::Set(d, 0x1.fffffep-2F)), quotient);
  hn::StoreU(to_bytes(hn::ConvertTo(Wide(), raised), {affine.zero, INT8_MIN, INT8_MAX}), Bytes(),
             y);
}

HWY_INLINE void convert(const std::int8_t* x, float* y, Affine affine) {
  const Floats d;
  const auto steps = hn::ConvertTo(d, hn::Sub(load_wide(x), wide(affine.zero)));
  hn::StoreU(hn::Mul(steps, hn::Set(d, affine.scale)), d, y);
}

// The lanes after the last whole vector go through padded copies.
template <typename From, typename To>
void convert_all(const From* x, To* y, std::size_t count, Affine affine) {
  const std::size_t lanes = hn::Lanes(Wide());
  const std::size_t whole = count - count % lanes;
  for (std::size_t i = 0; i < whole; i += lanes) convert(x + i, y + i, affine);
  std::array<From, hn::MaxLanes(Wide())> x_copies{};
  std::array<To, hn::MaxLanes(Wide())> y_copies;
  std::copy(x + whole, x + count, x_copies.begin());
  convert(x_copies.data(), y_copies.data(), affine);
  std::copy_n(y_copies.begin(), count - whole, y + whole);
}

void product_rows(const BinaryOperands& operands, const QuantizedProduct& product) {
  run_rows<std::int8_t>(operands, ProductBlock{product});
}
void quantize_row(const float* x, std::int8_t* y, std::size_t count, Affine affine) {
  convert_all(x, y, count, affine);
}
void dequantize_row(const std::int8_t* x, float* y, std::size_t count, Affine affine) {
  convert_all(x, y, count, affine);
}

}  // namespace
}  // namespace assay::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace assay::simd {

HWY_EXPORT(product_rows);
HWY_EXPORT(quantize_row);
HWY_EXPORT(dequantize_row);

void mul_i8(const BinaryOperands& operands, const QuantizedProduct& product) {
  HWY_DYNAMIC_DISPATCH(product_rows)(operands, product);
}
void quantize_f32(const float* x, std::int8_t* y, std::size_t count, Affine affine) {
  HWY_DYNAMIC_DISPATCH(quantize_row)(x, y, count, affine);
}
void dequantize_i8(const std::int8_t* x, float* y, std::size_t count, Affine affine) {
  HWY_DYNAMIC_DISPATCH(dequantize_row)(x, y, count, affine);
}

}  // namespace assay::simd
#endif
