#include "conformance/launch/process_tree.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <charconv>
#include <csignal>
#include <cstring>

#include "reference/core/error.h"
#include "reference/core/text.h"

namespace assay {
namespace {

// The keeper is a fork of a program with threads, so all up to `keep` makes system calls only.

constexpr int kLifeline = 0;
constexpr int kCannotStart = 127;

[[noreturn]] void become_program(const std::array<FileHandle, 3>& streams, char* const* argv,
                                 const sigset_t& blocked) {
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  std::signal(SIGPIPE, SIG_DFL);
  sigprocmask(SIG_SETMASK, &blocked, nullptr);
  const rlimit no_core_dumps{0, 0};  // thousands of cases may crash
  setrlimit(RLIMIT_CORE, &no_core_dumps);
  for (int fd = 0; fd < 3; ++fd) dup2(streams[fd].get(), fd);
  execv(argv[0], argv);
  _exit(kCannotStart);
}

// It reaps orphans, but not the program, so that the id of its group cannot pass to another.
std::optional<Ending> ending_of(pid_t program) {
  while (true) {
    siginfo_t info{};
    waitid(P_ALL, 0, &info, WEXITED | WNOHANG | WNOWAIT);
    if (info.si_pid == 0) return std::nullopt;
    if (info.si_pid == program)
      return info.si_code == CLD_EXITED ? Ending{.status = info.si_status}
                                        : Ending{.signal = info.si_status};
    waitpid(info.si_pid, nullptr, 0);
  }
}

// Returns when assay lets go or dies.
std::optional<Ending> watch(pid_t program) {
  sigset_t children{};
  sigemptyset(&children);
  sigaddset(&children, SIGCHLD);
  std::array<pollfd, 2> waits{{{kLifeline, POLLIN, 0}, {signalfd(-1, &children, 0), POLLIN, 0}}};
  std::optional<Ending> ending;
  while (waits[0].revents == 0) {
    if (!ending) {
      ending = ending_of(program);
      if (ending) send(kLifeline, &*ending, sizeof *ending, MSG_NOSIGNAL);
    }
    poll(waits.data(), waits.size(), -1);
    if (signalfd_siginfo signal{};
        waits[1].revents != 0 && read(waits[1].fd, &signal, sizeof signal) < 0)
      break;
  }
  return ending;
}

// Returns whether there was any.
bool kill_children() {
  std::array<char, 4096> list{};
  FileHandle file;
  file.reset(open("/proc/thread-self/children", O_RDONLY));
  const ssize_t size = read(file.get(), list.data(), list.size());
  const char* end = list.data() + std::max<ssize_t>(size, 0);
  bool any = false;
  for (const char* next = list.data(); next < end; ++next) {
    pid_t child = 0;
    next = std::from_chars(next, end, child).ptr;
    // A space follows each whole number.
    if (next < end && child > 0 && kill(child, SIGKILL) == 0) any = waitpid(child, nullptr, 0) > 0;
  }
  return any;
}

[[noreturn]] void keep(int lifeline, const std::array<FileHandle, 3>& streams, char* const* argv) {
  sigset_t all{};
  sigset_t blocked{};
  sigfillset(&all);
  sigprocmask(SIG_SETMASK, &all, &blocked);
  std::signal(SIGCHLD, SIG_DFL);
  setpgid(0, 0);
  prctl(PR_SET_NAME, "keeper");  // so that killing assay by name spares it
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  // NOLINTNEXTLINE(bugprone-unsafe-functions): posix_spawn cannot set up the child in this way
  const pid_t program = vfork();
  if (program == 0) become_program(streams, argv, blocked);
  if (program < 0) _exit(kCannotStart);
  dup2(lifeline, kLifeline);
  closefrom(kLifeline + 1);

  const std::optional<Ending> ending = watch(program);
  kill(-program, SIGKILL);
  kill(program, SIGKILL);
  waitpid(program, nullptr, 0);
  // A program that ends well may mean to leave a server behind, as adb and ssh do.
  if (!ending || !ending->is_clean()) {
    while (kill_children()) continue;
  }
  _exit(0);
}

}  // namespace

void fail_to_start() { throw Error(text("cannot start a backend: ", std::strerror(errno))); }

ProcessTree::ProcessTree(std::vector<std::string> arguments,
                         const std::array<FileHandle, 3>& streams) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0) fail_to_start();
  FileHandle keepers_end;
  lifeline_.reset(ends[0]);
  keepers_end.reset(ends[1]);

  std::vector<char*> argv(arguments.size() + 1, nullptr);
  for (std::size_t i = 0; i < arguments.size(); ++i) argv[i] = arguments[i].data();
  keeper_ = fork();
  if (keeper_ < 0) fail_to_start();
  if (keeper_ == 0) keep(keepers_end.get(), streams, argv.data());
}

ProcessTree::~ProcessTree() {
  shutdown(lifeline_.get(), SHUT_RDWR);  // a fork of another thread may hold a copy
  while (waitpid(keeper_, nullptr, 0) < 0 && errno == EINTR) continue;
}

std::optional<Ending> ProcessTree::ending() {
  if (ending_) return ending_;
  // A keeper that dies without a word takes the program with it.
  Ending told{.signal = SIGKILL};
  if (recv(lifeline_.get(), &told, sizeof told, MSG_DONTWAIT) >= 0) ending_ = told;
  return ending_;
}

}  // namespace assay
