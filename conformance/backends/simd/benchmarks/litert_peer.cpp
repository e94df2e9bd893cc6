#include "conformance/backends/simd/benchmarks/litert_peer.h"

#include <sys/socket.h>

#include "reference/core/error.h"
#include "reference/core/text.h"

namespace assay::simd {

LitertPeer::LitertPeer(const std::filesystem::path& model) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0) fail_to_start();
  socket_.reset(ends[0]);
  std::array<FileHandle, 3> streams;
  streams[0].reset(ends[1]);
  streams[1].reset(dup(ends[1]));
  streams[2].reset(dup(STDERR_FILENO));
  process_ = std::make_unique<ProcessTree>(
      std::vector<std::string>{ASSAY_PEER_PYTHON, ASSAY_PEER_SCRIPT, model}, streams);
}

double LitertPeer::nanoseconds(int passes) {
  const std::string request = text(passes, "\n");
  std::array<char, 64> reply{};
  if (send(socket_.get(), request.data(), request.size(), MSG_NOSIGNAL) <= 0 ||
      recv(socket_.get(), reply.data(), reply.size() - 1, 0) <= 0)
    throw Error("LiteRT did not answer. tools/runtimes installs it.");
  return std::stod(reply.data());
}

}  // namespace assay::simd
