#include "conformance/backends/simd/benchmarks/loopback.h"

#include "conformance/kit/src/protocol.h"
#include "conformance/link/frames.h"

namespace assay::simd {
namespace {

struct Wire {
  std::string_view to_backend;
  std::string to_host;
};

std::size_t read_wire(void* context, std::uint8_t* bytes, std::size_t capacity) {
  std::string_view& rest = static_cast<Wire*>(context)->to_backend;
  const std::size_t count = rest.copy(reinterpret_cast<char*>(bytes), capacity);
  rest.remove_prefix(count);
  return count;
}

bool write_wire(void* context, const std::uint8_t* bytes, std::size_t count) {
  static_cast<Wire*>(context)->to_host.append(reinterpret_cast<const char*>(bytes), count);
  return true;
}

}  // namespace

std::string serve(const assay_backend& backend, std::string_view frames, void* arena) {
  Wire wire{frames, {}};
  const assay_port port{read_wire, write_wire, &wire, arena, kLoopbackArena};
  assay_serve(&backend, &port);
  return wire.to_host;
}

std::string framed(const std::string& request) {
  std::string frames;
  append_frames(frames, {ASSAY_REQUEST, 1}, request, ASSAY_GREATEST_FRAME_LIMIT);
  return frames;
}

Reply reply_in(std::string_view frames) {
  FrameReader reader;
  reader.read(frames);  // the greeting
  return read_reply(reader.read(frames).value().payload);
}

}  // namespace assay::simd
