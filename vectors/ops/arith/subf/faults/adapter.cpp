// The arithmetic is right, and is called wrongly.
#include <cstddef>
#include <optional>
#include <string_view>
#include <utility>

#include "vectors/ops/arith/subf/faults/kernel.h"

namespace assay::arith::subf {
namespace {

Steps swapped(Lane& lane) {
  std::swap(lane.a, lane.b);
  return lane.right();
}

Fault::Run taking(std::string_view format, std::string_view neighbour) {
  const SoftFloat<Bits> arithmetic(ElementType::named(neighbour)->format());
  return computing(in_format(format), [arithmetic](const Lane& lane) {
    return arithmetic.subtract(lane.a, lane.b, lane.job.rounding);
  });
}

bool fills_several_bytes(const Job& job) {
  return job.type.bytes() > 1 && std::cmp_equal(job.type.width(), 8 * job.type.bytes());
}

Steps byte_swapped(Lane& lane) {
  const auto reversed = [&](Bits code) {
    Bits result = 0;
    for (std::size_t i = 0; i < lane.job.type.bytes(); ++i, code >>= 8)
      result = result << 8 | (code & 0xff);
    return result;
  };
  lane.a = reversed(lane.a);
  lane.b = reversed(lane.b);
  Steps steps = lane.right();
  steps.result = reversed(steps.result);
  return steps;
}

std::optional<FaultEffect> rejecting_b11(const Case& valid, Trace* /*trace*/) {
  if (valid.inputs[0]->type().format().name != "f8E4M3B11FNUZ") return std::nullopt;
  return FaultEffect::suffers(Misbehaviour::rejects);
}

}  // namespace

Faults adapter_faults() {
  return {
      {"subf-swapped", "the operands are swapped: b - a", computing(everywhere, swapped)},
      {"subf-bf16-as-f16", "bf16 is taken for f16", taking("bf16", "f16")},
      {"subf-fn-as-ieee", "f8E4M3FN is taken for f8E4M3, whose top binade is infinity and NaNs",
       taking("f8E4M3FN", "f8E4M3")},
      {"subf-byte-order", "lanes are read and written big-endian",
       computing(fills_several_bytes, byte_swapped)},
      {"subf-unknown-type", "f8E4M3B11FNUZ is missing from the table of types", rejecting_b11},
  };
}

}  // namespace assay::arith::subf
