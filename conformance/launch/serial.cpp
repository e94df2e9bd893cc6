#include "conformance/launch/serial.h"

#include <asm/termbits.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <thread>
#include <utility>

#include "conformance/launch/file_handle.h"
#include "conformance/launch/process.h"
#include "conformance/link/interrupt.h"
#include "reference/core/error.h"
#include "vectors/format/files.h"

namespace assay {
namespace {

using namespace std::chrono_literals;

// Both ends of a line sample in the middle of a bit, so together they may be off by about 4%.
bool is_near(std::int64_t rate, std::int64_t wanted) {
  return std::abs(rate - wanted) * 50 <= wanted;
}

// By the kernel's termios2, since the C library's termios knows only a list of rates.
void set_up_line(int device, const SerialOptions& options) {
  termios2 mode{};
  if (ioctl(device, TCGETS2, &mode) != 0) throw Error(options.device + ": is no serial device");
  if (flock(device, LOCK_EX | LOCK_NB) != 0)
    throw Error(options.device + ": is in use by another program");
  mode.c_iflag = mode.c_oflag = mode.c_lflag = 0;
  // Without HUPCL, as dropping DTR on close would reset many boards.
  mode.c_cflag = CS8 | CLOCAL | CREAD | BOTHER;
  mode.c_ispeed = mode.c_ospeed = options.baud;
  mode.c_cc[VMIN] = 1;
  mode.c_cc[VTIME] = 0;
  if (ioctl(device, TCSETS2, &mode) != 0 || ioctl(device, TCGETS2, &mode) != 0)
    fail_on_file(options.device, fmt::format("set --baud {} on", options.baud));
  // A driver that cannot make a rate takes another, and reports no error.
  if (!is_near(mode.c_ospeed, options.baud)) {
    throw Error(fmt::format("{}: cannot run at --baud {}; its driver chose {}", options.device,
                            options.baud, mode.c_ospeed));
  }
  ioctl(device, TCFLSH, TCIFLUSH);
}

class Serial final : public Channel {
 public:
  explicit Serial(SerialOptions options) : options_(std::move(options)) {
    if (!open_device()) fail_on_file(options_.device, "open");
  }

  Transfer transfer(std::string_view outgoing, Clock::time_point deadline) override {
    Transfer moved;
    do {
      // A board on USB goes away while it resets, so losing the device is just more silence.
      if (device_.get() < 0 && !open_device()) std::this_thread::sleep_for(kPatience);
      pollfd wait{device_.get(), static_cast<short>(outgoing.empty() ? POLLIN : POLLIN | POLLOUT),
                  0};
      poll(&wait, 1, kPatience.count());
      if ((wait.revents & POLLOUT) != 0)
        moved.sent = std::max<ssize_t>(write(device_.get(), outgoing.data(), outgoing.size()), 0);
      const ssize_t count =
          (wait.revents & POLLIN) != 0 ? read(device_.get(), buffer_.data(), buffer_.size()) : 0;
      if (count > 0) {
        moved.received = {buffer_.data(), static_cast<std::size_t>(count)};
      } else if ((wait.revents & (POLLHUP | POLLERR)) != 0) {
        device_.reset();
        std::this_thread::sleep_for(kPatience);
      }
      throw_if_interrupted();
    } while (moved.sent == 0 && moved.received.empty() && Clock::now() < deadline);
    return moved;
  }

  std::string how_it_ended() override { return "went away"; }
  std::string last_words() override { return ""; }
  double lossy_rate() const override { return bytes_a_second(options_.baud); }

  bool revive() override {
    if (options_.reset_command.empty()) return false;
    device_.reset();  // a flashing tool may need it
    if (!run_to_the_end(options_.reset_command, "/dev/null"))
      throw Error("--reset-command failed: " + options_.reset_command);
    return true;
  }

 private:
  static constexpr auto kPatience = 10ms;

  bool open_device() {
    device_.reset(open(options_.device.c_str(), O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC));
    if (device_.get() < 0) return false;
    set_up_line(device_.get(), options_);
    return true;
  }

  SerialOptions options_;
  FileHandle device_;
  std::array<char, 4096> buffer_{};
};

}  // namespace

std::unique_ptr<Channel> open_serial(const SerialOptions& options) {
  if (options.baud < SerialOptions::kLeastBaud || options.baud > SerialOptions::kMostBaud) {
    throw Error(fmt::format("--baud must be from {} to {}, not {}", SerialOptions::kLeastBaud,
                            SerialOptions::kMostBaud, options.baud));
  }
  return std::make_unique<Serial>(options);
}

}  // namespace assay
