#include <array>
#include <bit>
#include <cfloat>
#include <cstdio>
#include <cstdlib>
#include <span>

#include "conformance/backends/simd/benchmarks/contest.h"
#include "conformance/backends/simd/ops/tfl/sub/parameters.h"
#include "conformance/backends/xnnpack/library.h"

namespace assay::simd {
namespace {

constexpr std::size_t kElements = 65536;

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

template <typename T>
std::function<void()> running(const xnnpack::Binary& binary, const Buffers<T>& buffers) {
  return [buffers, kernel = xnnpack::binary_kernel(binary)] {
    kernel({buffers.a(), buffers.b(), buffers.y()});
  };
}

Contest i8_contest(const std::string& name, double target, Affine a, Affine b, Affine y) {
  const Buffers<std::int8_t> buffers;
  const auto scale = [](Affine affine) { return xnnpack::Scale{affine.scale, affine.zero}; };
  const xnnpack::Binary theirs{xnnpack::Binary::Kind::subtract_i8,
                               {{kElements}, scale(a)},
                               {{kElements}, scale(b)},
                               kElements,
                               scale(y)};
  const QuantizedSub params = derive_parameters({a, b, y, INT8_MIN, INT8_MAX}).params;
  return {"sub/i8/" + name,
          "XNNPACK",
          target,
          kElements,
          [=] { sub_i8(buffers.operands(), params); },
          running(theirs, buffers)};
}

Contest f32_contest() {
  const Buffers<float> buffers;
  for (float* operand : {buffers.a(), buffers.b()}) {
    for (float& value : std::span(operand, kElements))
      value = static_cast<float>(std::bit_cast<std::int32_t>(value)) * 0x1p-28F;
  }
  const xnnpack::Binary theirs{xnnpack::Binary::Kind::subtract_f32,
                               {{kElements}},
                               {{kElements}},
                               kElements,
                               {},
                               {-FLT_MAX, FLT_MAX}};
  return {"sub/f32",
          "XNNPACK",
          0.95,
          kElements,
          [=] { sub_f32(buffers.operands(), -FLT_MAX, FLT_MAX); },
          running(theirs, buffers)};
}

}  // namespace

std::vector<Contest> sub_contests() {
  if (!xnnpack::initialize()) {
    std::fputs("this processor lacks what XNNPACK needs\n", stderr);
    std::exit(2);
  }
  return {i8_contest("model-scales", 0.7, {0.0235294F, -128}, {0.0391726F, 4}, {0.0517389F, -33}),
          i8_contest("model-scales-fine-output", 0.7, {0.1043512F, 11}, {0.0872231F, -9},
                     {0.0361908F, 2}),
          i8_contest("ties-decimal", 0.5, {0.05F, 3}, {0.03F, -7}, {0.06F, 2}),
          i8_contest("ties-powers-of-two", 0.5, {1, 0}, {1, 0}, {2, 0}), f32_contest()};
}

}  // namespace assay::simd
