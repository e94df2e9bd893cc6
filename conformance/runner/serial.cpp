#include "conformance/runner/serial.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/file.h>
#include <termios.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <map>
#include <thread>
#include <utility>

#include "conformance/runner/descriptor.h"
#include "conformance/runner/interrupt.h"
#include "conformance/runner/process.h"
#include "reference/core/error.h"
#include "vectors/format/files.h"

namespace assay {
namespace {

using namespace std::chrono_literals;

speed_t speed_of(int baud) {
  static const std::map<int, speed_t> speeds{
      {9600, B9600},       {19200, B19200},     {38400, B38400},     {57600, B57600},
      {115200, B115200},   {230400, B230400},   {460800, B460800},   {500000, B500000},
      {921600, B921600},   {1000000, B1000000}, {1500000, B1500000}, {2000000, B2000000},
      {3000000, B3000000}, {4000000, B4000000}};
  if (const auto found = speeds.find(baud); found != speeds.end()) return found->second;
  std::string known;
  for (const auto& [rate, speed] : speeds) known += fmt::format(" {}", rate);
  throw Error(fmt::format("--baud {} is none of{}", baud, known));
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
    const speed_t speed = speed_of(options_.baud);
    device_.reset(open(options_.device.c_str(), O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC));
    if (device_.get() < 0) return false;
    termios mode{};
    if (tcgetattr(device_.get(), &mode) != 0)
      throw Error(options_.device + ": is no serial device");
    if (flock(device_.get(), LOCK_EX | LOCK_NB) != 0)
      throw Error(options_.device + ": is in use by another program");
    cfmakeraw(&mode);
    cfsetspeed(&mode, speed);
    mode.c_iflag &= ~(IXOFF | IXANY);
    // Dropping DTR on close would reset many boards.
    mode.c_cflag = (mode.c_cflag | CLOCAL | CREAD) & ~(CRTSCTS | CSTOPB | HUPCL);
    if (tcsetattr(device_.get(), TCSANOW, &mode) != 0) fail_on_file(options_.device, "configure");
    tcflush(device_.get(), TCIFLUSH);
    return true;
  }

  SerialOptions options_;
  Descriptor device_;
  std::array<char, 4096> buffer_{};
};

}  // namespace

std::unique_ptr<Channel> open_serial(const SerialOptions& options) {
  return std::make_unique<Serial>(options);
}

}  // namespace assay
