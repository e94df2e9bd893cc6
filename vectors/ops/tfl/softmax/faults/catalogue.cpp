#include <algorithm>
#include <bit>
#include <utility>

#include "reference/numeric/fixed_functions.h"
#include "reference/registry/descriptors.h"
#include "vectors/cases/edits.h"
#include "vectors/cases/int8/faults/kinds.h"

namespace assay::tfl::softmax {

using namespace int8;

namespace {

enum class Slip {
  no_cutoff,
  short_difference,
  greatest_from_zero,
  truncated_sum,
  short_table,
  two_newton_steps,
  truncated_result,
  wraps
};

struct Scaling {
  Multiplier<std::int64_t> multiplier;
  std::int64_t cutoff;
};

Scaling scaling(const Case& valid) {
  const Prepared all = *valid.op->prepare(valid, kDefaultProfile);
  return {{all[0].values[0], all[1].values[0]}, all[2].values[0]};
}

std::int64_t exponential_with(Slip slip, const Scaling& own, std::int64_t difference) {
  if (slip == Slip::short_difference) difference = std::max<std::int64_t>(difference, INT8_MIN);
  if (difference < own.cutoff && slip != Slip::no_cutoff) return 0;
  const auto shifted = static_cast<std::int32_t>(difference << own.multiplier.exponent);
  const std::int64_t e = fixed_exponential(std::min<std::int64_t>(
      high_product<32, std::int64_t>(shifted, own.multiplier.significand), 0));
  return slip == Slip::short_table ? e >> 15 << 15 : e;
}

std::int64_t rough_reciprocal(std::int64_t a) {
  const std::int64_t h = (a - INT32_MIN) / 2;
  std::int64_t y = 1515870810 + high_product(h, -1010580540);
  for (int step = 0; step < 2; ++step) y += 4 * high_product(y, (1 << 29) - high_product(h, y));
  return saturated(2 * y);
}

void add_row(Slip slip, const Scaling& own, std::span<const std::int8_t> row, Integers& lanes) {
  const std::int64_t greatest = std::max<std::int64_t>(
      std::ranges::max(row), slip == Slip::greatest_from_zero ? 0 : INT8_MIN);
  std::uint64_t sum = 0;
  for (const std::int8_t x : row)
    sum +=
        (exponential_with(slip, own, x - greatest) + (slip == Slip::truncated_sum ? 0 : 1 << 11)) >>
        12;
  sum = std::clamp<std::uint64_t>(sum, 1, INT32_MAX);
  const auto bits = static_cast<std::int64_t>(std::bit_width(sum));
  const std::int64_t fraction = static_cast<std::int64_t>(sum << (32 - bits)) + INT32_MIN;
  const std::int64_t reciprocal =
      slip == Slip::two_newton_steps ? rough_reciprocal(fraction) : fixed_reciprocal(fraction);
  for (const std::int8_t x : row) {
    const std::int64_t share = high_product(reciprocal, exponential_with(slip, own, x - greatest));
    const std::int64_t y =
        (slip == Slip::truncated_result ? share >> (bits + 3) : rounding_shift(share, bits + 3)) -
        128;
    lanes.push_back(slip == Slip::wraps ? y : std::min<std::int64_t>(y, INT8_MAX));
  }
}

Fault::Run slipping(Slip slip) {
  return [=](const Case& valid, Trace* trace) {
    const std::span<const std::int8_t> x = lanes_of(*valid.inputs[0]);
    const auto length = static_cast<std::size_t>(valid.inputs[0]->shape().back());
    Integers lanes;
    while (lanes.size() < x.size())
      add_row(slip, scaling(valid), x.subspan(lanes.size(), length), lanes);
    return with_lanes(valid, trace, [&](std::size_t lane) { return lanes[lane]; });
  };
}

}  // namespace

Faults faults() {
  Catalogue own("softmax");
  own.add_loop_faults();
  own.follows("float", "the exponentials and their sum are in float32", "float-softmax");
  own.misreads("no-beta", "beta is ignored", with_attribute("beta", 1.0F));
  own.add("no-cutoff", "there is no cutoff, so a shifted difference wraps",
          slipping(Slip::no_cutoff));
  own.add("short-difference", "the difference saturates in 8 bits",
          slipping(Slip::short_difference));
  own.add("greatest-from-zero", "the search for a row's greatest lane starts from 0",
          slipping(Slip::greatest_from_zero));
  own.add("truncated-sum", "the terms of the sum are rounded down", slipping(Slip::truncated_sum));
  own.add("short-table", "exponentials come from a table of 16 bits", slipping(Slip::short_table));
  own.add("two-newton-steps", "the reciprocal takes two steps, not three",
          slipping(Slip::two_newton_steps));
  own.add("truncated-result", "the last shift rounds down", slipping(Slip::truncated_result));
  own.add("wraps", "a result of 128 wraps to -128", slipping(Slip::wraps));
  own.add("one-row", "the sum runs over the whole tensor",
          [](const Case& valid, Trace* /*trace*/) -> std::optional<FaultEffect> {
            Case flat = valid;
            flat.inputs[0] = as_one_row(*valid.inputs[0]);
            const std::optional<Tensor> y = result_of(flat);
            return y ? std::optional(FaultEffect::gives(reshaped(*y, valid.inputs[0]->shape())))
                     : std::nullopt;
          });
  return std::move(own).done();
}

}  // namespace assay::tfl::softmax
