// The families that come from an op's factors.
#include <mutex>

#include "vectors/derived/factors/earlier_call.h"
#include "vectors/derived/factors/shared.h"
#include "vectors/factors/coverage.h"

namespace assay::derived {
namespace {

// 0 is for any shape.
std::optional<std::size_t> class_numbered(const Factors& factors, std::size_t number) {
  number %= factors.shapes.size() + 1;
  return number > 0 ? std::optional(number - 1) : std::nullopt;
}

bool is_pinned(const Factors& factors, std::optional<std::size_t> shape, const Factor& factor) {
  return shape && std::ranges::any_of(factors.shapes[*shape].needs,
                                      [&](const auto& need) { return need.first == factor.name; });
}

FactorValues any_values(Draw& draw, std::optional<std::size_t> shape) {
  const Crossing& crossing = *crossing_of(*draw.op);
  const Bands row = crossing.any_row(draw.random, shape);
  return crossing.draw(draw.random, row, crossing.factors().usual_work);
}

// A fast path needs most factors at a typical value, which few rows have by chance.
FactorValues ordinary_values(Draw& draw, std::optional<std::size_t> shape) {
  const Factors& factors = crossing_of(*draw.op)->factors();
  FactorValues values = any_values(draw, shape);
  for (std::size_t i = 0; i < factors.all.size(); ++i) {
    const Factor& factor = factors.all[i];
    if (!factor.typical.empty() && !is_pinned(factors, shape, factor) && !draw.random.one_in(5))
      values.numbers[i] = draw.random.pick(factor.typical);
  }
  return values;
}

// The counts grow by turns, so that the layer is large on all axes at once.
void grow(Random& random, const Factors& factors, std::optional<std::size_t> shape,
          std::int64_t most_work, FactorValues& values) {
  for (std::size_t turn = 0; turn < 20 * factors.all.size(); ++turn) {
    const std::size_t position = random.below(factors.all.size());
    const Factor& factor = factors.all[position];
    const std::int64_t old = values.numbers[position];
    const auto next = std::ranges::upper_bound(factor.in_models, old);
    // A short list is for a count that most models leave small.
    const bool is_due = factor.in_models.size() > 2 || random.one_in(30);
    if (next == factor.in_models.end() || !is_due || is_pinned(factors, shape, factor)) continue;
    values.numbers[position] = *next + (random.one_in(6) ? random.between(1, 3) : 0);
    if (factors.work(values) > most_work) values.numbers[position] = old;
  }
}

// Some sizes in a row's bands may not be able to show an error, so others are tried.
Case in_row(Draw& draw, Bands row) {
  constexpr int kMostDraws = 24;
  const Crossing& crossing = *crossing_of(*draw.op);
  const Factors& factors = crossing.factors();
  for (int draws = 1;; ++draws) {
    Case test = factors.build(draw, crossing.draw(draw.random, row, factors.usual_work * draws));
    if (draw.type != factors.type || draws == kMostDraws) return test;
    Golden golden = make_golden(std::move(test), kDefaultProfile);
    if ((crossing.without_classes(row) & ~bands_met_by(golden)) == 0) return std::move(golden.test);
  }
}

Family combinations(const Factors& factors, std::vector<Family::Share> shares) {
  struct Array {
    std::once_flag once;
    std::vector<Bands> rows;
  };
  const auto make = [array = std::make_shared<Array>(), rows = factors.cases](Draw& draw) {
    const Crossing& crossing = *crossing_of(*draw.op);
    if (draw.number >= rows) return crossing.factors().build(draw, any_values(draw, std::nullopt));
    std::call_once(array->once, [&] { array->rows = crossing.covering_array(rows); });
    return in_row(draw, array->rows[draw.number]);
  };
  return {.name = "combinations",
          .catches = "a slip in a fast path that needs up to three conditions at once",
          .make = make,
          .shares = std::move(shares),
          .is_endless = true};
}

// An ordinary layer of a class. Every second one breaks a condition of the class, which a dispatch
// may have forgotten to test.
Case near_a_fast_path(Draw& draw) {
  const Factors& factors = crossing_of(*draw.op)->factors();
  Random& random = draw.random;
  const std::optional<std::size_t> shape =
      class_numbered(factors, draw.digit(factors.shapes.size() + 1));
  FactorValues values = ordinary_values(draw, shape);
  if (shape && draw.digit(2) == 1) {
    const std::optional<std::size_t> position =
        factors.position_of(random.pick(factors.shapes[*shape].needs).first);
    const std::int64_t old = position ? values.numbers[*position] : 0;
    while (position && values.numbers[*position] == old) {
      const Band band = random.pick(factors.all[*position].bands);
      values.numbers[*position] = random.pick(band.examples);
    }
  }
  grow(random, factors, shape, factors.usual_work * random.between(0, 3), values);
  return factors.build(draw, values);
}

// The first are those of models. The others grow from a class of shape.
Case real_size(Draw& draw) {
  const Factors& factors = crossing_of(*draw.op)->factors();
  const std::size_t models = factors.real_layers.size();
  if (draw.number < (draw.op->declared->is_tuned ? 2 * models : 1) && draw.type == factors.type) {
    FactorValues values = ordinary_values(draw, std::nullopt);
    for (const auto& [name, value] : factors.real_layers[draw.number % models])
      values.set(name, value);
    values.set("batch", std::min<std::int64_t>(values.get("batch"), 2));
    if (draw.number < models || factors.work(values) > 5'000'000) values.set("batch", 1);
    return factors.build(draw, values);
  }
  const std::optional<std::size_t> shape = class_numbered(factors, draw.number);
  FactorValues values = ordinary_values(draw, shape);
  grow(draw.random, factors, shape,
       draw.random.pick({150'000, 400'000, 400'000, 1'000'000, 2'500'000}), values);
  return factors.build(draw, values);
}

struct WideCount {
  std::size_t round;
  std::size_t factor;
  std::optional<std::size_t> shape;
  std::int64_t past;
};

// Some stay between 15 and 16 bits, since a backend may declare a limit there.
std::vector<WideCount> wide_counts_of(const Factors& factors, bool is_tuned) {
  std::vector<WideCount> all;
  const std::size_t classes = factors.shapes.size() + 1;
  const std::size_t rounds = is_tuned ? std::max<std::size_t>(classes, 4) : 1;
  for (std::size_t number = 0; number < rounds; ++number) {
    const std::optional<std::size_t> shape = class_numbered(factors, number);
    for (std::size_t i = 0; i < factors.all.size(); ++i) {
      const Factor& factor = factors.all[i];
      if (factor.narrow_past == 0 || is_pinned(factors, shape, factor)) continue;
      for (const std::int64_t times : {1, 1, 1, 2, 4})
        all.push_back({number, i, shape, times * kPast8Bits});
      if (factor.narrow_past < kPast16Bits || number > classes) continue;
      all.push_back({number, i, shape, kPast16Bits});
      if (number % 3 == 0) all.push_back({number, i, shape, kPast16Bits / 2});
    }
  }
  return all;
}

// The other counts fall only as far as the work demands. Input channels stay at a whole block,
// which fast paths need.
Case wide_count(Draw& draw, const WideCount& wide) {
  const Factors& factors = crossing_of(*draw.op)->factors();
  const std::int64_t most_work = wide.past < kPast16Bits / 2 ? 100'000 : 24 * wide.past;
  const std::int64_t block = factors.shapes.empty() ? 2 : draw.random.pick({4, 4, 8});
  // A narrow pitch shows only from the second row on.
  const std::int64_t images = factors.tell_the_whole_shape ? 1 : 2;
  FactorValues values = ordinary_values(draw, wide.shape);
  values.set("batch", std::max(values.get("batch"), images));
  values.numbers[wide.factor] = wide.past + draw.random.pick({8, 16, 19, 32, 45, 64});
  for (std::size_t turn = 0; turn < 20 * factors.all.size() && factors.work(values) > most_work;
       ++turn) {
    const std::size_t position = draw.random.below(factors.all.size());
    const Factor& factor = factors.all[position];
    const bool keeps_a_block = factor.name == "channels" || factor.name == "input_channels";
    std::int64_t least = keeps_a_block ? block : 1;
    if (factor.name == "batch") least = images;
    std::int64_t& value = values.numbers[position];
    if (position != wide.factor && factor.narrow_past > 0 && value > least &&
        (keeps_a_block || !is_pinned(factors, wide.shape, factor)))
      value = std::max((value + 1) / 2 / least * least, least);
  }
  return factors.build(draw, values);
}

Case sequence(Draw& draw) {
  const Factors& factors = crossing_of(*draw.op)->factors();
  const auto change = static_cast<Change>(draw.digit(kChanges));
  const std::optional<std::size_t> shape = class_numbered(factors, draw.rest);
  FactorValues values = ordinary_values(draw, shape);
  values.set("bias", change == new_bias ? 1 : values.get("bias"));
  // A cache pays only from some size on.
  grow(draw.random, factors, shape, factors.usual_work * draw.random.pick({1, 2, 4}), values);
  Case test = factors.build(draw, values);
  test.earlier.push_back(earlier_call(draw.random, test, change, values));
  return test;
}

}  // namespace

void add_factor_families(OpGenerators& own) {
  if (!own.factors) return;
  const bool is_tuned = own.op->declared->is_tuned;
  const std::size_t thinning = is_tuned ? 12 : 48;
  const Factors& factors = *own.factors;
  const auto shares = [&](std::size_t count, std::size_t smoke,
                          std::size_t most_of_others = SIZE_MAX) {
    std::vector<Family::Share> all{{factors.type, count, is_tuned ? smoke : smoke / 4}};
    for (const Family::Share& share : own.families[0].shares) {
      if (share.type != factors.type && most_of_others > 0)
        all.push_back({share.type, std::min(count / thinning + 1, most_of_others), 0});
    }
    return all;
  };
  const std::size_t classes = factors.shapes.size() + 1;
  const std::vector<WideCount> counts = wide_counts_of(factors, is_tuned);
  const std::size_t listed = factors.real_layers.size();
  const std::size_t real_sizes = is_tuned ? 2 * listed + 12 * classes + 6 : 3;
  const std::size_t of_any_shape = std::ranges::count(counts, std::size_t{0}, &WideCount::round);
  const auto widen = [counts, type = factors.type](Draw& draw) {
    if (draw.type != type) draw.spread_over(counts.size());
    return wide_count(draw, counts[draw.number % counts.size()]);
  };
  Families more{
      combinations(factors,
                   shares(factors.cases, factors.cases / (factors.shapes.size() > 4 ? 12 : 24))),
      {.name = "classes",
       .catches = "a slip in the routine for a class of shape, or a dispatch that tests too little",
       .make = near_a_fast_path,
       .shares = shares((is_tuned ? 96 : 24) * classes, 8 * classes),
       .is_endless = true},
      {.name = "real-sizes",
       .catches = "a tile, a buffer or an offset that fails at the size of a real layer",
       .make = real_size,
       .shares = shares(real_sizes, listed - 1, is_tuned ? 2 : 0),
       .is_endless = true},
      {"wide-counts", "a count or an index in 8, 15 or 16 bits", widen,
       shares(counts.size(), is_tuned ? of_any_shape : 12, 4)},
      {.name = "sequences",
       .catches = "something kept from the call before, such as sums of weights or a table",
       .make = sequence,
       .shares =
           shares(kChanges * (4 * classes + 2), kChanges * std::min<std::size_t>(classes + 1, 5)),
       .is_endless = true}};
  for (Family& family : more) {
    family.is_from_factors = true;
    own.families.push_back(std::move(family));
  }
}

}  // namespace assay::derived
