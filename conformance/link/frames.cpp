#include "conformance/link/frames.h"
#include <utility>

#include <zlib.h>

#include <algorithm>
#include <array>

#include "conformance/kit/src/protocol.h"
#include "conformance/link/fields.h"

namespace assay {
namespace {

constexpr auto kMarker = static_cast<char>(ASSAY_MARKER);
constexpr auto kEscape = static_cast<char>(ASSAY_ESCAPE);

constexpr std::array<bool, 256> kNeedsEscape = [] {
  std::array<bool, 256> table{};
  for (std::size_t byte = 0; byte < table.size(); ++byte) table[byte] = ASSAY_NEEDS_ESCAPE(byte);
  return table;
}();

// Part 0 always begins a message, so the count skips it when it wraps.
unsigned part_after(unsigned part) { return part % 0xffff + 1; }

std::uint32_t checksum(std::string_view bytes, std::uint32_t so_far = 0) {
  if (bytes.empty()) return so_far;
  return static_cast<std::uint32_t>(
      crc32_z(so_far, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

void put(std::string& out, std::uint64_t value, int size) {
  for (int i = 0; i < size; ++i) out += static_cast<char>(value >> (8 * i));
}

std::uint32_t load(std::string_view bytes, std::size_t offset, int size) {
  std::uint32_t value = 0;
  for (int i = size; i-- > 0;) value = value << 8 | static_cast<std::uint8_t>(bytes[offset + i]);
  return value;
}

void append_escaped(std::string& out, std::string_view bytes) {
  const std::size_t start = out.size();
  out.resize(start + 2 * bytes.size());
  char* next = &out[start];
  for (const char byte : bytes) {
    const bool escaped = kNeedsEscape[static_cast<std::uint8_t>(byte)];
    next[0] = escaped ? kEscape : byte;
    next[1] = static_cast<char>(byte ^ ASSAY_ESCAPE_FLIP);
    next += escaped ? 2 : 1;
  }
  out.resize(next - out.data());
}

}  // namespace

void append_frames(std::string& out, const Envelope& envelope, std::string_view payload,
                   std::size_t frame_limit) {
  for (unsigned part = 0; part == 0 || !payload.empty(); part = part_after(part)) {
    const std::string_view body = payload.substr(0, frame_limit);
    payload.remove_prefix(body.size());
    std::string header;
    put(header, envelope.kind, 1);
    put(header,
        (payload.empty() ? 0 : ASSAY_MORE_PARTS) |
            (envelope.more_requests ? ASSAY_MORE_REQUESTS : 0),
        1);
    put(header, envelope.sequence, 2);
    put(header, part, 2);
    put(header, body.size(), 2);
    std::string trailer;
    put(trailer, checksum(body, checksum(header)), ASSAY_CRC_SIZE);
    out += kMarker;
    for (const std::string_view piece :
         {std::string_view(header), body, std::string_view(trailer)}) {
      append_escaped(out, piece);
    }
  }
}

void FrameReader::fail(const char* why) {
  in_frame_ = false;
  next_part_ = 0;
  throw Malformed(why);
}

// Unescapes until the frame has `size` bytes; false if the input runs out first.
bool FrameReader::fill_frame(std::string_view& bytes, std::size_t size) {
  while (frame_.size() < size && !bytes.empty()) {
    if (bytes.front() == kMarker) fail("a frame is cut short");
    std::size_t taken = 1;
    if (bytes.front() == kEscape) {
      escaped_ = true;
    } else if (std::exchange(escaped_, false)) {
      frame_ += static_cast<char>(bytes.front() ^ ASSAY_ESCAPE_FLIP);
    } else {
      const std::string_view wanted = bytes.substr(0, size - frame_.size());
      taken = std::ranges::find_if(wanted, [](char c) { return c == kMarker || c == kEscape; }) -
              wanted.begin();
      frame_ += wanted.substr(0, taken);
    }
    bytes.remove_prefix(taken);
  }
  return frame_.size() >= size;
}

// True if it completes the message.
bool FrameReader::add_frame() {
  const std::string_view covered =
      std::string_view(frame_).substr(0, frame_.size() - ASSAY_CRC_SIZE);
  if (checksum(covered) != load(frame_, covered.size(), ASSAY_CRC_SIZE)) {
    fail("a frame has a wrong checksum");
  }
  const std::uint32_t flags = load(frame_, 1, 1);
  const Envelope envelope{static_cast<std::uint8_t>(frame_[0]),
                          static_cast<std::uint16_t>(load(frame_, 2, 2)),
                          (flags & ASSAY_MORE_REQUESTS) != 0};
  if (next_part_ == 0) message_ = {envelope, {}};
  if (load(frame_, 4, 2) != next_part_ || envelope.sequence != message_.envelope.sequence) {
    fail("a frame is missing or out of order");
  }
  if (message_.payload.size() > kMaxMessageBytes) fail("a message is past the limit of 400 MiB");
  message_.payload += covered.substr(ASSAY_HEADER_SIZE);
  in_frame_ = false;
  next_part_ = (flags & ASSAY_MORE_PARTS) != 0 ? part_after(next_part_) : 0;
  return next_part_ == 0;
}

std::optional<Message> FrameReader::read(std::string_view& bytes) {
  while (!bytes.empty()) {
    if (!in_frame_) {
      const std::size_t marker = bytes.find(kMarker);
      stray_ += bytes.substr(0, marker);
      in_frame_ = marker != std::string_view::npos;
      bytes.remove_prefix(in_frame_ ? marker + 1 : bytes.size());
      frame_.clear();
      escaped_ = false;
    } else if (fill_frame(bytes, ASSAY_HEADER_SIZE) &&
               fill_frame(bytes, ASSAY_HEADER_SIZE + load(frame_, 6, 2) + ASSAY_CRC_SIZE) &&
               add_frame()) {
      return std::move(message_);
    }
  }
  return std::nullopt;
}

}  // namespace assay
