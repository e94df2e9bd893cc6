// Ctrl-C and its kin. The first signal unwinds the stack, so that backends and half-written files
// go. A second one ends the program where it is.
#pragma once

#include <exception>

namespace assay {

struct Interrupted : std::exception {
  explicit Interrupted(int number) : signal(number) {}
  int signal;
};

void catch_interrupts();
bool is_interrupted();
void throw_if_interrupted();

}  // namespace assay
