/* Preloaded into assay. SABOTAGE="kill N" kills it at its Nth rename; "full N" makes that one fail.
 * "log 0" prints each rename and fsync. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier) */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static void log_call(const char* name) {
  if (getenv("SABOTAGE")[0] == 'l') fprintf(stderr, "%s\n", name);
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
int fsync(int fd) {
  log_call("fsync");
  return (int)syscall(SYS_fsync, fd);
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
int rename(const char* from, const char* to) {
  static long calls = 0;
  log_call("rename");
  const char* plan = getenv("SABOTAGE");
  if (++calls != strtol(strchr(plan, ' '), NULL, 10)) return renameat(AT_FDCWD, from, AT_FDCWD, to);
  if (plan[0] == 'k') raise(SIGKILL);
  errno = ENOSPC;
  return -1;
}
