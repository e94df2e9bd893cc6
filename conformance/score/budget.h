// The cases that fit a number of bytes: first those that catch the most faults, then those that
// meet the most combinations of factors and are the most varied.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "conformance/score/allowance.h"
#include "vectors/format/case_source.h"

namespace assay {

// "4096", "32K" or "1.5M", in units of 1,024. Throws Error.
std::uint64_t parse_bytes(const std::string& size);

class BudgetedCases final : public CaseSource {
 public:
  // What a case takes of the budget; nothing if it is of no use.
  using Price = std::function<std::optional<std::size_t>(const Golden&)>;

  // Builds every case of the source once, to choose.
  BudgetedCases(std::unique_ptr<CaseSource> source, std::uint64_t budget, const Price& price,
                Allowance::OpPrice op_price = nullptr);

  std::optional<PendingCase> next() override;
  double share_done() const override;

  std::size_t size() const { return chosen_.size(); }
  std::size_t candidates() const { return candidates_; }
  std::uint64_t spent() const { return allowance_.spent(); }

 private:
  std::unique_ptr<CaseSource> source_;
  std::vector<PendingCase> chosen_;  // in the source's order
  std::size_t next_ = 0;
  std::size_t candidates_ = 0;
  Allowance allowance_;
};

}  // namespace assay
