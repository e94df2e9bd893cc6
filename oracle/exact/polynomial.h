// Terms as polynomials, in which the order of a sum and the folding of offsets do not show.
#pragma once

#include <optional>

#include "oracle/exact/term.h"

namespace assay::exact {

// Whether they multiply out to the same, modulo 2^width if there is a width. False proves nothing.
bool are_one_polynomial(const Term& a, const Term& b, std::optional<int> width = std::nullopt);

// Terms that are one polynomial modulo 2^32 have one fingerprint.
class Fingerprints {
 public:
  std::uint32_t of(const Term& term);

 private:
  std::vector<std::uint32_t> known_;
};

}  // namespace assay::exact
