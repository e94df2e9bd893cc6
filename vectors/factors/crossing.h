// Which bands of an op's factors can hold together, and a covering array of them.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <vector>

#include "vectors/factors/factor.h"

namespace assay {

// A bit for each class of shape, and then for each band of each crossed factor.
using Bands = unsigned __int128;
using Triple = std::array<std::uint8_t, 3>;

constexpr Bands band_bit(std::size_t band) { return Bands{1} << band; }
std::vector<std::uint8_t> bands_in(Bands bands);

class Crossing {
 public:
  static constexpr std::size_t kMostBands = 128;
  // Each combination is met by this many cases.
  static constexpr std::uint8_t kTimes = 3;

  Crossing(const OpDescriptor& op, const Factors& factors);

  const Factors& factors() const { return factors_; }

  // Every three bands of different factors that can hold together. The class of shape counts as a
  // factor. Those of the factors with the most bands come first.
  std::vector<Triple> triples() const;

  // It may be of several classes of shape.
  Bands bands_of(const FactorValues& values) const;

  Bands without_classes(Bands bands) const { return bands & ~columns_[0]; }

  // A row has one band of each factor. These meet each triple kTimes, if there are enough of them.
  std::vector<Bands> covering_array(std::size_t rows) const;
  Bands any_row(Random& random, std::optional<std::size_t> shape = std::nullopt) const;

  // Values in the row's bands, which take no more than that much work if a few draws find such.
  FactorValues draw(Random& random, Bands row, std::int64_t work) const;

 private:
  struct Table {
    std::vector<std::size_t> factors;
    Joint::Grain grain = Joint::bands;
    Bands bands = 0;
    std::vector<Bands> entries = {};
    std::map<Bands, std::vector<Integers>> values = {};
  };

  Bands bit_of(std::size_t factor, std::int64_t value) const;
  Bands narrowed(Bands open, std::size_t band) const;
  bool can_fill_tables(Bands open, std::size_t first) const;
  // `open` has the bands that a row may still take.
  bool can_complete(Bands open) const;
  template <typename Worth, typename Took>
  Bands complete(Bands open, Random& random, Worth worth, Took took) const;

  const Factors& factors_;
  std::vector<std::size_t> first_band_;  // of each factor
  std::vector<Bands> columns_;           // the bands of the classes, and of each crossed factor
  std::vector<Bands> column_of_;         // for each band
  std::vector<Bands> shapes_;            // what each class leaves open. The last is for any shape
  std::vector<Table> tables_;
  Bands all_ = 0;
};

}  // namespace assay
