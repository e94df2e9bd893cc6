#include <numeric>
#include <utility>

#include "vectors/cases/int8/faults/pools.h"

namespace assay::tfl::average_pool_2d {

using namespace int8;

namespace {

std::int64_t sum_of(const Integers& lanes) { return std::reduce(lanes.begin(), lanes.end()); }
double mean_of(std::int64_t sum, const Integers& lanes) {
  return static_cast<double>(sum) / static_cast<double>(lanes.size());
}

}  // namespace

Faults faults() {
  Catalogue own = pool_faults("average");
  own.add("truncated", "the mean is rounded toward zero",
          pooling([](const Integers& lanes, std::int64_t /*zero_point*/) {
            return sum_of(lanes) / std::ssize(lanes);
          }));
  own.add("ties-even", "ties go to even",
          pooling([](const Integers& lanes, std::int64_t /*zero_point*/) {
            return round_half_even(mean_of(sum_of(lanes), lanes));
          }));
  own.add("real-ties", "the zero point is subtracted first, so ties move away from it",
          pooling([](const Integers& lanes, std::int64_t zero_point) {
            return round_half_away(mean_of(sum_of(lanes) - zero_point * std::ssize(lanes), lanes)) +
                   zero_point;
          }));
  own.add("short-sum", "the sum wraps in 16 bits",
          pooling([](const Integers& lanes, std::int64_t /*zero_point*/) {
            return round_half_away(mean_of(static_cast<std::int16_t>(sum_of(lanes)), lanes));
          }));
  own.add("short-reciprocal", "the sum is multiplied by a reciprocal of 16 bits",
          pooling([](const Integers& lanes, std::int64_t /*zero_point*/) {
            return rounding_shift<std::int64_t>(
                sum_of(lanes) * round_half_away(mean_of(1 << 16, lanes)), 16);
          }));
  return std::move(own).done();
}

}  // namespace assay::tfl::average_pool_2d
