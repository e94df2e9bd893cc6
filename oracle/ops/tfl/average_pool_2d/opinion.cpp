// A second opinion on tfl.average_pool_2d, from Eigen's sums and the host's division.
#include <cmath>

#include "oracle/formulas/pool.h"

namespace assay::opinion::tfl::average_pool_2d {
namespace {

// There are fewer than 2^30 taps, so a quotient that is no tie is too far from one to round to it.
std::int64_t mean(std::int64_t sum, std::int64_t taps) {
  return std::llround(static_cast<double>(sum) / static_cast<double>(taps));
}

Opinion answer(const Question& question) { return answer_pool(question, Fold::sum, mean); }

}  // namespace

Methods methods() { return {.by_preference = {answer}, .opt_in_types = "ui8 f32"}; }

}  // namespace assay::opinion::tfl::average_pool_2d
