#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "vectors/format/case_source.h"

namespace assay {

// Part `index` of `count`, from 1.
struct Shard {
  static constexpr std::uint64_t kMost = 10000;

  // "2/8". Throws Error.
  static Shard parse(const std::string& spelling);

  // Of every `count` positions in a row, each shard takes one. They take turns in no fixed order,
  // since families count through their choices in one.
  bool takes(std::uint64_t position) const;

  std::uint64_t index = 1;
  std::uint64_t count = 1;
};

class ShardedCases final : public CaseSource {
 public:
  ShardedCases(std::unique_ptr<CaseSource> whole, Shard shard);

  std::optional<PendingCase> next() override;
  double share_done() const override { return whole_->share_done(); }

 private:
  std::unique_ptr<CaseSource> whole_;
  Shard shard_;
  std::uint64_t position_ = 0;
};

}  // namespace assay
