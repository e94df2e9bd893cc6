#include "conformance/runner/memory_faults.h"

#include <algorithm>

#include "conformance/kit/src/protocol.h"
#include "reports/wording.h"

namespace assay {
namespace {

std::string buffer_name(const Case& test, const MemoryFault& fault) {
  if (fault.role == ASSAY_ROLE_SCRATCH) return text("scratch buffer ", fault.index);
  if (fault.role == ASSAY_ROLE_OUTPUT)
    return fault.index == 0 ? "its output" : text("output ", fault.index);
  const auto& roles = test.op->input_roles;
  const bool named = fault.index >= 0 && fault.index < std::ssize(roles);
  return named ? text("its input ", roles[fault.index]) : text("input ", fault.index);
}

bool holds_fill(const Tensor& tensor, std::size_t lane, std::uint8_t fill) {
  const std::size_t size = tensor.type().bytes();
  return std::ranges::all_of(tensor.bytes().subspan(lane * size, size),
                             [&](std::uint8_t byte) { return byte == fill; });
}

// The outputs, if they have the expected form and so can be compared lane by lane.
const std::vector<Tensor>* comparable(const Golden& golden, const Computed& computed) {
  const auto* expected = std::get_if<ExpectedOutputs>(&golden.expected);
  const auto same_form = [](const ExpectedTensor& right, const Tensor& got) {
    return right.tensor().type() == got.type() && right.tensor().shape() == got.shape();
  };
  return expected && std::ranges::equal(*expected, computed.outputs, same_form) ? &computed.outputs
                                                                                : nullptr;
}

const ExpectedTensor& expected_output(const Golden& golden, std::size_t i) {
  return std::get<ExpectedOutputs>(golden.expected)[i];
}

}  // namespace

Failure describe_memory_fault(const Case& test, const MemoryFault& fault, const Placement& run) {
  const std::string buffer = buffer_name(test, fault);
  const std::string place =
      text("at byte ", fault.offset, " of a buffer of ", counted(fault.size, "byte"));
  if (fault.what == ASSAY_FAULT_CHANGED_INPUT)
    return {FailureKind::memory, "changed " + buffer, place};
  const std::string where =
      text(fault.offset < 0 ? " before the start of " : " past the end of ", buffer);
  if (fault.what == ASSAY_FAULT_WROTE_OUTSIDE) return {FailureKind::memory, "wrote" + where, place};
  // Earlier runs had guard bytes where this one has the fence, and a write would have shown there.
  const bool was_guarded = run.anchor != ASSAY_PLACE_AT_OFFSET &&
                           fault.offset >= -ASSAY_GUARD_SIZE &&
                           fault.offset < fault.size + ASSAY_GUARD_SIZE;
  if (!was_guarded) return {FailureKind::memory, "read or wrote far" + where, place};
  const bool could_be_legal = fault.role == ASSAY_ROLE_INPUT && fault.offset >= 0;
  return {FailureKind::memory, "read" + where,
          place + (could_be_legal ? "; if that is by design, declare .over_read" : "")};
}

bool may_be_unwritten(const Golden& golden, const Computed& computed, const Placement& run) {
  const std::vector<Tensor>* outputs = comparable(golden, computed);
  for (std::size_t i = 0; outputs && i < outputs->size(); ++i) {
    const Tensor& got = (*outputs)[i];
    for (std::size_t lane = 0; lane < got.size(); ++lane) {
      if (holds_fill(got, lane, run.fill) &&
          !expected_output(golden, i).allows(lane, got.bits(lane))) {
        return true;
      }
    }
  }
  return false;
}

std::optional<Failure> find_unwritten(const Golden& golden, const Reply& reply,
                                      const std::vector<Placement>& probe) {
  const std::vector<Tensor>* first = comparable(golden, reply.of_run(0));
  const std::vector<Tensor>* second = comparable(golden, reply.of_run(1));
  for (std::size_t i = 0; first && second && i < first->size(); ++i) {
    const Tensor& got = (*first)[i];
    std::vector<std::size_t> lanes;
    for (std::size_t lane = 0; lane < got.size(); ++lane) {
      const Freedom* freedom = expected_output(golden, i).freedom_of(lane);
      if (freedom && freedom->kind == Freedom::Kind::anything) continue;
      if (holds_fill(got, lane, probe[0].fill) && holds_fill((*second)[i], lane, probe[1].fill)) {
        lanes.push_back(lane);
      }
    }
    if (lanes.empty()) continue;
    return Failure{.kind = FailureKind::memory,
                   .cause = "left output lanes unwritten",
                   .detail = text(counted(lanes.size(), "lane"), " of ", got.describe_type(),
                                  ", the first at element ", lanes[0]),
                   .element = i == 0 ? std::optional(lanes[0]) : std::nullopt};
  }
  return std::nullopt;
}

}  // namespace assay
