#include "conformance/judge/memory_faults.h"

#include <algorithm>
#include <utility>

#include "conformance/kit/src/protocol.h"
#include "conformance/link/request.h"
#include "reports/record/wording.h"

namespace assay {
namespace {

// A cause does not say which tensor of a variadic input, or one bug would have many causes.
bool is_of_several(const Case& test, std::size_t input) {
  return test.op->is_variadic && input + 1 >= test.op->input_roles.size();
}

// For a failure's detail, where its cause leaves that open.
std::string which_buffer(const Case& test, const MemoryFault& fault) {
  if (fault.role == ASSAY_ROLE_OUTPUT && test.output_count() > 1)
    return text("output ", fault.index, ": ");
  const auto position = static_cast<std::size_t>(fault.index);
  if (fault.role == ASSAY_ROLE_INPUT && fault.index >= 0 && is_of_several(test, position))
    return test.op->input_name(position) + ": ";
  return "";
}

std::string input_name(const Case& test, std::int64_t index) {
  const OpDescriptor& op = *test.op;
  if (index < 0 || (index >= std::ssize(op.input_roles) && !op.is_variadic))
    return text("input ", index);
  const auto position = static_cast<std::size_t>(index);
  if (is_of_several(test, position)) return "one of its inputs " + text(op.input_roles.back());
  const bool is_state = std::ranges::count(op.states, position, &State::input) > 0;
  return text(is_state ? "its " : "its input ", op.input_name(position));
}

std::string parameter_name(const Admission& admission, std::int64_t tag) {
  const std::optional<Prepared>& prepared = admission.prepared;
  const bool named = prepared && tag >= 1 && tag <= std::ssize(*prepared);
  return named ? text("its ", (*prepared)[tag - 1].name) : text("prepared parameter ", tag);
}

std::string buffer_name(const Case& test, const Admission& admission, const MemoryFault& fault) {
  if (fault.role == ASSAY_ROLE_SCRATCH) return text("scratch buffer ", fault.index);
  if (fault.role == ASSAY_ROLE_PARAMETER) return parameter_name(admission, fault.index);
  if (fault.role == ASSAY_ROLE_OUTPUT)
    return test.output_count() == 1 ? "its output" : "one of its outputs";
  return input_name(test, fault.index);
}

Failure describe_absurd_size(std::int64_t size) {
  std::string detail = text(static_cast<std::uint64_t>(size), " bytes");
  // An underflow is easier to recognize as a negative number.
  if (size > INT32_MAX && std::in_range<std::uint32_t>(size)) size -= std::int64_t{1} << 32;
  if (size < 0) detail += text(", which is ", size, " as a signed number");
  return {FailureKind::memory, "asked for an absurd amount of scratch", detail};
}

std::size_t tensor_bytes(const Golden& golden) {
  std::size_t bytes = 0;
  for (const std::optional<Tensor>& input : golden.test.inputs)
    bytes += input ? input->bytes().size() : 0;
  if (const auto* outputs = std::get_if<ExpectedOutputs>(&golden.expected)) {
    for (const ExpectedTensor& output : *outputs) bytes += output.tensor().bytes().size();
  }
  return bytes;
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

// A state starts with its old value, and not with the fill.
bool is_filled(const Golden& golden, std::size_t output) {
  return std::ranges::count(shared_states(golden), output, &State::output) == 0;
}

const ExpectedTensor& expected_output(const Golden& golden, std::size_t i) {
  return std::get<ExpectedOutputs>(golden.expected)[i];
}

}  // namespace

Failure describe_memory_fault(const Case& test, const Admission& admission,
                              const MemoryFault& fault, const Placement& run) {
  if (fault.what == ASSAY_FAULT_ABSURD_SIZE) return describe_absurd_size(fault.size);
  const std::string buffer = buffer_name(test, admission, fault);
  const std::string place = text(which_buffer(test, fault), "at byte ", fault.offset,
                                 " of a buffer of ", counted(fault.size, "byte"));
  if (fault.what == ASSAY_FAULT_CHANGED_INPUT)
    return {FailureKind::memory, "changed " + buffer, place};
  if (fault.what == ASSAY_FAULT_WROTE_READ_ONLY)
    return {FailureKind::memory, text("wrote to ", buffer, ", which is read-only"), place};
  const std::string where =
      text(fault.offset < 0 ? " before the start of " : " past the end of ", buffer);
  if (fault.what == ASSAY_FAULT_WROTE_OUTSIDE) return {FailureKind::memory, "wrote" + where, place};
  // Earlier runs had guard bytes where this one has the fence, and a write would have shown there.
  const bool was_guarded = run.is_at_a_fence() && fault.offset >= -ASSAY_GUARD_SIZE &&
                           fault.offset < fault.size + ASSAY_GUARD_SIZE;
  if (!was_guarded) return {FailureKind::memory, "read or wrote far" + where, place};
  const bool is_given = fault.role == ASSAY_ROLE_INPUT || fault.role == ASSAY_ROLE_PARAMETER;
  // The entry of a named function is mostly in one of our adapters, which its user cannot change.
  const bool could_be_legal = is_given && fault.offset >= 0 && !admission.names_its_function;
  return {FailureKind::memory, "read" + where,
          place + (could_be_legal ? "; if that is by design, declare .over_read" : "")};
}

void mention_placement(Failure& failure, const Case& test, const Placement& run) {
  if (const std::optional<std::size_t> input = run.overwritten_input())
    failure.cause += ", in place on " + input_name(test, static_cast<std::int64_t>(*input));
}

std::optional<Failure> doubt_too_large(const Golden& golden, const Greeting& backend,
                                       bool can_be_cut) {
  const std::size_t needed = memory_needed(golden);
  // A kit that cannot report the size of its scratch must have been asked for more than was left.
  const bool has_a_limit = backend.memory != SIZE_MAX;
  if (!backend.guards && has_a_limit && backend.memory > needed &&
      (backend.memory - needed) / 1024 > tensor_bytes(golden) + ASSAY_SCRATCH_MARGIN_KIB) {
    return Failure{FailureKind::memory, "asked for an absurd amount of scratch",
                   text("over ", backend.memory - needed, " bytes; a newer kit tells how many")};
  }
  if (can_be_cut || !backend.is_roomy()) return std::nullopt;
  return Failure{FailureKind::memory, "called a case too large",
                 text("its tensors have ", counted(tensor_bytes(golden), "byte"),
                      ", and the backend declares ",
                      has_a_limit ? counted(backend.memory, "byte") : "no limit")};
}

bool may_be_unwritten(const Golden& golden, const Computed& computed, const Placement& run) {
  if (run.overwritten_input()) return false;
  const std::vector<Tensor>* outputs = comparable(golden, computed);
  for (std::size_t i = 0; outputs && i < outputs->size(); ++i) {
    if (!is_filled(golden, i)) continue;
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
    if (!is_filled(golden, i)) continue;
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
                   .detail = text(first->size() > 1 ? text("output ", i, ": ") : "",
                                  counted(lanes.size(), "element"), " of ", got.describe_type(),
                                  ", the first at element ", lanes[0]),
                   .element = lanes[0],
                   .output = i};
  }
  return std::nullopt;
}

}  // namespace assay
