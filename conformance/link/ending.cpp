#include "conformance/link/ending.h"

#include <cstring>

#include "reference/core/text.h"

namespace assay {

std::string Ending::describe() const {
  if (signal == 0) return text("exited with status ", status);
  const char* name = sigabbrev_np(signal);
  if (!name) return text("killed by signal ", signal);
  return text("killed by SIG", name, " (", sigdescr_np(signal), ")");
}

}  // namespace assay
