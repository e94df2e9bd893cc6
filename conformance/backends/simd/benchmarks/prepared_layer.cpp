#include "conformance/backends/simd/benchmarks/prepared_layer.h"

#include <hwy/targets.h>

#include <algorithm>

#include "conformance/backends/simd/backend.h"
#include "conformance/backends/simd/benchmarks/contest.h"
#include "conformance/backends/simd/benchmarks/loopback.h"
#include "conformance/link/request.h"

namespace assay::simd {

PreparedLayer::PreparedLayer(const Case& test) : arena_(random_buffer(kLoopbackArena)) {
  const Golden golden = make_golden(test, kDefaultProfile);
  const assay_backend ours = make_backend("simd", hwy::SupportedAndGeneratedTargets().front());
  const std::span ops(ours.ops, ours.op_count);
  if (const auto found = std::ranges::find(ops, test.op->name, &assay_op::name);
      found != ops.end()) {
    assay_op op = *found;
    op.user = &kernel_;
    const Placement aligned = placements_for(test, {})[kAlignedRun];
    serve({.name = "", .ops = &op, .op_count = 1}, framed(encode_request(golden, {0}, {aligned})),
          arena_.get());
  }
  if (!kernel_) stop_for_different_work(test.id);
  if (test.inputs.size() == 2) second_ = test.inputs[1];

  const ExpectedTensor& expected = std::get<ExpectedOutputs>(golden.expected).at(0);
  Tensor y(expected.tensor().type(), expected.tensor().shape());
  (*this)(test.inputs[0]->bytes().data(), y.bytes().data());
  result_lanes = y.size();
  result_bytes = y.bytes().size();
  for (std::size_t lane = 0; lane < y.size(); ++lane) {
    if (!expected.allows(lane, y.bits(lane))) stop_for_different_work(test.id);
  }
}

}  // namespace assay::simd
