#include "conformance/backends/mlir/tools/program.h"

#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <sstream>

namespace assay::mlir_backend {
namespace {

// In memory, so that nothing can block and nothing is left behind.
class MemoryFile {
 public:
  explicit MemoryFile(const std::string& content) { std::ofstream(path()) << content; }
  ~MemoryFile() { close(fd_); }
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;

  int fd() const { return fd_; }
  std::string content() const {
    return (std::ostringstream() << std::ifstream(path()).rdbuf()).str();
  }

 private:
  std::string path() const { return "/proc/self/fd/" + std::to_string(fd_); }

  int fd_ = memfd_create("stream", MFD_CLOEXEC);
};

}  // namespace

std::vector<std::string> Finished::log_lines() const {
  std::vector<std::string> lines;
  std::istringstream printed(log);
  for (std::string line; std::getline(printed, line);) lines.push_back(line);
  return lines;
}

std::string Finished::death() const {
  return std::filesystem::path(program).filename().string() + " was killed by SIG" +
         sigabbrev_np(signal);
}

Finished run_program(const std::string& program, const std::string& flags, const std::string& input,
                     const std::vector<std::string>& more, const std::string& data) {
  const std::array<MemoryFile, 4> files{MemoryFile(input), MemoryFile(""), MemoryFile(""),
                                        MemoryFile(data)};
  std::istringstream words(flags);
  std::vector<std::string> arguments{program};
  std::copy(std::istream_iterator<std::string>(words), {}, std::back_inserter(arguments));
  arguments.insert(arguments.end(), more.begin(), more.end());
  std::vector<char*> argv(arguments.size() + 1, nullptr);
  for (std::size_t i = 0; i < arguments.size(); ++i) argv[i] = arguments[i].data();

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int fd = 0; fd < std::ssize(files); ++fd)
    posix_spawn_file_actions_adddup2(&actions, files[fd].fd(), fd);
  setenv("LLVM_DISABLE_SYMBOLIZATION", "1", 1);  // a symbolized stack trace takes a second
  pid_t pid = 0;
  errno = posix_spawn(&pid, program.c_str(), &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (errno != 0) {
    std::perror(program.c_str());
    std::exit(2);
  }
  int status = 0;
  waitpid(pid, &status, 0);
  return {program, WIFEXITED(status) ? WEXITSTATUS(status) : 0,
          WIFSIGNALED(status) ? WTERMSIG(status) : 0, files[1].content(), files[2].content()};
}

std::string version_of(const std::string& program) {
  const std::string printed = run_program(program, "--version", "").output;
  const std::size_t start = printed.find("LLVM version");
  if (start == std::string::npos) return "of unknown version";
  return printed.substr(start, printed.find('\n', start) - start);
}

}  // namespace assay::mlir_backend
