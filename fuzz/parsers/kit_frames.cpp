// The kit's side of the protocol. The input is all that a host sends.
#include <assay/kit.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <numeric>

#include "conformance/kit/src/protocol.h"
#include "conformance/link/fields.h"
#include "conformance/link/frames.h"
#include "conformance/link/reply.h"
#include "conformance/link/request.h"
#include "fuzz/parsers/kit_decoders.h"
#include "fuzz/parsers/parsers.h"
#include "fuzz/parsers/streams.h"
#include "reference/core/error.h"

namespace assay::parsers {
namespace {

// Touches all that the kit promises a kernel, so that the sanitizers see a false promise.
std::int64_t sum_of(const assay_tensor& tensor) {
  if (!tensor.type) return 0;
  const auto* bytes = static_cast<const std::uint8_t*>(tensor.data);
  auto sum = static_cast<std::int64_t>(std::strlen(tensor.type));
  sum = std::accumulate(tensor.shape, tensor.shape + tensor.rank, sum);
  sum = std::accumulate(tensor.zero_points, tensor.zero_points + tensor.scale_count, sum);
  sum += std::count(tensor.scales, tensor.scales + tensor.scale_count, 1.0F);
  return std::accumulate(bytes, bytes + assay_data_size(&tensor), sum);
}

template <auto decode>
assay_status kernel(assay_call* call) {
  decode(call);
  std::int64_t sum = 0;
  for (const assay_tensor& input : std::span(call->inputs, call->input_count)) sum += sum_of(input);
  for (const assay_tensor& output : std::span(call->outputs, call->output_count)) {
    sum += sum_of(output);
    std::fill_n(static_cast<std::uint8_t*>(output.data), output.count * output.element_size, 1);
  }
  assay_return_row(call, &sum, 1);
  return ASSAY_OK;
}

void read_attributes(assay_call* call) {
  std::array<std::int32_t, 4> begin{};
  assay_attr_ints(call, "begin", begin.data(), begin.size());
  assay_attr_int(call, "begin_mask");
  assay_attr_float(call, "beta");
  assay_return_text(call, assay_attr_text(call, "activation"));
}

void read_nothing(assay_call* /*call*/) {}

#define ENTRY(op, decoder) assay_op{.name = (op), .run = kernel<decoder>},
const std::array kEntries{assay_op{.name = "arith.subf", .run = kernel<read_nothing>},
                          assay_op{.name = "tfl.reshape", .run = kernel<read_attributes>},
                          ASSAY_EACH_DECODER(ENTRY)};
#undef ENTRY

struct Ends {
  std::string_view from_host;
  std::string to_host;
};

std::size_t receive(void* context, std::uint8_t* bytes, std::size_t capacity) {
  std::string_view& rest = static_cast<Ends*>(context)->from_host;
  const std::size_t count = rest.copy(reinterpret_cast<char*>(bytes), capacity);
  rest.remove_prefix(count);
  return count;
}

bool send(void* context, const std::uint8_t* bytes, std::size_t count) {
  static_cast<Ends*>(context)->to_host.append(reinterpret_cast<const char*>(bytes), count);
  return true;
}

std::uint64_t count_rows(const assay_swept_row* row) {
  static std::uint64_t lanes = 0;
  lanes = (row->is_first ? 0 : lanes) + row->count;
  return lanes;
}

void serve_a_host(const std::string& input) {
  const std::string stream = stream_of(input, ASSAY_REQUEST, ASSAY_REQUEST);
  Ends ends{stream, {}};
  std::vector<std::uint8_t> arena(16 << 10);
  const assay_backend backend{
      .name = "fuzzed", .ops = kEntries.data(), .op_count = kEntries.size(), .digest = count_rows};
  const assay_port port{.read = receive,
                        .write = send,
                        .context = &ends,
                        .arena = arena.data(),
                        .arena_size = arena.size()};
  require(assay_serve(&backend, &port), "the kit did not serve");
  bool has_computed = false;
  FrameReader reader;
  for (std::string_view rest = ends.to_host;
       const std::optional<Message> sent = reader.read(rest);) {
    if (sent->envelope.kind != ASSAY_REPLY) continue;
    // The kit echoes the types and shapes that it was given, right or not.
    try {
      has_computed = has_computed || read_reply(sent->payload).status == ASSAY_STATUS_OK;
    } catch (const Malformed&) {
      continue;
    }
  }
  if (!has_computed) throw Error("no request was computed");
}

std::vector<std::string> sample_requests() {
  std::vector<std::string> inputs;
  for (const Golden& golden : samples()) {
    const Case& test = golden.test;
    const auto* entry = std::ranges::find(kEntries, test.op->name, &assay_op::name);
    if (entry == kEntries.end() || !test.op->has_answer(test)) continue;
    const Admission admission{static_cast<std::size_t>(entry - kEntries.begin()),
                              test.op->prepare(test, kDefaultProfile)};
    const std::vector<Placement> runs = placements_for(test, {});
    const std::string request = test.sweep ? encode_sweep(test, 16, admission, runs[0])
                                           : encode_request(golden, admission, runs);
    inputs.push_back(inputs.size() % 4 == 0 ? stream_of(request, ASSAY_REQUEST, 0) : request);
  }
  return inputs;
}

}  // namespace

Parser kit_frames() { return {"kit-frames", serve_a_host, sample_requests}; }

}  // namespace assay::parsers
