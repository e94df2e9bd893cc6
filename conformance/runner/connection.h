// One life of a backend: its greeting, then batches of requests until something goes wrong.
#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "conformance/runner/channel.h"
#include "conformance/runner/frames.h"
#include "conformance/runner/greeting.h"
#include "conformance/runner/reply.h"
#include "reports/verdict.h"

namespace assay {

using Seconds = std::chrono::duration<double>;

class Connection {
 public:
  // Throws Error if the backend does not greet. `timeout` is the longest that it may stay silent.
  Connection(std::unique_ptr<Channel> channel, Seconds timeout);
  ~Connection();
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;

  const Greeting& greeting() const { return greeting_; }

  // False after any trouble, even a memory fault that the backend itself reported.
  bool usable() const { return usable_; }

  // Sends at most a window of requests, and hands over each reply with its request's position.
  // Returns what cut that short, unless a reply said it.
  std::optional<Failure> exchange(std::span<const std::string_view> requests,
                                  const std::function<void(std::size_t, Reply)>& on_reply);

 private:
  Greeting await_greeting();

  Failure incident(FailureKind kind, std::string cause, std::string detail = {});

  std::unique_ptr<Channel> channel_;
  Seconds timeout_;
  FrameReader frames_;
  std::string_view unread_;
  std::uint16_t next_sequence_ = 1;
  bool usable_ = false;
  Greeting greeting_;
};

}  // namespace assay
