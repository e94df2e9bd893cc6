// A block of a sweep, from the runner's request to the kit's reply, against its kernel alone.
#include <hwy/targets.h>

#include <algorithm>
#include <numeric>

#include "conformance/backends/simd/backend.h"
#include "conformance/backends/simd/benchmarks/contest.h"
#include "conformance/backends/simd/benchmarks/loopback.h"
#include "conformance/backends/simd/ops/arith/subf/kernels.h"
#include "conformance/link/request.h"
#include "reference/registry/descriptors.h"
#include "vectors/format/digest.h"

namespace assay::simd {
namespace {

constexpr std::size_t kRow = 65536;  // the runner's longest
constexpr std::size_t kRows = 64;    // a block of the suite exhaustive
constexpr std::uint16_t kFirstA = 0x3c00;

std::string request_for(const Case& swept, const assay_backend& backend) {
  std::size_t entry = 0;
  while (backend.ops[entry].name != swept.op->name) ++entry;
  return framed(encode_sweep(swept, kRow, {entry}, placements_for(swept, {})[kAlignedRun]));
}

// The first row stands for all. Made beforehand, the others would come from a slower cache than the
// sweep's do, which would flatter it.
std::function<void()> kernel_alone(decltype(&subf_f16) kernel) {
  const auto a = random_buffer(2 * kRow);
  const auto b = random_buffer(2 * kRow);
  const auto y = random_buffer(2 * kRow);
  std::fill_n(static_cast<std::uint16_t*>(a.get()), kRow, kFirstA);
  std::iota(static_cast<std::uint16_t*>(b.get()), static_cast<std::uint16_t*>(b.get()) + kRow, 0);
  return [=] {
    for (std::size_t row = 0; row < kRows; ++row) kernel(a.get(), b.get(), y.get(), kRow);
  };
}

Contest contest(const FloatFormat& format, decltype(&subf_f16) kernel) {
  const ElementType type = ElementType::floating(format);
  const std::string name = "sweep/" + type.name();
  Case swept(arith::subf::descriptor());
  swept.inputs = {Tensor(type, {0}), Tensor(type, {0})};
  swept.sweep = {kFirstA * kRow, kRows * kRow};
  const assay_backend backend = make_backend("simd", hwy::SupportedAndGeneratedTargets().front());
  const auto sweep = [backend, request = request_for(swept, backend),
                      arena = random_buffer(kLoopbackArena)] {
    return serve(backend, request, arena.get());
  };
  if (reply_in(sweep()).of_run(0).digest != reference_digest(swept)) stop_for_different_work(name);
  return {name, "kernel", 1.0 / 3, kRows * kRow, sweep, kernel_alone(kernel)};
}

}  // namespace

std::vector<Contest> sweep_contests() {
  return {contest(kHalf, subf_f16), contest(kBrainFloat, subf_bf16)};
}

}  // namespace assay::simd
