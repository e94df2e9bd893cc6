#pragma once

#include <memory>
#include <string>

#include "conformance/link/channel.h"

namespace assay {

struct SerialOptions {
  static constexpr int kDefaultBaud = 115200;
  static constexpr int kLeastBaud = 9600;
  static constexpr int kMostBaud = 4000000;

  std::string device;
  int baud = kDefaultBaud;
  std::string reset_command;
};

// Eight bits, no parity, one stop bit, no flow control.
inline double bytes_a_second(int baud) { return baud / 10.0; }

// Throws Error if the device cannot be opened at that rate.
std::unique_ptr<Channel> open_serial(const SerialOptions& options);

}  // namespace assay
