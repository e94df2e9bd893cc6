// One life of a backend: its greeting, then batches of requests until something goes wrong.
#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include <fmt/format.h>
#include "conformance/link/channel.h"
#include "conformance/link/greeting.h"
#include "conformance/link/reply.h"
#include "reference/core/error.h"
#include "reports/record/verdict.h"

namespace assay {

using Seconds = std::chrono::duration<double>;

inline Channel::Clock::time_point deadline_in(Seconds patience) {
  return Channel::Clock::now() + std::chrono::duration_cast<Channel::Clock::duration>(patience);
}

// A board that gives no greeting, where a program would simply be started again.
class Unreachable : public Error {
 public:
  using Error::Error;
};

struct Errand {
  std::string_view payload;
  double timeouts = 1;  // how many times the timeout the backend may take over it
};

// Its cause has the same words for every case.
inline Failure silence_over(const Errand& errand, Seconds timeout) {
  return {FailureKind::timeout, fmt::format("no answer in {:g} s", timeout.count()),
          errand.timeouts > 1 ? fmt::format("it was given {:g} s, as the case is large",
                                            timeout.count() * errand.timeouts)
                              : ""};
}

class Connection {
 public:
  using OnReply = std::function<void(std::size_t position, Reply)>;

  virtual ~Connection() = default;

  virtual const Greeting& greeting() const = 0;
  virtual Channel& channel() = 0;

  // False after any trouble, even a memory fault that the backend itself reported, unless it has
  // reset since.
  virtual bool usable() const = 0;

  // Sends at most a window of requests, and hands over each reply with its request's position.
  // Returns what cut that short, unless a reply said it.
  virtual std::optional<Failure> exchange(std::span<const Errand> requests,
                                          const OnReply& on_reply) = 0;
};

// Each throws Error if the backend does not greet. `timeout` is the longest that it may stay
// silent. On a pipe, any damage is the backend's fault. On a lossy link, none is.
std::unique_ptr<Connection> connect_by_pipe(std::unique_ptr<Channel> channel, Seconds timeout);
std::unique_ptr<Connection> connect_by_lossy_link(std::unique_ptr<Channel> channel,
                                                  Seconds timeout);

}  // namespace assay
