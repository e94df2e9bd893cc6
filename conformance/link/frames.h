// The host's side of framing.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace assay {

// Three of the largest tensors.
inline constexpr std::size_t kMaxMessageBytes = std::size_t{400} << 20;

struct Envelope {
  std::uint8_t kind = 0;
  std::uint16_t sequence = 0;
  bool more_requests = false;
};

void append_frames(std::string& out, const Envelope& envelope, std::string_view payload,
                   std::size_t frame_limit);

struct Message {
  Envelope envelope;
  std::string payload;
};

class FrameReader {
 public:
  // Takes bytes off the front until a message is whole or they run out. Throws Malformed for a
  // damaged frame, and then starts afresh.
  std::optional<Message> read(std::string_view& bytes);

  // What came between frames since the last call.
  std::string take_stray() { return std::exchange(stray_, {}); }

 private:
  bool fill_frame(std::string_view& bytes, std::size_t size);
  bool add_frame();
  [[noreturn]] void fail(const char* why);

  std::string stray_;
  std::string frame_;
  bool in_frame_ = false;
  bool escaped_ = false;
  unsigned next_part_ = 0;
  Message message_;
};

}  // namespace assay
