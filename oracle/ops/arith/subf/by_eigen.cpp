#include <Eigen/Core>
#include <cstring>
#include <string_view>
#include <utility>

#include "oracle/formulas/shapes.h"
#include "oracle/opinion/opinion.h"
#include "oracle/opinion/refusal.h"
#include "oracle/ops/arith/subf/operands.h"
#include "oracle/ops/arith/subf/opinion.h"

namespace assay::opinion {
namespace {

template <typename Float>
Opinion subtract(const Operand& a, const Operand& b) {
  using Lanes = Eigen::Array<Float, Eigen::Dynamic, 1>;
  Output result = subf::zeros_like(a);
  if (result.data.empty()) return computed(std::move(result));
  const Eigen::Index count = lane_count(a.shape);
  const Eigen::Map<const Lanes> left(static_cast<const Float*>(a.data), count);
  const Eigen::Map<const Lanes> right(static_cast<const Float*>(b.data), count);
  const Lanes difference = left - right;
  std::memcpy(result.data.data(), difference.data(), result.data.size());
  return computed(std::move(result));
}

}  // namespace

Opinion subf_by_eigen(const Operand& a, const Operand& b, std::string_view rounding) {
  if (const auto refusal = subf::refusal(a, b, rounding)) return *refusal;
  if (rounding != "to_nearest_even") return beyond_limits("Eigen rounds to nearest even");
  // Eigen subtracts the 16-bit types as floats. Rounding twice is harmless there, because a float
  // has at least two bits more than twice their precision.
  if (a.type == "f16") return subtract<Eigen::half>(a, b);
  if (a.type == "bf16") return subtract<Eigen::bfloat16>(a, b);
  if (a.type == "f32") return subtract<float>(a, b);
  if (a.type == "f64") return subtract<double>(a, b);
  return beyond_limits("Eigen has no " + a.type);
}

}  // namespace assay::opinion
