// Lanes for the inputs of a layer that are not constant.
#pragma once

#include <cstdint>
#include <optional>

#include "reference/core/case.h"
#include "reference/random/random.h"

namespace assay {

// A model's seeded inputs, by a formula that is simple to repeat beside any runtime:
// s = 1664525 s + 1013904223 mod 2^32 for each lane, which is made from the top bits of s.
class InputStream {
 public:
  explicit InputStream(std::uint64_t seed)
      : state_(static_cast<std::uint32_t>(seed ^ seed >> 32)) {}

  void fill(Tensor& tensor);

 private:
  std::uint32_t state_;
};

enum class Variation {
  ties,      // by the op's own aim, if it has one
  bounds,    // likewise
  extremes,  // the ends of the type, and the zero point
  random,
  nearby,  // the layer's own lanes, with some changed
};

bool has_variable_lanes(const Case& layer);

// Keeps shapes, constants and scales. Nothing if no draw has an answer.
std::optional<Case> vary(Random& random, Variation variation, const Case& layer);

}  // namespace assay
