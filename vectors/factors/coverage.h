// How many combinations of an op's factors some cases meet.
#pragma once

#include <cstdint>
#include <vector>

#include "vectors/factors/crossing.h"

namespace assay {

// Null if the op has no factors. Each is made when it is first asked for, by any thread.
const Crossing* crossing_of(const OpDescriptor& op);

// None, unless the case has the type on which the factors are crossed, and would show an error.
Bands bands_met_by(const Golden& golden);

class Coverage {
 public:
  struct Share {
    std::size_t met = 0;
    std::size_t all = 0;
  };

  void add(Bands bands);
  // Of the triples, those that were met Crossing::kTimes.
  Share share(const Crossing& crossing) const;

  // What a case with these bands would add: its new triples, and its new pairs, which count more.
  std::uint64_t gain(Bands bands) const;

 private:
  static constexpr std::size_t kSide = Crossing::kMostBands;

  // A pair has its second band twice.
  static std::size_t place_of(std::size_t a, std::size_t b, std::size_t c) {
    return (a * kSide + b) * kSide + c;
  }

  std::vector<std::uint8_t> times_ = std::vector<std::uint8_t>(kSide * kSide * kSide);
};

}  // namespace assay
