#include "conformance/backends/mlir/simplify/mlir_opt.h"

#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <sstream>

namespace assay::mlir_backend {
namespace {

struct Finished {
  int status;
  std::vector<std::string> lines;  // of both its output streams
};

// Files in memory, so that nothing can block and nothing is left behind.
Finished run_program(const std::string& program, const std::string& flags,
                     const std::string& input) {
  const int in = memfd_create("input", MFD_CLOEXEC);
  const int out = memfd_create("output", MFD_CLOEXEC);
  const auto path_of = [](int fd) { return "/proc/self/fd/" + std::to_string(fd); };
  std::ofstream(path_of(in)) << input;

  std::istringstream words(flags);
  std::vector<std::string> arguments{program};
  std::copy(std::istream_iterator<std::string>(words), {}, std::back_inserter(arguments));
  std::vector<char*> argv(arguments.size() + 1, nullptr);
  for (std::size_t i = 0; i < arguments.size(); ++i) argv[i] = arguments[i].data();

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, in, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, out, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, out, STDERR_FILENO);
  setenv("LLVM_DISABLE_SYMBOLIZATION", "1", 1);  // a symbolized stack trace takes a second
  pid_t pid = 0;
  errno = posix_spawn(&pid, program.c_str(), &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (errno != 0) {
    std::perror(program.c_str());
    std::exit(2);
  }
  Finished finished{};
  waitpid(pid, &finished.status, 0);
  std::ifstream printed(path_of(out));
  for (std::string line; std::getline(printed, line);) finished.lines.push_back(line);
  close(in);
  close(out);
  return finished;
}

}  // namespace

// The result is printed only at the end, and a crash would lose it all. So each attribute has a
// function of its own, and the answers are read from the dump that follows the pass on each.
OptRun run_mlir_opt(const std::string& program, std::span<const std::string> attributes) {
  const std::string before = "\"x.m\"() {m = ";
  const std::string after = "} : () -> ()";
  std::ostringstream flags;
  flags << kPassFlags << " --mlir-print-ir-after-all -o /dev/null";
  std::ostringstream input;
  for (std::size_t i = 0; i < attributes.size(); ++i) {
    input << "func.func @f" << i << "() {\n  " << before << attributes[i] << after
          << "\n  return\n}\n";
  }
  const Finished finished = run_program(program, flags.str(), input.str());
  OptRun run{.signal = WIFSIGNALED(finished.status) ? WTERMSIG(finished.status) : 0};
  bool is_dumping = false;
  bool awaits_answer =
      false;  // only the first line of a function, whatever a bad text put after it
  for (const std::string& line : finished.lines) {
    is_dumping = is_dumping || line.find("IR Dump After") != std::string::npos;
    const std::size_t start = line.find(before);
    if (awaits_answer && start != std::string::npos && line.ends_with(after)) {
      run.simplified.push_back(
          line.substr(start + before.size(), line.size() - start - before.size() - after.size()));
    }
    if (!is_dumping && run.complaint.empty()) run.complaint = line;
    awaits_answer = is_dumping && line.find("@f" + std::to_string(run.simplified.size()) + "(") !=
                                      std::string::npos;
  }
  return run;
}

std::string version_of(const std::string& program) {
  for (const std::string& line : run_program(program, "--version", "").lines) {
    if (const std::size_t start = line.find("LLVM version"); start != std::string::npos)
      return line.substr(start);
  }
  return "of unknown version";
}

}  // namespace assay::mlir_backend
