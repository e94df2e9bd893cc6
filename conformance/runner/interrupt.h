// Ctrl-C and its kin. The first signal kills every backend at once and then unwinds the stack, so
// that half-written files go too. A second one ends the program where it is.
#pragma once

#include <sys/types.h>

#include <exception>

namespace assay {

struct Interrupted : std::exception {
  explicit Interrupted(int number) : signal(number) {}
  int signal;
};

void catch_interrupts();
void throw_if_interrupted();

inline constexpr int kMostBackends = 256;
void kill_on_interrupt(pid_t group);
void spare_on_interrupt(pid_t group);

}  // namespace assay
