

#include <fmt/format.h>

#include <algorithm>
#include <sstream>
#include <vector>

#include "conformance/kit/src/protocol.h"
#include "conformance/link/connection.h"
#include "conformance/link/fields.h"
#include "conformance/link/frames.h"
#include "reference/core/error.h"
#include "reports/record/wording.h"

namespace assay {
namespace {

constexpr Seconds kLeastStartUpTime{15};
constexpr Seconds kResetTime{1};
constexpr std::size_t kMostBytesBeforeGreeting = 1 << 20;
constexpr std::size_t kShownBytes = 120;

std::string quoted_lines(std::string_view label, const std::string& printed) {
  std::string shown;
  std::istringstream lines(printed);
  for (std::string line; std::getline(lines, line);) shown += text("\n  ", label, printable(line));
  return shown;
}

// Frames requests only as fast as they leave, since a crash wastes the rest.
class Outbox {
 public:
  Outbox(std::span<const Errand> requests, std::uint16_t first_sequence, std::size_t frame_limit)
      : requests_(requests), first_sequence_(first_sequence), frame_limit_(frame_limit) {}

  std::string_view pending() {
    constexpr std::size_t kPipeful = 1 << 16;
    if (sent_ == bytes_.size()) {
      bytes_.clear();
      sent_ = 0;
      for (; framed_ < requests_.size() && bytes_.size() < kPipeful; ++framed_) {
        const Envelope envelope{ASSAY_REQUEST,
                                static_cast<std::uint16_t>(first_sequence_ + framed_),
                                framed_ + 1 < requests_.size()};
        append_frames(bytes_, envelope, requests_[framed_].payload, frame_limit_);
      }
    }
    return std::string_view(bytes_).substr(sent_);
  }

  void mark_sent(std::size_t count) { sent_ += count; }

 private:
  std::span<const Errand> requests_;
  std::uint16_t first_sequence_;
  std::size_t frame_limit_;
  std::size_t framed_ = 0;
  std::string bytes_;
  std::size_t sent_ = 0;
};

class PipeConnection final : public Connection {
 public:
  PipeConnection(std::unique_ptr<Channel> channel, Seconds timeout)
      : channel_(std::move(channel)),
        timeout_(timeout),
        greeting_(await_greeting(std::max(timeout_, kLeastStartUpTime))) {}

  const Greeting& greeting() const override { return greeting_; }
  Channel& channel() override { return *channel_; }
  bool usable() const override { return usable_; }
  std::optional<Failure> exchange(std::span<const Errand> requests,
                                  const OnReply& on_reply) override;

 private:
  Greeting await_greeting(Seconds patience);
  bool greets_again();
  Failure incident(FailureKind kind, std::string cause, std::string detail = {});

  std::unique_ptr<Channel> channel_;
  Seconds timeout_;
  FrameReader frames_;
  std::string_view unread_;
  std::uint16_t next_sequence_ = 1;
  bool usable_ = true;
  Greeting greeting_;
};

// Text before the greeting is no fault: runtimes and boot loaders print banners.
Greeting PipeConnection::await_greeting(Seconds patience) {
  const auto end = deadline_in(patience);
  std::string banner;
  std::string damage;  // a banner may have a marker in it, so this is no fault yet
  const auto fail = [&](const std::string& why) {
    throw Error(text("the backend did not start: ", why, damage,
                     quoted_lines("stdout: ", banner.substr(0, kShownBytes)),
                     quoted_lines("stderr: ", channel_->last_words())));
  };
  for (std::size_t seen = 0;;) {
    std::optional<Message> message;
    try {
      message = frames_.read(unread_);
      banner += frames_.take_stray();
      if (message && message->envelope.kind == ASSAY_GREETING)
        return read_greeting(message->payload);
    } catch (const Malformed& error) {
      if (message) fail(text("its greeting is unusable: ", error.what()));
      damage = text("\n  in what it sent, ", error.what());
    }
    if (!unread_.empty()) continue;
    if (seen > kMostBytesBeforeGreeting) fail("it prints rubbish in place of a greeting");
    const Channel::Transfer moved = channel_->transfer({}, end);
    if (moved.closed) fail(text("it ", channel_->how_it_ended(), " before it greeted"));
    if (Channel::Clock::now() >= end) {
      fail(fmt::format("no greeting in {:g} s; does it call assay_serve_stdio?", patience.count()));
    }
    unread_ = moved.received;
    seen += unread_.size();
  }
}

// A board's fault handler resets it, which is many times quicker than a new start of its emulator.
bool PipeConnection::greets_again() {
  try {
    return await_greeting(kResetTime).entries == greeting_.entries;
  } catch (const Error&) {
    return false;
  }
}

Failure PipeConnection::incident(FailureKind kind, std::string cause, std::string detail) {
  return {.kind = kind,
          .cause = std::move(cause),
          .detail = std::move(detail),
          .backend_output = channel_->last_words()};
}

std::optional<Failure> PipeConnection::exchange(std::span<const Errand> requests,
                                                const OnReply& on_reply) {
  usable_ = false;
  const std::uint16_t first = next_sequence_;
  next_sequence_ = static_cast<std::uint16_t>(first + requests.size());
  Outbox outbox(requests, first, greeting_.frame_limit);
  std::vector<bool> answered(requests.size());
  for (std::size_t left = requests.size(); left > 0;) {
    if (unread_.empty()) {
      const Errand& due = requests[requests.size() - left];
      const Channel::Transfer moved =
          channel_->transfer(outbox.pending(), deadline_in(timeout_ * due.timeouts));
      outbox.mark_sent(moved.sent);
      unread_ = moved.received;
      if (moved.closed) return incident(FailureKind::crash, channel_->how_it_ended());
      if (moved.sent == 0 && unread_.empty()) {
        Failure silence = silence_over(due, timeout_);
        silence.backend_output = channel_->last_words();
        return silence;
      }
    }
    try {
      const std::optional<Message> message = frames_.read(unread_);
      if (const std::string stray = frames_.take_stray(); !stray.empty()) {
        return incident(
            FailureKind::protocol, "printed rubbish on standard output",
            text("\"", stray.substr(0, kShownBytes), "\"; that is the link, so log to stderr"));
      }
      if (!message) continue;
      if (message->envelope.kind == ASSAY_GREETING) return incident(FailureKind::crash, "reset");
      const auto position = static_cast<std::uint16_t>(message->envelope.sequence - first);
      if (message->envelope.kind != ASSAY_REPLY || position >= requests.size() ||
          answered[position]) {
        throw Malformed("a message answers no open request");
      }
      Reply reply = read_reply(message->payload);
      const bool fatal = reply.ends_the_backend();
      const bool may_reset = reply.pc != 0 && requests.size() == 1;
      on_reply(position, std::move(reply));
      if (fatal && !(may_reset && greets_again())) return std::nullopt;
      answered[position] = true;
      --left;
    } catch (const Malformed& error) {
      return incident(FailureKind::protocol, "sent a malformed reply", error.what());
    }
  }
  usable_ = true;
  return std::nullopt;
}

}  // namespace

std::unique_ptr<Connection> connect_by_pipe(std::unique_ptr<Channel> channel, Seconds timeout) {
  return std::make_unique<PipeConnection>(std::move(channel), timeout);
}

}  // namespace assay
