#pragma once

#include <span>
#include "reference/families/int8/requantizer.h"

namespace assay::tfl::softmax {

struct Scaling {
  Multiplier<std::int64_t> multiplier;
  std::int64_t cutoff;
};
Scaling scaling(const Case& valid);

// Whether beta sx is at most 2^-26, so that every lane of a row gets the same share.
bool is_flattened(const Case& valid);

// E, of a lane that is this far from its row's greatest.
std::int64_t exponential(const Scaling& own, std::int64_t difference);
std::uint64_t sum_of_row(const Scaling& own, std::span<const std::int8_t> row);

// The last steps to a lane, in a row with this sum.
class Normalizer {
 public:
  explicit Normalizer(std::uint64_t sum);
  std::int64_t lane(std::int64_t e, Trace* trace) const;

 private:
  std::uint64_t sum_;
  std::int64_t bits_;
  std::int64_t reciprocal_;
};

const OpDescriptor& descriptor();

}  // namespace assay::tfl::softmax
