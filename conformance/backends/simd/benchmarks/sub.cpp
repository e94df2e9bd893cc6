#include <xnnpack.h>

#include <array>
#include <bit>
#include <cfloat>
#include <cstdio>
#include <cstdlib>
#include <span>

#include "conformance/backends/simd/benchmarks/contest.h"
#include "conformance/backends/simd/ops/tfl/sub/parameters.h"

namespace assay::simd {
namespace {

constexpr std::size_t kElements = 65536;

void require(xnn_status status) {
  if (status == xnn_status_success) return;
  std::fprintf(stderr, "XNNPACK failed with status %d\n", static_cast<int>(status));
  std::exit(2);
}

template <typename T>
struct Buffers {
  T* a() const { return static_cast<T*>(memory[0].get()); }
  T* b() const { return static_cast<T*>(memory[1].get()); }
  T* y() const { return static_cast<T*>(memory[2].get()); }

  BinaryOperands operands() const {
    Loops<2> loops;
    loops.add_outer({kElements, {1, 1}});
    return {loops, a(), b(), y()};
  }

  std::array<std::shared_ptr<void>, 3> memory{random_buffer(kElements * sizeof(T)),
                                              random_buffer(kElements * sizeof(T)),
                                              random_buffer(kElements * sizeof(T))};
};

std::function<void()> running(xnn_operator_t op) {
  return [owned = std::shared_ptr<xnn_operator>(op, xnn_delete_operator)] {
    require(xnn_run_operator(owned.get(), nullptr));
  };
}

Contest i8_contest(const std::string& name, double target, Affine a, Affine b, Affine y) {
  const Buffers<std::int8_t> buffers;
  const auto zero = [](Affine affine) { return static_cast<std::int8_t>(affine.zero); };
  xnn_operator_t op = nullptr;
  require(xnn_create_subtract_nd_qs8(zero(a), a.scale, zero(b), b.scale, zero(y), y.scale, INT8_MIN,
                                     INT8_MAX, 0, &op));
  require(xnn_setup_subtract_nd_qs8(op, 1, &kElements, 1, &kElements, buffers.a(), buffers.b(),
                                    buffers.y(), nullptr));
  const QuantizedSub params = derive_parameters({a, b, y, INT8_MIN, INT8_MAX}).params;
  return {
      "sub/i8/" + name, "XNNPACK", target, kElements, [=] { sub_i8(buffers.operands(), params); },
      running(op)};
}

Contest f32_contest() {
  const Buffers<float> buffers;
  for (float* operand : {buffers.a(), buffers.b()}) {
    for (float& value : std::span(operand, kElements))
      value = static_cast<float>(std::bit_cast<std::int32_t>(value)) * 0x1p-28F;
  }
  xnn_operator_t op = nullptr;
  require(xnn_create_subtract_nd_f32(-FLT_MAX, FLT_MAX, 0, &op));
  require(xnn_setup_subtract_nd_f32(op, 1, &kElements, 1, &kElements, buffers.a(), buffers.b(),
                                    buffers.y(), nullptr));
  return {"sub/f32",
          "XNNPACK",
          0.95,
          kElements,
          [=] { sub_f32(buffers.operands(), -FLT_MAX, FLT_MAX); },
          running(op)};
}

}  // namespace

std::vector<Contest> sub_contests() {
  require(xnn_initialize(nullptr));
  return {i8_contest("model-scales", 0.7, {0.0235294F, -128}, {0.0391726F, 4}, {0.0517389F, -33}),
          i8_contest("model-scales-fine-output", 0.7, {0.1043512F, 11}, {0.0872231F, -9},
                     {0.0361908F, 2}),
          i8_contest("ties-decimal", 0.25, {0.05F, 3}, {0.03F, -7}, {0.06F, 2}),
          i8_contest("ties-powers-of-two", 0.25, {1, 0}, {1, 0}, {2, 0}), f32_contest()};
}

}  // namespace assay::simd
