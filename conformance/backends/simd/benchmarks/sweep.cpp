// A block of a sweep, from the runner's request to the kit's reply, against its kernel alone.
#include <hwy/targets.h>

#include <algorithm>
#include <numeric>

#include "conformance/backends/simd/backend.h"
#include "conformance/backends/simd/benchmarks/contest.h"
#include "conformance/backends/simd/ops/arith/subf/kernels.h"
#include "conformance/kit/src/protocol.h"
#include "conformance/runner/frames.h"
#include "conformance/runner/reply.h"
#include "conformance/runner/request.h"
#include "reference/ops/arith/subf/descriptor.h"
#include "vectors/format/digest.h"

namespace assay::simd {
namespace {

constexpr std::size_t kRow = 65536;  // the runner's longest
constexpr std::size_t kRows = 64;    // a block of the suite exhaustive
constexpr std::uint16_t kFirstA = 0x3c00;
constexpr std::size_t kArenaSize = 1 << 20;

struct Wire {
  std::string_view to_backend;
  std::string to_host;
};

std::size_t read_wire(void* context, std::uint8_t* bytes, std::size_t capacity) {
  std::string_view& rest = static_cast<Wire*>(context)->to_backend;
  const std::size_t count = rest.copy(reinterpret_cast<char*>(bytes), capacity);
  rest.remove_prefix(count);
  return count;
}

bool write_wire(void* context, const std::uint8_t* bytes, std::size_t count) {
  static_cast<Wire*>(context)->to_host.append(reinterpret_cast<const char*>(bytes), count);
  return true;
}

std::string serve(const assay_backend& backend, std::string_view frames, void* arena) {
  Wire wire{frames, {}};
  const assay_port port{read_wire, write_wire, &wire, arena, kArenaSize};
  assay_serve(&backend, &port);
  return wire.to_host;
}

std::string request_for(const Case& swept, const assay_backend& backend) {
  std::size_t entry = 0;
  while (backend.ops[entry].name != swept.op->name) ++entry;
  const Placement aligned = placements_for(swept, {})[kAlignedRun];
  std::string frames;
  append_frames(frames, {ASSAY_REQUEST, 1}, encode_sweep(swept, kRow, {entry}, aligned),
                ASSAY_GREATEST_FRAME_LIMIT);
  return frames;
}

std::optional<Digest> digest_in(std::string_view frames) {
  FrameReader reader;
  reader.read(frames);  // the greeting
  return read_reply(reader.read(frames).value().payload).of_run(0).digest;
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
                      arena = random_buffer(kArenaSize)] {
    return serve(backend, request, arena.get());
  };
  if (digest_in(sweep()) != reference_digest(swept)) stop_for_different_work(name);
  return {name, "kernel", 1.0 / 3, kRows * kRow, sweep, kernel_alone(kernel)};
}

}  // namespace

std::vector<Contest> sweep_contests() {
  return {contest(kHalf, subf_f16), contest(kBrainFloat, subf_bf16)};
}

}  // namespace assay::simd
