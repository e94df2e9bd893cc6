// The kit and the host's side of the protocol, joined by two strings.
#include <assay/kit.h>
#include <assay/tfl_strided_slice.h>
#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>
#include <utility>

#include "conformance/kit/src/protocol.h"
#include "conformance/link/fields.h"
#include "conformance/link/frames.h"
#include "conformance/link/reply.h"
#include "conformance/link/request.h"
#include "vectors/tests/reference/evaluation.h"

namespace assay {
namespace {

using Kernel = std::function<assay_status(assay_call*)>;

struct Wire {
  std::string_view to_backend;
  std::string to_host;
};

// Feeds a backend with 16 KiB of memory a few bytes at a time, and returns all that it sent.
std::string serve(std::string_view input, Kernel kernel, std::size_t frame_limit = 64) {
  Wire wire{input, {}};
  std::vector<std::uint8_t> arena(16 << 10);
  const assay_op op{
      .name = "tfl.strided_slice",
      .run = [](assay_call* call) { return (*static_cast<Kernel*>(call->user))(call); },
      .user = &kernel};
  const assay_backend backend{.name = "small", .ops = &op, .op_count = 1};
  const assay_port port{.read =
                            [](void* context, std::uint8_t* bytes, std::size_t capacity) {
                              std::string_view& rest = static_cast<Wire*>(context)->to_backend;
                              const std::size_t count =
                                  rest.copy(reinterpret_cast<char*>(bytes),
                                            std::min<std::size_t>(capacity, 7));
                              rest.remove_prefix(count);
                              return count;
                            },
                        .write =
                            [](void* context, const std::uint8_t* bytes, std::size_t count) {
                              static_cast<Wire*>(context)->to_host.append(
                                  reinterpret_cast<const char*>(bytes), count);
                              return true;
                            },
                        .context = &wire,
                        .arena = arena.data(),
                        .arena_size = arena.size(),
                        .frame_limit = frame_limit};
  EXPECT_TRUE(assay_serve(&backend, &port));
  return wire.to_host;
}

std::vector<Message> messages_in(std::string_view bytes, int kind) {
  std::vector<Message> messages;
  FrameReader reader;
  while (std::optional<Message> message = reader.read(bytes)) {
    if (std::cmp_equal(message->envelope.kind, kind)) messages.push_back(*message);
  }
  EXPECT_EQ(reader.take_stray(), "");
  return messages;
}

std::string framed(const std::string& payload, std::uint16_t sequence = 1,
                   std::size_t frame_limit = 64) {
  std::string bytes;
  append_frames(bytes, {ASSAY_REQUEST, sequence}, payload, frame_limit);
  return bytes;
}

Golden identity_on(std::int64_t bytes) {
  Case test(find_op(all_ops(), "tfl.strided_slice"));
  Tensor x(kUI8, {bytes});
  for (std::size_t lane = 0; lane < x.size(); ++lane) x.set_bits(lane, lane);
  test.inputs = {x};
  return make_golden(test, kDefaultProfile);
}

std::string request_for(const Golden& golden) {
  return encode_request(golden, {0, golden.test.op->prepare(golden.test, kDefaultProfile)},
                        placements_for(golden.test, {}));
}

Reply reply_to(const std::string& payload, const Kernel& kernel) {
  return read_reply(messages_in(serve(framed(payload), kernel), ASSAY_REPLY).at(0).payload);
}

assay_status copy(assay_call* call) {
  std::memcpy(call->outputs[0].data, call->inputs[0].data, call->inputs[0].count);
  return ASSAY_OK;
}

RC_GTEST_PROP(Kit, CarriesATensorOverManyFramesWithNoLineEnds, ()) {
  const Golden golden = identity_on(*rc::gen::inRange(0, 2000));
  const auto limit = *rc::gen::inRange<std::size_t>(16, 300);
  const std::string sent = framed(request_for(golden), 10, limit);
  const std::string received = serve(sent, copy, limit);
  RC_ASSERT((sent + received).find_first_of("\n\r\x11\x13") == std::string::npos);
  const Reply reply = read_reply(messages_in(received, ASSAY_REPLY).at(0).payload);
  RC_ASSERT(reply.runs.size() == 1U);
  RC_ASSERT(reply.of_run(1).outputs == std::vector{*golden.test.inputs[0]});
}

TEST(Kit, GreetsAtTheStartAndWhenAsked) {
  std::string ask;
  append_frames(ask, {ASSAY_GREET}, "", 64);
  const std::vector<Message> greetings = messages_in(serve(ask, copy), ASSAY_GREETING);
  ASSERT_EQ(greetings.size(), 2U);
  const Greeting greeting = read_greeting(greetings[1].payload);
  EXPECT_EQ(greeting.name, "small");
  EXPECT_EQ(greeting.window, 1U);
  EXPECT_EQ(greeting.frame_limit, 64U);
  EXPECT_GT(greeting.memory, 15000U);
}

TEST(Kit, ARepeatedSequenceNumberResendsWithoutRunning) {
  int runs = 0;
  const std::string request = request_for(identity_on(300));
  const auto counting = [&](assay_call* call) { return ++runs, copy(call); };
  const auto replies = messages_in(
      serve(framed(request, 1) + framed(request, 1) + framed(request, 2), counting), ASSAY_REPLY);
  ASSERT_EQ(replies.size(), 3U);
  EXPECT_EQ(replies[1].payload, replies[0].payload);
  EXPECT_EQ(runs, 4);  // two placements, for two sequence numbers
}

RC_GTEST_PROP(Kit, NeverRunsADamagedRequestAndServesTheNextOne, ()) {
  Random random = *any_random();
  const std::string request = request_for(identity_on(200));
  std::string damaged = framed(request, 1);
  const std::size_t position = random.below(damaged.size());
  const bool hides_a_frame = damaged[position] == static_cast<char>(ASSAY_MARKER);
  if (random.one_in(2)) {
    damaged.erase(position, 1);
  } else {
    damaged[position] = static_cast<char>(damaged[position] ^ (1 << random.below(8)));
  }
  const std::string received = serve(damaged + "a log line\r\n" + framed(request, 2), copy);
  const std::vector<Message> replies = messages_in(received, ASSAY_REPLY);
  RC_ASSERT(replies.size() == 1U);
  RC_ASSERT(replies[0].envelope.sequence == 2);
  RC_ASSERT(hides_a_frame || !messages_in(received, ASSAY_RESEND).empty());
}

RC_GTEST_PROP(Kit, AnswersAnyWellFramedRubbish, ()) {
  Random random = *any_random();
  std::string request = request_for(identity_on(8));
  for (int i = 0; i < 3; ++i) {
    const std::size_t position = random.below(request.size());
    request[position] = static_cast<char>(random.next());
  }
  const auto idle = [](assay_call* call) { return assay_strided_slice_prepared(call), ASSAY_OK; };
  RC_ASSERT(messages_in(serve(framed(request), idle), ASSAY_REPLY).size() == 1U);
}

TEST(Kit, RefusesPackingAndStatesThatDoNotFitTheTensors) {
  const auto status_with = [](int tag, const Integers& positions) {
    FieldWriter extra;
    extra.integers(tag, positions);
    return reply_to(extra.take() + request_for(identity_on(4)),
                    [](assay_call*) { return ASSAY_OK; })
        .status;
  };
  EXPECT_EQ(status_with(ASSAY_REQUEST_STATES, {0, 0}), ASSAY_STATUS_OK);
  EXPECT_EQ(status_with(ASSAY_REQUEST_STATES, {1, 0}), ASSAY_STATUS_MISUSE);
  for (const std::int64_t input : {-1, 0, 1})
    EXPECT_EQ(status_with(ASSAY_REQUEST_PACKED, {input}), ASSAY_STATUS_MISUSE);
}

TEST(Kit, SkipsUnknownOptionalTagsButNotEssentialOnes) {
  const auto status_with = [](int tag) {
    FieldWriter extra;
    extra.bytes(tag, "from the future");
    return reply_to(extra.take() + request_for(identity_on(4)), copy).status;
  };
  EXPECT_EQ(status_with(100), ASSAY_STATUS_OK);
  EXPECT_EQ(status_with(200), ASSAY_STATUS_UNSUPPORTED);
}

TEST(Kit, SaysWhenACaseIsTooLarge) {
  for (const int bytes : {5000, 20000})
    EXPECT_EQ(reply_to(request_for(identity_on(bytes)), copy).status, ASSAY_STATUS_TOO_LARGE);
}

TEST(Kit, RunsAlignedAndThenMisalignedWithPoisonedScratch) {
  std::vector<std::uintptr_t> offsets;
  std::vector<int> poison;
  reply_to(request_for(identity_on(4)), [&](assay_call* call) {
    auto* scratch = static_cast<std::uint8_t*>(assay_scratch(call, 10, 4));
    poison.push_back(scratch[9]);
    EXPECT_EQ(std::bit_cast<std::uintptr_t>(scratch) % 4, 0U);
    offsets.push_back((std::bit_cast<std::uintptr_t>(call->inputs[0].data) |
                       std::bit_cast<std::uintptr_t>(call->outputs[0].data)) %
                      64);
    return copy(call);
  });
  EXPECT_THAT(offsets, testing::ElementsAre(0, testing::Gt(0U)));
  EXPECT_THAT(poison, testing::ElementsAre(0xa5, 0x5a));
}

TEST(Kit, GuardsScratch) {
  const Reply reply = reply_to(request_for(identity_on(4)), [](assay_call* call) {
    static_cast<std::uint8_t*>(assay_scratch(call, 10, 4))[10] = 0;
    return copy(call);
  });
  ASSERT_TRUE(reply.fault);
  EXPECT_EQ(reply.fault->role, ASSAY_ROLE_SCRATCH);
  EXPECT_EQ(reply.fault->offset, 10);
}

TEST(Kit, ReturnsTextAndRows) {
  const Integers row{INT64_MIN, -1, INT64_MAX};
  const Reply reply = reply_to(request_for(identity_on(4)), [&](assay_call* call) {
    assay_return_text(call, "(d0) -> (d0)");
    assay_return_row(call, row.data(), row.size());
    assay_return_row(call, nullptr, 0);
    return copy(call);
  });
  EXPECT_EQ(reply.of_run(0).map, "(d0) -> (d0)");
  EXPECT_EQ(reply.of_run(0).rows, (std::vector<Integers>{row, {}}));
}

TEST(Kit, AMisspelledAttributeFailsTheCase) {
  const Reply reply = reply_to(request_for(identity_on(4)), [](assay_call* call) {
    return assay_attr_int(call, "ofset"), copy(call);
  });
  EXPECT_EQ(reply.status, ASSAY_STATUS_MISUSE);
  EXPECT_THAT(reply.message, testing::EndsWith("ofset"));
}

TEST(Kit, SliceParametersAreRawAndLaidOutAsOnertMicros) {
  EXPECT_EQ(offsetof(assay_strided_slice_params, strides), 52U);
  EXPECT_EQ(offsetof(assay_strided_slice_params, shrink_axis_mask), 80U);
  const Case test =
      parse_case(
          R"({"op":"tfl.strided_slice","inputs":[{"type":"i8","shape":[1,1],"values":[0]}],"attrs":{
      "begin":[-9,0],"end":[7,2147483647],"strides":[-3,1],"begin_mask":1,"ellipsis_mask":4,"end_mask":65541,
      "new_axis_mask":8,"shrink_axis_mask":2}})")
          .test;
  assay_strided_slice_params p{};
  reply_to(request_for(make_golden(test, kDefaultProfile)),
           [&](assay_call* call) { return p = assay_strided_slice_prepared(call), ASSAY_OK; });
  EXPECT_EQ((Integers{p.start_indices_count, p.stop_indices_count, p.strides_count}),
            (Integers{2, 2, 2}));
  EXPECT_EQ((Integers{p.start_indices[0], p.stop_indices[1], p.strides[0]}),
            (Integers{-9, INT32_MAX, -3}));
  EXPECT_EQ(
      (Integers{p.begin_mask, p.ellipsis_mask, p.end_mask, p.new_axis_mask, p.shrink_axis_mask}),
      (Integers{1, 4, 5, 8, 2}));
}

TEST(Frames, PartNumbersWrapWithoutStartingAMessage) {
  const std::string payload(std::size_t{16} * 70000, 'x');
  EXPECT_TRUE(messages_in(framed(payload, 1, 16), ASSAY_REQUEST).at(0).payload == payload);
  const auto replies = messages_in(serve(framed(payload, 1, 16), copy), ASSAY_REPLY);
  EXPECT_EQ(read_reply(replies.at(0).payload).status, ASSAY_STATUS_TOO_LARGE);
}

RC_GTEST_PROP(Frames, ADamagedReplyIsAReplyOrMalformed, ()) {
  Random random = *any_random();
  std::string payload =
      messages_in(serve(framed(request_for(identity_on(8))), copy), ASSAY_REPLY).at(0).payload;
  const std::size_t position = random.below(payload.size());
  payload[position] = static_cast<char>(random.next());
  try {
    RC_ASSERT(read_reply(payload).runs.contains(0));
  } catch (const Malformed& error) {
    RC_SUCCEED(error.what());
  }
}

}  // namespace
}  // namespace assay
