// A budget as it is spent on cases. An op may have a price too, which its first case pays.
#pragma once

#include <cstddef>
#include <cstdint>
#include <set>

#include "reference/core/op.h"

namespace assay {

class Allowance {
 public:
  using OpPrice = std::size_t (*)(const OpDescriptor& op);

  explicit Allowance(std::uint64_t bytes, OpPrice op_price = nullptr)
      : bytes_(bytes), op_price_(op_price) {}

  bool covers(const OpDescriptor& op, std::size_t price) const {
    return price + unpaid(op) <= bytes_ - spent_;
  }

  void spend(const OpDescriptor& op, std::size_t price) {
    spent_ += price + unpaid(op);
    paid_.insert(&op);
  }

  std::uint64_t spent() const { return spent_; }

 private:
  std::size_t unpaid(const OpDescriptor& op) const {
    return op_price_ && !paid_.contains(&op) ? op_price_(op) : 0;
  }

  std::uint64_t bytes_;
  OpPrice op_price_;
  std::uint64_t spent_ = 0;
  std::set<const OpDescriptor*> paid_;
};

}  // namespace assay
