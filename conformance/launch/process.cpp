#include "conformance/launch/process.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <optional>
#include <utility>

#include "conformance/launch/file_handle.h"
#include "conformance/launch/process_tree.h"
#include "conformance/link/interrupt.h"
#include "reference/core/error.h"
#include "reports/record/wording.h"

namespace assay {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t kKeptErrorBytes = 2000;
constexpr int kKeptErrorLines = 8;
constexpr int kPollMilliseconds = 50;  // how soon an exit shows if a grandchild holds the pipe

void make_pipe(FileHandle& read_end, FileHandle& write_end) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) fail_to_start();
  read_end.reset(ends[0]);
  write_end.reset(ends[1]);
}

class Process final : public Channel {
 public:
  Process(std::vector<std::string> arguments, bool show_stderr) : show_stderr_(show_stderr) {
    std::signal(SIGPIPE, SIG_IGN);
    std::array<FileHandle, 3> theirs;
    make_pipe(theirs[0], input_);
    make_pipe(output_, theirs[1]);
    make_pipe(errors_, theirs[2]);
    for (const int ours : {input_.get(), output_.get(), errors_.get()})
      fcntl(ours, F_SETFL, O_NONBLOCK);
    tree_.emplace(std::move(arguments), theirs);
  }

  Transfer transfer(std::string_view outgoing, Clock::time_point deadline) override {
    Transfer moved;
    do {
      std::array<pollfd, 3> waits{{{outgoing.empty() ? -1 : input_.get(), POLLOUT, 0},
                                   {output_.get(), POLLIN, 0},
                                   {errors_.get(), POLLIN, 0}}};
      const bool idle = poll(waits.data(), waits.size(), kPollMilliseconds) == 0;
      if (waits[0].revents != 0) moved.sent = send(outgoing);
      if (waits[2].revents != 0) read_errors();
      if (const bool ended = idle && tree_->ending(); ended || waits[1].revents != 0) {
        const ssize_t count = read(output_.get(), buffer_.data(), buffer_.size());
        if (count > 0) moved.received = {buffer_.data(), static_cast<std::size_t>(count)};
        moved.closed = count == 0 || (count < 0 && ended);
      }
      throw_if_interrupted();
    } while (moved.sent == 0 && moved.received.empty() && !moved.closed && Clock::now() < deadline);
    return moved;
  }

  std::optional<Ending> finish(Clock::time_point deadline) override {
    input_.reset();
    return await_ending(deadline);
  }

  std::string how_it_ended() override {
    const std::optional<Ending> ending = await_ending(Clock::now() + 1s);
    return ending ? ending->describe() : "closed its standard output";
  }

  std::optional<SanitizerReport> take_sanitizer_report() override {
    read_errors();
    return sanitizers_.take();
  }

  std::string last_words() override {
    read_errors();
    std::string_view words = kept_errors_;
    while (words.ends_with('\n')) words.remove_suffix(1);
    std::size_t start = words.size();
    for (int lines = 0; start > 0; --start) {
      if (words[start - 1] == '\n' && ++lines == kKeptErrorLines) break;
    }
    return std::string(words.substr(start));
  }

 private:
  std::size_t send(std::string_view bytes) {
    const ssize_t count = write(input_.get(), bytes.data(), bytes.size());
    if (count < 0 && errno == EPIPE) input_.reset();
    return count < 0 ? 0 : count;
  }

  // One block is all that a pipe holds.
  void read_errors() {
    std::array<char, 1 << 16> block;
    const ssize_t count = read(errors_.get(), block.data(), block.size());
    if (count == 0) errors_.reset();
    if (count <= 0) return;
    if (show_stderr_) std::fwrite(block.data(), 1, count, stderr);
    sanitizers_.read({block.data(), static_cast<std::size_t>(count)});
    kept_errors_.append(block.data(), count);
    // QEMU's MPS boards always say this.
    if (kept_errors_.ends_with(" has no peer\n")) kept_errors_.clear();
    if (kept_errors_.size() > kKeptErrorBytes)
      kept_errors_.erase(0, kept_errors_.size() - kKeptErrorBytes);
  }

  // What it still prints is taken, so that a full pipe cannot hold it up.
  std::optional<Ending> await_ending(Clock::time_point deadline) {
    while (!tree_->ending() && Clock::now() < deadline && !is_interrupted()) {
      std::array<pollfd, 3> waits{{{tree_->descriptor(), POLLIN, 0},
                                   {output_.get(), POLLIN, 0},
                                   {errors_.get(), POLLIN, 0}}};
      poll(waits.data(), waits.size(), kPollMilliseconds);
      if (waits[1].revents != 0 && read(output_.get(), buffer_.data(), buffer_.size()) == 0)
        output_.reset();
      read_errors();
    }
    read_errors();
    return tree_->ending();
  }

  bool show_stderr_;
  FileHandle input_;
  FileHandle output_;
  FileHandle errors_;
  std::array<char, 1 << 16> buffer_{};
  std::string kept_errors_;
  SanitizerWatch sanitizers_;
  std::optional<ProcessTree> tree_;
};

}  // namespace

std::unique_ptr<Channel> start_process(const std::vector<std::string>& arguments,
                                       bool show_stderr) {
  return std::make_unique<Process>(arguments, show_stderr);
}

bool run_to_the_end(const std::string& script, const std::filesystem::path& log) {
  const auto process = start_process(
      {"/bin/sh", "-c",
       text("(", script, "\n) >", shell_quoted(log.string()), " 2>&1 </dev/null; exit")},
      false);
  while (!process->transfer({}, Channel::Clock::time_point::max()).closed) continue;
  const std::optional<Ending> ending = process->finish(Channel::Clock::time_point::max());
  return ending && ending->is_clean();
}

}  // namespace assay
