#include "vectors/factors/crossing.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <stdexcept>
#include <utility>

namespace assay {
namespace {

template <typename Item>
void shuffle(Random& random, std::vector<Item>& items) {
  for (std::size_t i = items.size(); i > 1; --i) std::swap(items[i - 1], items[random.below(i)]);
}

// How often each triple is still to be met. It is kept in all six orders, so that what a pair wants
// of a third band is one run of memory.
class Needs {
 public:
  static constexpr std::size_t kSide = Crossing::kMostBands;

  const std::uint8_t* of(std::size_t a, std::size_t b) const {
    return &left_[(a * kSide + b) * kSide];
  }

  void set(Triple triple, std::uint8_t times) {
    std::ranges::sort(triple);
    do {
      left_[(triple[0] * kSide + triple[1]) * kSide + triple[2]] = times;
    } while (std::ranges::next_permutation(triple).found);
  }

  void meet(const std::vector<std::uint8_t>& row) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      for (std::size_t j = i + 1; j < row.size(); ++j) {
        const std::uint8_t* left = of(row[i], row[j]);
        for (std::size_t k = j + 1; k < row.size(); ++k) {
          if (left[row[k]] > 0) set({row[i], row[j], row[k]}, left[row[k]] - 1);
        }
      }
    }
  }

 private:
  std::vector<std::uint8_t> left_ = std::vector<std::uint8_t>(kSide * kSide * kSide);
};

}  // namespace

std::vector<std::uint8_t> bands_in(Bands bands) {
  std::vector<std::uint8_t> list;
  list.reserve(32);
  for (const int half : {0, 64}) {
    for (auto bits = static_cast<std::uint64_t>(bands >> half); bits != 0; bits &= bits - 1)
      list.push_back(static_cast<std::uint8_t>(half + std::countr_zero(bits)));
  }
  return list;
}

Crossing::Crossing(const OpDescriptor& op, const Factors& factors) : factors_(factors) {
  const auto add_column = [&](std::size_t bands) {
    if (column_of_.size() + bands > kMostBands) throw std::logic_error("too many bands");
    all_ |= columns_.emplace_back((band_bit(bands) - 1) << column_of_.size());
    column_of_.insert(column_of_.end(), bands, columns_.back());
  };
  add_column(factors.shapes.size() + 1);
  for (const Factor& factor : factors.all) {
    first_band_.push_back(column_of_.size());
    if (factor.is_crossed()) add_column(factor.bands.size());
  }
  shapes_.assign(factors.shapes.size() + 1, all_);
  for (std::size_t shape = 0; shape < factors.shapes.size(); ++shape) {
    for (const auto& [name, values] : factors.shapes[shape].needs) {
      const std::optional<std::size_t> factor = factors.position_of(name);
      if (!factor) continue;
      shapes_[shape] &= ~column_of_[first_band_[*factor]];
      for (const std::int64_t value : values) shapes_[shape] |= bit_of(*factor, value);
    }
  }
  for (const Joint& joint : factors.joints ? factors.joints(op, factors) : std::vector<Joint>()) {
    Table& table = tables_.emplace_back();
    table.grain = joint.grain;
    for (const std::string_view name : joint.names)
      table.factors.push_back(factors.position_of(name).value_or(SIZE_MAX));
    for (const Integers& values : joint.values) {
      Bands entry = 0;
      for (std::size_t i = 0; i < values.size(); ++i) entry |= bit_of(table.factors[i], values[i]);
      table.values[entry].push_back(values);
    }
    for (const auto& [entry, values] : table.values) table.entries.push_back(entry);
    for (const std::uint8_t band : bands_in(table.entries.at(0))) table.bands |= column_of_[band];
  }
}

Bands Crossing::bit_of(std::size_t factor, std::int64_t value) const {
  if (factor == SIZE_MAX || !factors_.all[factor].is_crossed()) return 0;
  const std::optional<std::size_t> band = factors_.all[factor].band_of(value);
  return band ? band_bit(first_band_[factor] + *band) : 0;
}

Bands Crossing::bands_of(const FactorValues& values) const {
  Bands bands = 0;
  for (std::size_t i = 0; i < values.numbers.size(); ++i) bands |= bit_of(i, values.numbers[i]);
  for (std::size_t shape = 0; shape + 1 < shapes_.size(); ++shape) {
    if ((bands & ~shapes_[shape]) == 0) bands |= band_bit(shape);
  }
  return bands;
}

Bands Crossing::narrowed(Bands open, std::size_t band) const {
  open &= ~column_of_[band] | band_bit(band);
  return band < shapes_.size() ? open & shapes_[band] : open;
}

bool Crossing::can_fill_tables(Bands open, std::size_t first) const {
  if (first == tables_.size()) return true;
  const Table& table = tables_[first];
  Bands shared = 0;
  for (std::size_t later = first + 1; later < tables_.size(); ++later)
    shared |= tables_[later].bands & table.bands;
  Bands failed = ~Bands{0};
  for (const Bands entry : table.entries) {
    if ((entry & ~open) != 0 || (entry & shared) == failed) continue;
    if (can_fill_tables((open & ~table.bands) | entry, first + 1)) return true;
    failed = entry & shared;
  }
  return false;
}

bool Crossing::can_complete(Bands open) const {
  for (std::size_t shape = shapes_.size(); shape-- > 0;) {
    const Bands left = narrowed(open, shape);
    const auto has_a_band = [&](Bands column) { return (left & column) != 0; };
    if (std::ranges::all_of(columns_, has_a_band) && can_fill_tables(left, 0)) return true;
  }
  return false;
}

std::vector<Triple> Crossing::triples() const {
  std::vector<std::vector<std::uint8_t>> columns{bands_in(columns_[0] >> 1)};
  for (const Bands column : std::span(columns_).subspan(1)) columns.push_back(bands_in(column));
  std::multimap<std::size_t, std::vector<Triple>, std::greater<>> by_size;
  Random random(0, "triples");
  for (std::size_t i = 0; i < columns.size(); ++i) {
    for (std::size_t j = i + 1; j < columns.size(); ++j) {
      for (std::size_t k = j + 1; k < columns.size(); ++k) {
        std::vector<Triple> own;
        for (const std::uint8_t a : columns[i]) {
          for (const std::uint8_t b : columns[j]) {
            for (const std::uint8_t c : columns[k]) {
              if (can_complete(narrowed(narrowed(narrowed(all_, a), b), c)))
                own.push_back({a, b, c});
            }
          }
        }
        shuffle(random, own);
        by_size.emplace(own.size(), std::move(own));
      }
    }
  }
  std::vector<Triple> all;
  for (const auto& [size, own] : by_size) all.insert(all.end(), own.begin(), own.end());
  return all;
}

// The factors that are settled come first, then the class, and then the others in any order.
template <typename Worth, typename Took>
Bands Crossing::complete(Bands open, Random& random, Worth worth, Took took) const {
  std::vector<Bands> order(columns_.begin() + 1, columns_.end());
  shuffle(random, order);
  order.insert(order.begin(), columns_[0]);
  std::ranges::stable_partition(
      order, [&](Bands column) { return (open & column & ((open & column) - 1)) == 0; });
  Bands tied = columns_[0];
  for (const Table& table : tables_) tied |= table.bands;
  for (const Bands column : order) {
    std::vector<std::uint8_t> bands = bands_in(open & column);
    shuffle(random, bands);
    while (true) {
      const auto best = std::ranges::max_element(bands, {}, worth);
      if (bands.size() == 1 || (column & tied) == 0 || can_complete(narrowed(open, *best))) {
        open = narrowed(open, *best);
        took(*best);
        break;
      }
      bands.erase(best);
    }
  }
  return open;
}

Bands Crossing::any_row(Random& random, std::optional<std::size_t> shape) const {
  return complete(
      shape ? narrowed(all_, *shape) : all_, random, [](std::uint8_t) { return 0; },
      [](std::uint8_t) {});
}

// Greedily: each row starts from a triple that is still needed, and takes the bands that add most.
std::vector<Bands> Crossing::covering_array(std::size_t rows) const {
  const std::vector<Triple> wanted = triples();
  Needs needs;
  for (const Triple& triple : wanted) needs.set(triple, kTimes);
  Random random(0, "rows");
  std::vector<Bands> array;
  for (std::uint8_t left = kTimes; left > 0; --left) {
    for (const auto& [a, b, c] : wanted) {
      if (needs.of(a, b)[c] < left || array.size() == rows) continue;
      std::array<std::uint16_t, kMostBands> gains{};
      std::vector<std::uint8_t> row;
      const auto took = [&](std::uint8_t band) {
        for (const std::uint8_t earlier : row) {
          const std::uint8_t* more = needs.of(earlier, band);
          for (std::size_t i = 0; i < kMostBands; ++i) gains[i] += more[i];
        }
        row.push_back(band);
      };
      array.push_back(complete(
          narrowed(narrowed(narrowed(all_, a), b), c), random,
          [&](std::uint8_t band) { return gains[band]; }, took));
      needs.meet(row);
    }
  }
  while (array.size() < rows) array.push_back(any_row(random));
  return array;
}

FactorValues Crossing::draw(Random& random, Bands row, std::int64_t work) const {
  constexpr int kDraws = 16;
  std::optional<FactorValues> lightest;
  for (int i = 0; i < kDraws && (!lightest || factors_.work(*lightest) > work); ++i) {
    FactorValues values(factors_.all);
    for (std::size_t position = 0; position < factors_.all.size(); ++position) {
      const std::vector<Band>& bands = factors_.all[position].bands;
      if (bands.empty()) continue;
      const int band =
          bands.size() == 1
              ? 0
              : std::countr_zero(static_cast<std::uint64_t>(row >> first_band_[position]));
      values.numbers[position] = random.pick(bands[band].examples);
    }
    for (const Table& table : tables_) {
      if (table.grain == Joint::bands) continue;
      const Integers together = random.pick(table.values.at(row & table.bands));
      for (std::size_t k = 0; k < together.size(); ++k) {
        if (table.factors[k] != SIZE_MAX) values.numbers[table.factors[k]] = together[k];
      }
    }
    if (!lightest || factors_.work(values) < factors_.work(*lightest)) lightest = std::move(values);
  }
  return *lightest;
}

}  // namespace assay
