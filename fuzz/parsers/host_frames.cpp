// The host's side of the protocol. The input is the number of a sample, and all that a backend
// sends.
#include <algorithm>
#include <utility>

#include "conformance/kit/src/protocol.h"
#include "conformance/link/fields.h"
#include "conformance/runner/case_runner.h"
#include "fuzz/parsers/parsers.h"
#include "fuzz/parsers/streams.h"
#include "reference/core/error.h"
#include "reference/registry/registry.h"
#include "reports/record/example.h"

namespace assay::parsers {
namespace {

class Playback final : public Channel {
 public:
  explicit Playback(std::string_view stream) : stream_(stream) {}

  Transfer transfer(std::string_view outgoing, Clock::time_point /*deadline*/) override {
    constexpr std::size_t kAtOnce = 61;
    const std::string_view piece = stream_.substr(0, kAtOnce);
    stream_.remove_prefix(piece.size());
    return {outgoing.size(), piece, piece.empty()};
  }
  std::string how_it_ended() override { return "ended"; }
  std::string last_words() override { return ""; }

 private:
  std::string_view stream_;
};

void judge_a_backend(const std::string& input) {
  if (input.empty()) throw Error("no sample is chosen");
  const Golden& golden = samples()[static_cast<std::uint8_t>(input[0]) % samples().size()];
  const std::string stream = stream_of(input.substr(1), ASSAY_GREETING, ASSAY_REPLY);
  const ChannelFactory open_channel = [&] { return std::make_unique<Playback>(stream); };
  const BackendSetup setup{{{open_channel}}, Seconds(1), all_ops(), kDefaultProfile};
  TimeoutBudget budget(1, {true, true});
  const Verdict verdict = std::move(CaseRunner(open_channel, setup, budget).examine({golden})[0]);
  if (verdict.evidence) example_of(*verdict.evidence);
  if (verdict.outcome != Outcome::passed) throw Error("the backend did not pass");
}

std::string greeting_for(const Case& test) {
  FieldWriter entry;
  entry.bytes(ASSAY_ENTRY_OP, test.op->name);
  entry.bytes(ASSAY_ENTRY_TYPES, test.type_name());
  entry.bytes(ASSAY_ENTRY_LIMITS, text(test.op->features.at(0).name, ">=0"));
  entry.bytes(ASSAY_ENTRY_PROFILE, "tflite");
  FieldWriter greeting;
  greeting.integer(ASSAY_GREETING_VERSION, ASSAY_PROTOCOL_VERSION);
  greeting.integer(ASSAY_GREETING_MEMORY, 4000);
  greeting.nested(ASSAY_GREETING_ENTRY, entry);
  return greeting.take();
}

std::string right_reply(const Expectation& expected) {
  FieldWriter reply;
  reply.integer(ASSAY_REPLY_STATUS,
                std::holds_alternative<Reject>(expected) ? ASSAY_STATUS_REJECTED : ASSAY_STATUS_OK);
  if (const auto* original = std::get_if<RefinedBy>(&expected))
    reply.bytes(ASSAY_REPLY_TEXT, original->function);
  if (const auto* map = std::get_if<EquivalentTo>(&expected))
    reply.bytes(ASSAY_REPLY_TEXT, map->text);
  if (const auto* outputs = std::get_if<ExpectedOutputs>(&expected)) {
    const Tensor& tensor = outputs->front().tensor();
    FieldWriter output;
    output.bytes(ASSAY_TENSOR_TYPE, tensor.type().name());
    output.integers(ASSAY_TENSOR_SHAPE, tensor.shape());
    output.bytes(ASSAY_TENSOR_DATA, std::string(tensor.bytes().begin(), tensor.bytes().end()));
    reply.nested(ASSAY_REPLY_OUTPUT, output);
  }
  reply.integers(ASSAY_REPLY_FAULT,
                 Integers{ASSAY_FAULT_WROTE_OUTSIDE, ASSAY_ROLE_OUTPUT, 0, 8, 4});
  return reply.take();
}

std::vector<std::string> sample_backends() {
  std::vector<std::string> inputs;
  for (std::size_t number = 0; number < std::min<std::size_t>(samples().size(), 256); ++number) {
    const Golden& golden = samples()[number];
    const std::string messages =
        text(greeting_for(golden.test), kBetweenMessages, right_reply(golden.expected));
    inputs.push_back(
        static_cast<char>(number) +
        (number % 4 == 0 ? stream_of(messages, ASSAY_GREETING, ASSAY_REPLY) : messages));
  }
  return inputs;
}

}  // namespace

Parser host_frames() { return {"host-frames", judge_a_backend, sample_backends}; }

}  // namespace assay::parsers
