#include <malloc.h>

#include <csignal>
#include <cstdio>
#include <new>

#include "conformance/link/interrupt.h"
#include "tools/assay/grammar.h"

int main(int argc, char** argv) {
  // So that a write past `ulimit -f` fails as on a full disk. Unlike SIG_IGN, no child inherits it.
  std::signal(SIGXFSZ, [](int) {});
  // Each case takes memory and frees it again. Giving it back to the system each time is slow.
  mallopt(M_MMAP_THRESHOLD, 4 << 20);
  mallopt(M_TRIM_THRESHOLD, 8 << 20);
  try {
    const int status = assay::cli::dispatch(argc, argv);
    if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return status;
    std::perror("assay: standard output");
  } catch (const assay::Interrupted& interrupt) {
    std::signal(interrupt.signal, SIG_DFL);
    std::raise(interrupt.signal);
  } catch (const std::bad_alloc&) {
    std::fputs("assay: out of memory\n", stderr);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "assay: %s\n", error.what());
  }
  return assay::cli::kCannotDoTheJob;
}
