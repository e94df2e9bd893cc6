#include "vectors/format/shard.h"

#include <sstream>
#include <utility>

#include "reference/core/error.h"
#include "reference/random/random.h"

namespace assay {

Shard Shard::parse(const std::string& spelling) {
  Shard shard;
  char slash = 0;
  std::istringstream parts(spelling);
  parts >> shard.index >> slash >> shard.count;
  if (parts.fail() || !parts.eof() || slash != '/' || shard.index < 1 ||
      shard.index > shard.count || shard.count > kMost) {
    throw Error(text("--shard takes I/N, with I from 1 to N and N at most ", kMost, ", not \"",
                     spelling, "\""));
  }
  return shard;
}

bool Shard::takes(std::uint64_t position) const {
  return (position + Random(position / count, "shard").below(count)) % count == index - 1;
}

ShardedCases::ShardedCases(std::unique_ptr<CaseSource> whole, Shard shard)
    : whole_(std::move(whole)), shard_(shard) {}

std::optional<PendingCase> ShardedCases::next() {
  std::optional<PendingCase> pending = whole_->next();
  while (pending && !shard_.takes(position_++)) pending = whole_->next();
  return pending;
}

}  // namespace assay
