#include "conformance/link/interrupt.h"

#include <atomic>
#include <csignal>
#include <cstdint>
#include <ctime>

namespace assay {
namespace {

constexpr std::int64_t kSameSignalMilliseconds = 250;

std::atomic<int> received{0};
std::atomic<std::int64_t> first_signal_at{0};

void on_signal(int number) {
  // timeout(1) sends one signal twice, to us and to our group.
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  const std::int64_t milliseconds = std::int64_t{now.tv_sec} * 1000 + now.tv_nsec / 1000000;
  if (std::int64_t unset = 0; first_signal_at.compare_exchange_strong(unset, milliseconds)) {
    received = number;
  } else if (milliseconds - first_signal_at > kSameSignalMilliseconds) {
    std::signal(number, SIG_DFL);
    std::raise(number);
  }
}

}  // namespace

void catch_interrupts() {
  for (const int number : {SIGINT, SIGTERM, SIGQUIT}) std::signal(number, on_signal);
  if (std::signal(SIGHUP, on_signal) == SIG_IGN) std::signal(SIGHUP, SIG_IGN);  // under nohup
}

bool is_interrupted() { return received != 0; }

void throw_if_interrupted() {
  if (const int number = received.load(); number != 0) throw Interrupted(number);
}

}  // namespace assay
