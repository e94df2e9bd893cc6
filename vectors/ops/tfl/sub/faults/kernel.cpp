#include "vectors/ops/tfl/sub/faults/kernel.h"

#include <optional>
#include <utility>
#include <vector>

#include "reference/patterns/addressing.h"
#include "reference/patterns/broadcast.h"
#include "vectors/ops/tfl/sub/faults/arithmetic.h"

namespace assay::tfl::sub {
namespace {

bool stretches(const Tensor& operand, std::size_t from_right) {
  return from_right >= operand.rank() || operand.shape()[operand.rank() - 1 - from_right] == 1;
}

Job::Repeated repeated_along(const Job& job, std::size_t from_right) {
  if (stretches(job.a, from_right)) return Job::Repeated::a;
  return stretches(job.b, from_right) ? Job::Repeated::b : Job::Repeated::neither;
}

// A wrong address wraps around, to stay within the operand.
Bits load(const Tensor& operand, const Integers& steps, const Index& index) {
  std::size_t lane = 0;
  for (std::size_t axis = 0; axis < index.size(); ++axis) lane += steps[axis] * index[axis];
  return operand.bits(lane < operand.size() ? lane : lane % operand.size());
}

struct Loop {
  Bits compute(const Job& job, const Index& index, Trace* trace) const {
    Bits a = load(job.a, steps.a, index);
    Bits b = load(job.b, steps.b, index);
    if (swaps_operands) std::swap(a, b);
    if (trace) {
      trace->note("address of a", address_map(steps.a, 0), "");
      trace->note("address of b", address_map(steps.b, 0), "");
      trace->note("a", job.type().describe(a), "as loaded");
      trace->note("b", job.type().describe(b), "as loaded");
    }
    return rule(a, b, trace);
  }

  Both<Integers> steps;
  LaneRule rule;
  bool swaps_operands = false;
};

bool touches_a_lane(const Kernel& kernel, const Job& job) {
  for (std::size_t lane = 0; lane < job.lanes; ++lane) {
    if (!kernel.in_lane || kernel.in_lane(job, lane)) return true;
  }
  return false;
}

FaultEffect fill(const Kernel& kernel, const Job& job, const LaneRule& wrong_rule, Trace* trace) {
  const std::size_t rank = job.shape.size();
  const Loop right{{broadcast_steps(job.a.shape(), rank), broadcast_steps(job.b.shape(), rank)},
                   right_rule(job)};
  Loop wrong{right.steps, wrong_rule ? wrong_rule : right.rule, kernel.swaps_operands};
  if (kernel.restride) kernel.restride(job, wrong.steps);

  const auto& outputs = job.test.outputs;
  Tensor y(job.type(), job.shape, outputs.empty() ? std::nullopt : outputs[0].quantization);
  std::vector<std::size_t> unwritten;
  for_each_index(job.shape, [&](std::size_t lane, const Index& index) {
    Trace* own_trace = trace_of(trace, lane);
    if (kernel.in_lane && !kernel.in_lane(job, lane)) {
      y.set_bits(lane, right.compute(job, index, own_trace));
    } else if (kernel.skips_store) {
      unwritten.push_back(lane);
    } else if (kernel.reads_for) {
      const Index other = index_of(kernel.reads_for(job, lane) % job.lanes, job.shape);
      y.set_bits(lane, wrong.compute(job, other, own_trace));
    } else {
      y.set_bits(lane, wrong.compute(job, index, own_trace));
    }
  });
  return FaultEffect::gives(std::move(y), std::move(unwritten));
}

std::optional<FaultEffect> run(const Kernel& kernel, const Case& valid, Trace* trace) {
  const Job job(valid);
  if (kernel.applies && !kernel.applies(job)) return std::nullopt;
  if (kernel.misbehaviour != Misbehaviour::none) return FaultEffect::suffers(kernel.misbehaviour);
  const LaneRule rule = kernel.arithmetic ? kernel.arithmetic(job) : LaneRule{};
  if ((kernel.arithmetic && !rule) || !touches_a_lane(kernel, job)) return std::nullopt;
  return fill(kernel, job, rule, trace);
}

}  // namespace

Job::Job(const Case& valid)
    : test(valid),
      a(*valid.inputs[0]),
      b(*valid.inputs[1]),
      plan(make_plan(valid)),
      shape(*broadcast_shape(a.shape(), b.shape())),
      lanes(element_count(shape)) {
  for (std::size_t from_right = 0; lanes > 0 && from_right < shape.size(); ++from_right) {
    const std::int64_t extent = shape[shape.size() - 1 - from_right];
    if (extent == 1) continue;
    if (row > 1 && repeated_along(*this, from_right) != repeated) break;
    repeated = repeated_along(*this, from_right);
    row *= extent;
  }
}

Fault make_fault(std::string name, std::string summary, Kernel kernel, WrongWhen when) {
  return {std::move(name), std::move(summary),
          [kernel = std::move(kernel)](const Case& valid, Trace* trace) {
            return run(kernel, valid, trace);
          },
          when};
}

}  // namespace assay::tfl::sub
