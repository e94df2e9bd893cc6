// One request at a time, sent again until its reply comes whole.
//
// Silence may be a slow kernel or a lost frame. A *greet* tells them apart: a board that answers it
// is idle, so something was lost. A greeting also says whether the board has started since the last
// one was asked for, so a reset shows even if the greeting that announced it was lost.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <sstream>
#include <utility>

#include "conformance/kit/src/protocol.h"
#include "conformance/link/connection.h"
#include "conformance/link/fields.h"
#include "conformance/link/frames.h"
#include "reports/record/wording.h"

namespace assay {
namespace {

constexpr int kMostSendings = 100;
constexpr Seconds kLeastBootTime{5};
constexpr Seconds kFirstProbe{0.2};
constexpr Seconds kQuiet{0.02};
constexpr std::size_t kKeptConsoleBytes = 2000;

// Its last lines of text, without what is left of damaged frames.
std::string readable(const std::string& console) {
  constexpr std::size_t kMostLines = 8;
  std::vector<std::string> lines;
  std::istringstream printed(console);
  for (std::string line; std::getline(printed, line);) {
    std::erase(line, '\r');
    const auto is_binary = [](unsigned char c) {
      return std::isprint(c) == 0 && c != '\t' && c != '\033';
    };
    // NOLINTNEXTLINE(modernize-use-ranges): clang cannot compile the views of libstdc++ 12
    line.erase(line.begin(), std::find_if(line.rbegin(), line.rend(), is_binary).base());
    if (line.size() > 1) lines.push_back(line);
  }
  return fmt::format("{}",
                     fmt::join(std::span(lines).last(std::min(lines.size(), kMostLines)), "\n"));
}

class LossyConnection final : public Connection {
 public:
  LossyConnection(std::unique_ptr<Channel> channel, Seconds timeout)
      : channel_(std::move(channel)), timeout_(timeout) {
    const Seconds patience = std::max(timeout_, kLeastBootTime);
    if (shake_hands(Seconds(1))) return;
    const bool was_reset = channel_->revive();
    if (shake_hands(patience)) return;
    const std::string printed = readable(console_);
    throw Unreachable(fmt::format(
        "the board gives no greeting in {:g} s{}{}", patience.count(),
        was_reset ? ", even after --reset-command" : "; check --baud, or give a --reset-command",
        printed.empty() ? "" : "\n  console: " + printable(printed)));
  }

  const Greeting& greeting() const override { return greeting_; }
  Channel& channel() override { return *channel_; }
  bool usable() const override { return usable_; }

  std::optional<Failure> exchange(std::span<const Errand> requests,
                                  const OnReply& on_reply) override {
    for (std::size_t position = 0; usable_ && position < requests.size(); ++position) {
      std::variant<Reply, Failure> outcome = ask(requests[position]);
      auto* reply = std::get_if<Reply>(&outcome);
      usable_ = reply && !reply->ends_the_backend();
      if (!reply) return std::get<Failure>(std::move(outcome));
      on_reply(position, std::move(*reply));
    }
    return std::nullopt;
  }

 private:
  enum class Event { silence, damage, greeting, restart, reply };

  Seconds time_on_the_wire(std::size_t bytes) const {
    return Seconds(static_cast<double>(bytes) / channel_->lossy_rate());
  }

  void send(const Envelope& envelope, std::string_view payload = {}) {
    append_frames(outgoing_, envelope, payload, greeting_.frame_limit);
  }

  std::optional<Event> event_of(const Message& message) {
    if (message.envelope.kind == ASSAY_RESEND) return Event::damage;
    if (message.envelope.kind == ASSAY_GREETING) {
      heard_ = message.payload;
      return read_greeting(heard_).is_fresh ? Event::restart : Event::greeting;
    }
    if (message.envelope.kind != ASSAY_REPLY || message.envelope.sequence != sequence_)
      return std::nullopt;
    heard_ = message.payload;
    return Event::reply;
  }

  // Frames under way put off the silence. Log lines do not, or a kernel that hangs and logs would
  // never time out.
  Event listen(Seconds patience) {
    for (auto end = deadline_in(patience + time_on_the_wire(outgoing_.size()));;) {
      if (unread_.empty()) {
        if (Channel::Clock::now() >= end) return Event::silence;
        const Channel::Transfer moved = channel_->transfer(outgoing_, end);
        outgoing_.erase(0, moved.sent);
        unread_ = moved.received;
      }
      const std::size_t before = unread_.size();
      std::optional<Message> message;
      try {
        message = frames_.read(unread_);
      } catch (const Malformed&) {
        return Event::damage;
      }
      const std::string stray = frames_.take_stray();
      console_ += stray;
      console_.erase(0, console_.size() - std::min(console_.size(), kKeptConsoleBytes));
      if (before - unread_.size() > stray.size()) end = std::max(end, deadline_in(patience));
      if (const auto event = message ? event_of(*message) : std::nullopt) return *event;
    }
  }

  // A polled UART hears nothing while it sends, so nothing is sent again until the line is quiet.
  Event settle(Event event) {
    while (event == Event::damage || event == Event::greeting) {
      const Event next = listen(kQuiet + time_on_the_wire(32));
      if (next == Event::silence) break;
      event = next;
    }
    return event;
  }

  bool shake_hands(Seconds patience) {
    for (const auto end = deadline_in(patience); Channel::Clock::now() < end;) {
      send({ASSAY_GREET});
      if (settle(listen(kFirstProbe)) != Event::greeting) continue;
      greeting_ = read_greeting(heard_);
      greeting_.window = 1;
      greeting_.batches = false;
      return true;
    }
    return false;
  }

  Event await_reply(Seconds patience) {
    Seconds waited{0};
    for (Seconds pause = kFirstProbe;; pause *= 2) {
      const bool is_last = waited + pause >= patience;
      const Event event = listen(is_last ? std::max(patience - waited, kFirstProbe) : pause);
      if (event != Event::silence || is_last) return settle(event);
      waited += pause;
      send({ASSAY_GREET});
    }
  }

  std::variant<Reply, Failure> reply_heard(bool was_sent_again) const {
    try {
      Reply reply = read_reply(heard_);
      reply.was_sent_again = was_sent_again;
      reply.console = readable(console_);
      return reply;
    } catch (const Malformed& error) {
      return Failure{.kind = FailureKind::protocol,
                     .cause = "sent a malformed reply",
                     .detail = error.what(),
                     .backend_output = readable(console_)};
    }
  }

  std::variant<Reply, Failure> ask(const Errand& request) {
    console_.clear();
    ++sequence_;
    for (int sending = 0; sending < kMostSendings; ++sending) {
      send({ASSAY_REQUEST, sequence_}, request.payload);
      const Event event = await_reply(timeout_ * request.timeouts);
      if (event == Event::reply) return reply_heard(sending > 0);
      if (event == Event::restart)
        return Failure{
            .kind = FailureKind::crash, .cause = "reset", .backend_output = readable(console_)};
      if (event == Event::silence) {
        Failure silence = silence_over(request, timeout_);
        silence.backend_output = readable(console_);
        return silence;
      }
    }
    throw Error(fmt::format(
        "the link lost a request of {} or its reply {} times in a row; try a lower --baud",
        counted(request.payload.size(), "byte"), kMostSendings));
  }

  std::unique_ptr<Channel> channel_;
  Seconds timeout_;
  Greeting greeting_;
  FrameReader frames_;
  std::string outgoing_;
  std::string_view unread_;
  std::string heard_;  // the payload of the last greeting or reply
  std::string console_;
  std::uint16_t sequence_ = 0;
  bool usable_ = true;
};

}  // namespace

std::unique_ptr<Connection> connect_by_lossy_link(std::unique_ptr<Channel> channel,
                                                  Seconds timeout) {
  return std::make_unique<LossyConnection>(std::move(channel), timeout);
}

}  // namespace assay
