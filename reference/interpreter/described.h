#pragma once

#include <deque>
#include <string>
#include <vector>

#include "reference/frame/op.h"

namespace assay::frame {

// A declared op, with the descriptor that is derived from it. They point at each other.
class Described {
 public:
  explicit Described(Op declared);
  Described(const Described&) = delete;
  Described& operator=(const Described&) = delete;

  const OpDescriptor& descriptor() const { return descriptor_; }

 private:
  Op op_;
  std::deque<std::string> texts_;
  OpDescriptor descriptor_;
};

}  // namespace assay::frame
