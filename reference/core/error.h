#pragma once

#include <stdexcept>

namespace assay {

// The job cannot be done: unreadable input, a limit passed, no backend. The text is for the user.
// An invalid case is no error; the reference answers it with a Reject.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace assay
