// The last few cases that a backend ran. A failure that passes alone may need one of them.
#pragma once

#include <memory>
#include <vector>

#include "reference/core/case.h"

namespace assay {

class RecentCases {
 public:
  using Kept = std::vector<std::shared_ptr<const Case>>;

  // It copies a case only when it is asked for.
  class Batch {
   public:
    Batch(Kept earlier, std::vector<const Case*> sent);

    // The cases before that position must still be whole.
    Kept before(std::size_t position) const;

   private:
    std::size_t earlier_;
    std::vector<const Case*> sent_;
    mutable Kept copies_;  // of the earlier ones, and then of those sent
  };

  Batch follow_with(std::vector<const Case*> sent);

 private:
  Kept last_;
};

}  // namespace assay
