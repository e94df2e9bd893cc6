// A second opinion on tfl.mul, from Eigen's broadcasting and gemmlowp's fixed point.
#include <array>
#include <utility>

#include "oracle/formulas/binary.h"

namespace assay::opinion::tfl::mul {
namespace {

Opinion product(const Binary& operands, const AttributeLookup& /*attributes*/) {
  const auto& [a, b, output, shape, activation] = operands;
  if (is_unquantized(a.type)) return unquantized(operands, Arithmetic::multiply);
  const float ratio = scale_of(a) * scale_of(b) / scale_of(output);
  Integers products = operands.stretched(a);
  const Integers factors = operands.stretched(b);
  for (std::size_t i = 0; i < products.size(); ++i) products[i] *= factors[i];
  return rescaled({shape, std::move(products)}, std::array{double{ratio}}, output, activation);
}

Opinion answer(const Question& question) { return answer_binary(question, product); }

}  // namespace

Methods methods() { return {{answer}}; }

}  // namespace assay::opinion::tfl::mul
