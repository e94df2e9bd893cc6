// Whether an answer, as a backend gave it, refines a map.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "oracle/affine/prover.h"
#include "reference/core/expectation.h"

namespace assay::affine {

// A map, or rows whose locals are the results of that map.
struct MapAnswer {
  const std::optional<std::string>& map;
  const std::vector<Row>& rows;
};

struct Objection {
  Proof verdict;  // refuted or unknown
  std::string cause;
  std::string detail = {};
};

// Nothing if the answer is proved to refine the given map.
std::optional<Objection> object_to(const EquivalentTo& expected, const MapAnswer& computed);

// Whether it is proved that the given map has no value at any point, so that no answer can be
// judged.
bool never_has_a_value(const EquivalentTo& expected);

// Whether the answer is proved to be this one, in whatever words.
bool amounts_to(const MapAnswer& computed, const Map& predicted);

}  // namespace assay::affine
