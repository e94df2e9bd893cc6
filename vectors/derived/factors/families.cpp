// The families that come from an op's factors.
#include <mutex>

#include "vectors/cases/edits.h"
#include "vectors/derived/factors/shared.h"
#include "vectors/factors/coverage.h"
#include "vectors/factors/variants.h"

namespace assay::derived {
namespace {

std::optional<std::size_t> class_numbered(const Factors& factors, std::size_t number) {
  number %= factors.shapes.size() + 1;
  return number < factors.shapes.size() ? std::optional(number) : std::nullopt;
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

// The counts grow by turns, so that the layer is large on all axes at once.
Case real_size(Draw& draw) {
  const Factors& factors = crossing_of(*draw.op)->factors();
  Random& random = draw.random;
  const std::size_t listed = 2 * factors.real_layers.size();
  const std::optional<std::size_t> shape = class_numbered(factors, draw.number);
  FactorValues values = any_values(draw, draw.number < listed ? std::nullopt : shape);
  if (draw.number < listed) {
    values.set("batch", random.pick({1, 1, 2}));
    for (const auto& [name, value] : factors.real_layers[draw.number / 2]) values.set(name, value);
    return factors.build(draw, values);
  }
  const std::int64_t most_work = random.pick({400'000, 1'000'000, 1'000'000, 2'500'000});
  for (std::size_t turn = 0; turn < 20 * factors.all.size(); ++turn) {
    const std::size_t position = random.below(factors.all.size());
    const Factor& factor = factors.all[position];
    const std::int64_t old = values.numbers[position];
    const auto next = std::ranges::upper_bound(factor.in_models, old);
    // A short list is for a count that most models leave small.
    const bool is_due = factor.in_models.size() > 3 || random.one_in(30);
    if (next == factor.in_models.end() || !is_due || is_pinned(factors, shape, factor)) continue;
    values.numbers[position] = *next + (random.one_in(5) ? random.between(1, 3) : 0);
    if (factors.work(values) > most_work) values.numbers[position] = old;
  }
  return factors.build(draw, values);
}

struct WideCount {
  std::size_t factor;
  std::optional<std::size_t> shape;
  std::int64_t past;
};

// The classes take turns with 15 and 16 bits, since a backend may declare a limit between them.
std::vector<WideCount> wide_counts_of(const Factors& factors) {
  std::vector<WideCount> all;
  const std::size_t classes = factors.shapes.size() + 1;
  for (std::size_t number = 0; number < std::max<std::size_t>(classes, 4); ++number) {
    const std::optional<std::size_t> shape = class_numbered(factors, number);
    for (std::size_t i = 0; i < factors.all.size(); ++i) {
      const Factor& factor = factors.all[i];
      if (factor.narrow_past == 0 || is_pinned(factors, shape, factor)) continue;
      all.insert(all.end(), 3, {i, shape, kPast8Bits});
      if (factor.narrow_past < kPast16Bits) continue;
      all.push_back({i, shape, kPast16Bits});
      if (!shape || number % 2 == 0) all.push_back({i, shape, kPast16Bits / 2});
    }
  }
  return all;
}

// The other counts fall only as far as the work demands.
Case wide_count(Draw& draw, const WideCount& wide) {
  const Factors& factors = crossing_of(*draw.op)->factors();
  const std::int64_t most_work = wide.past == kPast8Bits ? 150'000 : 40 * wide.past;
  FactorValues values = any_values(draw, wide.shape);
  values.numbers[wide.factor] = wide.past + draw.random.pick({8, 16, 19, 32, 45, 64});
  for (std::size_t turn = 0; turn < 40 * factors.all.size() && factors.work(values) > most_work;
       ++turn) {
    const std::size_t position = draw.random.below(factors.all.size());
    const Factor& factor = factors.all[position];
    if (position != wide.factor && factor.narrow_past > 0 &&
        !is_pinned(factors, wide.shape, factor))
      values.numbers[position] = (values.numbers[position] + 1) / 2;
  }
  return factors.build(draw, values);
}

// The call before differs in one thing, as when a runtime goes on to the next input or layer.
Case sequence(Draw& draw) {
  const Factors& factors = crossing_of(*draw.op)->factors();
  Random& random = draw.random;
  enum Change { input, zero_points, constants, scales, all_but_shapes, kChanges };
  const std::size_t change = draw.digit(kChanges);
  const FactorValues values = any_values(draw, class_numbered(factors, draw.rest));
  Case test = factors.build(draw, values);
  Case earlier = test;
  if (change == input) shuffle_inputs(random, earlier, /*are_constant=*/false);
  if (change == constants) shuffle_inputs(random, earlier, /*are_constant=*/true);
  if (change == all_but_shapes) earlier = with_new_data(random, test, values).value_or(test);
  for (Quantization* one : quantizations_of(earlier)) {
    const bool is_data = one == &*earlier.inputs[test.op->data]->quantization;
    if (change == scales && is_data) one->scales[0] *= 0.625F;
    if (change == zero_points && is_data) one->zero_points[0] += one->zero_points[0] > 0 ? -19 : 19;
  }
  // An op may want the same scale and zero point on its output.
  if (!test.op->has_answer(earlier) || test.op->level(earlier) > test.op->level(test)) {
    earlier.outputs.clear();
    if (!test.op->has_answer(earlier)) earlier = test;
  }
  earlier.id = "earlier";
  test.earlier.push_back(std::move(earlier));
  return test;
}

}  // namespace

void add_factor_families(OpGenerators& own) {
  if (!own.factors) return;
  constexpr std::size_t kThinning = 12;
  const Factors& factors = *own.factors;
  const auto shares = [&](std::size_t count) {
    std::vector<Family::Share> all{{factors.type, count, 0}};
    for (const Family::Share& share : own.families[0].shares) {
      if (share.type != factors.type) all.push_back({share.type, count / kThinning + 1, 0});
    }
    return all;
  };
  const std::size_t classes = factors.shapes.size() + 1;
  const std::vector<WideCount> counts = wide_counts_of(factors);
  const auto widen = [counts, type = factors.type](Draw& draw) {
    if (draw.type != type) draw.spread_over(counts.size());
    return wide_count(draw, counts[draw.number % counts.size()]);
  };
  Families more{
      combinations(factors, shares(factors.cases)),
      {.name = "real-sizes",
       .catches = "a tile, a buffer or an offset that fails at the size of a real layer",
       .make = real_size,
       .shares = shares(2 * factors.real_layers.size() + 10 * classes + 6),
       .is_endless = true},
      {"wide-counts", "a count or an index in 8, 15 or 16 bits", widen, shares(counts.size())},
      {.name = "sequences",
       .catches = "something kept from the call before, such as sums of weights or a table",
       .make = sequence,
       .shares = shares(20 * classes + 10),
       .is_endless = true}};
  std::ranges::move(more, std::back_inserter(own.families));
}

}  // namespace assay::derived
