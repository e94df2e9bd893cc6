// Debian's XNNPACK, called as an operator library. It has no slice, and for i8 no softmax and
// no average over windows.
#include <array>
#include <cstdio>
#include <string_view>

#include "assay/host.h"
#include "conformance/backends/adapter/shapes.h"
#include "conformance/backends/xnnpack/layers.h"
#include "conformance/backends/xnnpack/operands.h"

namespace assay::xnnpack {
namespace {

using Kind = Binary::Kind;

std::string_view type_of(Kind kind) {
  if (kind == Kind::subtract_f32) return "f32";
  return kind == Kind::subtract_ui8 ? "ui8" : "i8";
}

template <Kind kind>
adapter::Kernel binary(assay_call* call) {
  adapter::require_operands(call, 2, 2);
  const auto operand = [](const assay_tensor& x) {
    return Binary::Operand{{x.shape, x.shape + x.rank}, scale_of(x, type_of(kind))};
  };
  const assay_tensor& a = call->inputs[0];
  const assay_tensor& b = call->inputs[1];
  const assay_tensor& y = call->outputs[0];
  // The library sizes no output, and that of an invalid case comes with no room.
  const std::vector<std::int32_t> shape = adapter::broadcast_shape(a, b);
  Binary asked{kind, operand(a), operand(b), 0, scale_of(y, type_of(kind)), bounds_of(call)};
  if (!assay_shape_output(call, 0, shape.size(), shape.data())) return nullptr;
  asked.results = y.count;
  return binary_kernel(asked);
}

// XNNPACK documents these: six axes, and ratios of scales from 2^-10, or 2^-16 for a product, to
// below 2^8.
constexpr const char* kQuantizedLimits = "rank<=6 least_ratio>=-10 greatest_ratio<=7";
constexpr std::array<assay_op, 5> kBinaryOps{{
    {"tfl.sub", run_clamped<binary<Kind::subtract_f32>>, "f32", "rank<=6"},
    {"tfl.sub", run_clamped<binary<Kind::subtract_i8>>, "i8", kQuantizedLimits},
    {"tfl.sub", run_clamped<binary<Kind::subtract_ui8>>, "ui8", kQuantizedLimits},
    {"tfl.add", run_clamped<binary<Kind::add_i8>>, "i8", kQuantizedLimits},
    {"tfl.mul", run_clamped<binary<Kind::multiply_i8>>, "i8",
     "rank<=6 least_ratio>=-16 greatest_ratio<=7"},
}};

}  // namespace
}  // namespace assay::xnnpack

int main() {
  if (!assay::xnnpack::initialize()) {
    std::fputs("this processor lacks what XNNPACK needs\n", stderr);
    return 2;
  }
  std::vector<assay_op> ops = assay::xnnpack::layer_ops();
  ops.insert(ops.begin(), assay::xnnpack::kBinaryOps.begin(), assay::xnnpack::kBinaryOps.end());
  const assay_backend backend{.name = "xnnpack",
                              .ops = ops.data(),
                              .op_count = ops.size(),
                              .over_read = assay::xnnpack::over_read()};
  return assay_serve_stdio(&backend);
}
