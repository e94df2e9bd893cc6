#include "conformance/link/reply.h"

#include <algorithm>

#include "conformance/kit/src/protocol.h"
#include "conformance/link/fields.h"
#include "reference/core/error.h"
#include "reference/core/text.h"

namespace assay {
namespace {

constexpr int kMostRuns = 64;
constexpr std::size_t kLongestLog = 2000;

Tensor read_output(std::string_view payload) {
  std::optional<ElementType> type;
  Shape shape;
  std::string_view data;
  for (const Field& field : read_fields(payload, ASSAY_TENSOR_DATA)) {
    if (field.tag == ASSAY_TENSOR_TYPE) type = ElementType::named(field.value);
    if (field.tag == ASSAY_TENSOR_SHAPE) shape = field.integers();
    if (field.tag == ASSAY_TENSOR_DATA) data = field.value;
  }
  if (!type) throw Malformed("an output has no known type");
  if (Bits{element_count(shape)} * type->bytes() != data.size()) {
    throw Malformed("an output's data does not fit its shape");
  }
  try {
    Tensor output(*type, shape);
    std::ranges::copy(data, output.bytes().begin());
    return output;
  } catch (const Error& past_limit) {
    throw Malformed(past_limit.what());
  }
}

MemoryFault read_fault(const Field& field) {
  const Integers values = field.integers();
  if (values.size() < 5) throw Malformed("a memory fault lacks its place");
  const bool has_any_size = values[0] == ASSAY_FAULT_ABSURD_SIZE;
  const bool plausible = std::ranges::all_of(
      std::span(values).first(has_any_size ? 4 : 5),
      [](std::int64_t value) { return value >= INT32_MIN && value <= INT32_MAX; });
  if (!plausible) throw Malformed("a memory fault has an impossible place");
  return {values[0], values[1], values[2], values[3], values[4]};
}

Cost read_cost(const Field& field) {
  Integers values = field.integers();
  values.resize(ASSAY_COST_NUMBERS);
  const auto known = [&](int position) {
    return static_cast<std::uint64_t>(std::clamp<std::int64_t>(values[position], 0, UINT32_MAX));
  };
  return {known(ASSAY_COST_INSTRUCTIONS), known(ASSAY_COST_STACK)};
}

}  // namespace

bool Reply::ends_the_backend() const {
  return status == ASSAY_STATUS_MEMORY_FAULT || status == ASSAY_STATUS_CRASH;
}

const Computed& Reply::of_run(std::size_t run) const {
  return runs.at(runs.contains(run) ? run : 0);
}

Reply read_reply(std::string_view payload) {
  Reply reply{.status = -1, .message = {}, .runs = {{0, {}}}, .fault = {}};
  for (const Field& field : read_fields(payload, ASSAY_REPLY_TRACE)) {
    if (field.tag == ASSAY_REPLY_RUN) reply.last_run = field.integer(0, kMostRuns);
    Computed& run = reply.runs[reply.last_run];
    switch (field.tag) {
      case ASSAY_REPLY_STATUS: reply.status = field.integer(0, ASSAY_STATUS_NOT_PRESERVED); break;
      case ASSAY_REPLY_MESSAGE: reply.message = field.value; break;
      case ASSAY_REPLY_OUTPUT: run.outputs.push_back(read_output(field.value)); break;
      case ASSAY_REPLY_TEXT: run.map = field.value; break;
      case ASSAY_REPLY_ROW: run.rows.push_back(field.integers()); break;
      case ASSAY_REPLY_FAULT: reply.fault = read_fault(field); break;
      case ASSAY_REPLY_DIGEST:
        run.digest = {static_cast<std::uint64_t>(field.integer(INT64_MIN))};
        break;
      case ASSAY_REPLY_PC: reply.pc = field.integer(INT64_MIN); break;
      case ASSAY_REPLY_COST: reply.cost = read_cost(field); break;
      case ASSAY_REPLY_LOG: reply.console = field.value.substr(0, kLongestLog); break;
      case ASSAY_REPLY_TRACE:
        reply.trace = field.integers();
        if (reply.trace.size() % ASSAY_TRACE_NUMBERS != 0) throw Malformed("a trace is cut short");
        break;
      default: break;
    }
  }
  if (reply.status < 0) throw Malformed("a reply has no status");
  if (reply.status == ASSAY_STATUS_MEMORY_FAULT && !reply.fault) {
    throw Malformed("a memory fault lacks its place");
  }
  return reply;
}

}  // namespace assay
