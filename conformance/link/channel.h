#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "conformance/link/ending.h"
#include "conformance/link/sanitizer_watch.h"

namespace assay {

// A byte stream to one life of a backend. Destroying it ends that life.
class Channel {
 public:
  using Clock = std::chrono::steady_clock;

  struct Transfer {
    std::size_t sent = 0;
    std::string_view received;  // lasts until the next transfer
    bool closed = false;
  };

  virtual ~Channel() = default;

  // Sends and receives at once, so that neither side can block the other. Returns as soon as
  // anything moved; with nothing moved and nothing closed, the deadline has passed.
  virtual Transfer transfer(std::string_view outgoing, Clock::time_point deadline) = 0;

  // Lets a backend that is in good order end by itself. Nothing if it has not by the deadline.
  virtual std::optional<Ending> finish(Clock::time_point /*deadline*/) { return Ending{}; }

  // After it closed: "killed by SIGSEGV (Segmentation fault)", "exited with status 3".
  virtual std::string how_it_ended() = 0;

  // The last lines that it printed outside the link.
  virtual std::string last_words() = 0;

  // The first that it printed since the last call.
  virtual std::optional<SanitizerReport> take_sanitizer_report() { return std::nullopt; }

  // Bytes a second on a link that may lose some; 0 for one that never does.
  virtual double lossy_rate() const { return 0; }

  // Revives a board. False if there is no way to.
  virtual bool revive() { return false; }
};

using ChannelFactory = std::function<std::unique_ptr<Channel>()>;

}  // namespace assay
