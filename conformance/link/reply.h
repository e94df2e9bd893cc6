#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "reports/record/verdict.h"

namespace assay {

struct MemoryFault {
  std::int64_t what;  // ASSAY_FAULT_...
  std::int64_t role;  // ASSAY_ROLE_...
  std::int64_t index;
  std::int64_t offset;  // from the start of the buffer
  std::int64_t size;
};

struct Reply {
  // A run that is left out gave what the first did.
  const Computed& of_run(std::size_t run) const;

  bool ends_the_backend() const;

  std::int64_t status = 0;  // ASSAY_STATUS_...
  std::string message;
  std::map<std::size_t, Computed> runs;  // never without run 0
  std::size_t last_run = 0;              // in which the trouble came, if there was any
  std::optional<MemoryFault> fault;
  std::uint64_t pc = 0;  // of a crash or a fault, if it is known
  Cost cost = {};
  bool was_sent_again = false;  // on a lossy link
  std::string console = {};
  Integers trace = {};
};

// Throws Malformed.
Reply read_reply(std::string_view payload);

}  // namespace assay
