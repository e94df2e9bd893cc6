#include <cfenv>
#include <cfloat>
#include <cstddef>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "oracle/formulas/shapes.h"
#include "oracle/opinion/opinion.h"
#include "oracle/opinion/refusal.h"
#include "oracle/ops/arith/subf/formats.h"
#include "oracle/ops/arith/subf/operands.h"
#include "oracle/ops/arith/subf/opinion.h"
#include "oracle/ops/arith/subf/rounding.h"

namespace assay::opinion {
namespace {

using subf::Rounding;

std::optional<int> host_mode(Rounding rounding) {
  switch (rounding) {
    case Rounding::to_nearest_even: return FE_TONEAREST;
    case Rounding::downward: return FE_DOWNWARD;
    case Rounding::upward: return FE_UPWARD;
    case Rounding::toward_zero: return FE_TOWARDZERO;
    case Rounding::to_nearest_away: break;
  }
  return std::nullopt;
}

// Starts from the default environment, as the caller's may trap or flush subnormals.
class RoundingScope {
 public:
  explicit RoundingScope(int mode) {
    std::fegetenv(&saved_);
    std::fesetenv(FE_DFL_ENV);
    std::fesetround(mode);
  }
  RoundingScope(const RoundingScope&) = delete;
  RoundingScope& operator=(const RoundingScope&) = delete;
  ~RoundingScope() { std::fesetenv(&saved_); }

 private:
  std::fenv_t saved_{};
};

template <typename Float>
Float value_at(const Operand& x, std::size_t lane) {
  const subf::Code code = subf::code_at(x, lane);
  Float value{};
  std::memcpy(&value, &code, sizeof value);
  return value;
}

// `kUsedBytes` leaves out padding, which may hold anything.
template <typename Float, std::size_t kUsedBytes = sizeof(Float)>
Opinion subtract(const Operand& a, const Operand& b, int mode) {
  Output result = subf::zeros_like(a);
  const std::size_t count = lane_count(a.shape);
  const RoundingScope scope(mode);
  for (std::size_t lane = 0; lane < count; ++lane) {
    // Compilers take the mode for a constant. Volatile on both sides holds the subtraction between
    // the calls that change it.
    const volatile auto left = value_at<Float>(a, lane);
    const volatile auto right = value_at<Float>(b, lane);
    const volatile Float stored = left - right;
    const Float difference = stored;
    std::memcpy(&result.data[lane * a.element_size], &difference, kUsedBytes);
  }
  return computed(std::move(result));
}

}  // namespace

Opinion subf_by_hardware(const Operand& a, const Operand& b, std::string_view rounding) {
  if (const auto refusal = subf::refusal(a, b, rounding)) return *refusal;
  const std::optional<int> mode = host_mode(*subf::find_rounding(rounding));
  if (!mode) return beyond_limits("the host cannot round " + std::string(rounding));
  if (a.type == "f32") return subtract<float>(a, b, *mode);
  if (a.type == "f64") return subtract<double>(a, b, *mode);
#if (defined(__x86_64__) || defined(__i386__)) && LDBL_MANT_DIG == 64
  if (a.type == "f80") return subtract<long double, 10>(a, b, *mode);
#endif
#ifdef __SIZEOF_FLOAT128__
  if (a.type == "f128") return subtract<__float128>(a, b, *mode);
#endif
  return beyond_limits("the host has no " + a.type);
}

}  // namespace assay::opinion
