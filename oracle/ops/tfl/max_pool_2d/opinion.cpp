// A second opinion on tfl.max_pool_2d, from Eigen's maxCoeff.
#include "oracle/formulas/pool.h"

namespace assay::opinion::tfl::max_pool_2d {
namespace {

Opinion answer(const Question& question) {
  return answer_pool(question, Fold::greatest,
                     [](std::int64_t greatest, std::int64_t /*taps*/) { return greatest; });
}

}  // namespace

Methods methods() { return {.by_preference = {answer}, .opt_in_types = "ui8 f32"}; }

}  // namespace assay::opinion::tfl::max_pool_2d
