#include "conformance/backends/simd/routines/finish/finisher.h"

#include <array>
#include <cfloat>
#include <cmath>
#include <memory>

#include "conformance/backends/simd/routines/finish/kernels.h"

namespace assay::simd {
namespace {

template <typename T, typename Item, typename Part = std::identity>
Aligned<T> cycle_of(const std::vector<Item>& items, Part part = {}) {
  const std::ptrdiff_t channels = std::ssize(items);
  Aligned<T> cycle(channels + kFinisherSlack);
  T* to = cycle.data();
  for (std::ptrdiff_t i = 0; i < channels; ++i) to[i] = static_cast<T>(std::invoke(part, items[i]));
  for (std::ptrdiff_t i = 0; i < kFinisherSlack; ++i) to[channels + i] = to[i];
  return cycle;
}

template <typename Plan>
Finisher following(FinishKernel<Plan> kernel, Plan plan) {
  return [kernel, kept = std::make_shared<Plan>(std::move(plan))](
             const void* sums, std::ptrdiff_t count, void* y) { kernel(*kept, sums, count, y); };
}

std::int64_t rescale_once(std::int64_t x, Multiplier by) {
  const __int128 doubled = __int128{x} * by.short_mantissa() << 32 >> (46 - by.exponent);
  return static_cast<std::int64_t>(std::clamp<__int128>((doubled + 1) >> 1, INT32_MIN, INT32_MAX));
}

// For the scales and sums that the vectors cannot take.
template <typename Sum, typename T>
Finisher plain_finisher(const Scaling& scaling) {
  return [scaling](const void* sums, std::ptrdiff_t count, void* y) {
    const auto [zero, low, high] = scaling.range;
    std::size_t channel = 0;
    for (std::ptrdiff_t i = 0; i < count; ++i) {
      const auto total = static_cast<std::int64_t>(
          std::clamp(static_cast<const Sum*>(sums)[i] + scaling.biases[channel], -0x1p62, 0x1p62));
      const std::int64_t scaled =
          (scaling.is_wide ? rescale_once : rescale_wide)(total, scaling.multipliers[channel]);
      static_cast<T*>(y)[i] = static_cast<T>(std::clamp<std::int64_t>(scaled + zero, low, high));
      if (++channel == scaling.biases.size()) channel = 0;
    }
  };
}

bool fits_32_bits(const Scaling& scaling, double greatest) {
  for (std::size_t i = 0; i < scaling.biases.size(); ++i) {
    const double total = greatest + std::abs(scaling.biases[i]);
    if (total * (1U << scaling.multipliers[i].left_shift()) >= INT32_MAX) return false;
  }
  return true;
}

Finisher fixed_finisher(const Scaling& scaling) {
  using Lane = std::int32_t;
  const std::vector<Multiplier>& all = scaling.multipliers;

  return following(fixed_kernel(scaling.result),
                   {.channels = std::ssize(all),
                    .biases = cycle_of<Lane>(scaling.biases),
                    .left_shifts = cycle_of<Lane>(all, &Multiplier::left_shift),
                    .mantissas = cycle_of<Lane>(all, &Multiplier::mantissa),
                    .first_shifts = cycle_of<Lane>(all, &Multiplier::first_shift),
                    .last_shifts = cycle_of<Lane>(all, &Multiplier::last_shift),
                    .range = scaling.range});
}

bool can_fold(const Scaling& scaling) {
  const auto is_small = [](Multiplier by) { return by.exponent < 0 || by.mantissa == 0; };
  return scaling.result == Element::i8 && std::ranges::all_of(scaling.multipliers, is_small);
}

Finisher folded_finisher(const Scaling& scaling) {
  const std::size_t channels = scaling.biases.size();
  std::vector<Multiplier> all;
  std::vector<std::int64_t> biases;
  std::array<std::vector<std::int64_t>, 2> addends;
  for (std::size_t i = 0; i < channels << channels % 2; ++i) {
    const Multiplier by = all.emplace_back(scaling.multipliers[i % channels]);
    biases.push_back(static_cast<std::int64_t>(scaling.biases[i % channels]));
    addends[i % 2].push_back(biases.back() * by.mantissa + (1 << 30) +
                             (std::int64_t{1} << (31 + by.first_shift())));
  }
  return following(
      folded_kernel(scaling.range.low < scaling.range.zero),
      {.channels = std::ssize(all),
       .mantissas = cycle_of<std::int32_t>(all, &Multiplier::mantissa),
       .even_addends = cycle_of<std::int64_t>(addends[0]),
       .odd_addends = cycle_of<std::int64_t>(addends[1]),
       .shifts = cycle_of<std::int32_t>(all, &Multiplier::first_shift),
       .biases = cycle_of<std::int32_t>(biases),
       .ratio_mask = std::ranges::count(all, all.front()) == std::ssize(all) ? 0 : SIZE_MAX,
       .range = scaling.range});
}

// A result within i16 has 16 bits before the point and 15 - exponent after it. While those fit a
// double, nothing is rounded but what saturates.
bool fits_a_double(Multiplier by) { return 16 + 15 - by.exponent <= DBL_MANT_DIG; }

Finisher wide_finisher(const Scaling& scaling, SumType type) {
  const auto factor = [](Multiplier by) {
    return std::ldexp(by.short_mantissa(), by.exponent - 15);
  };
  return following(wide_kernel(type), {.channels = std::ssize(scaling.biases),
                                       .biases = cycle_of<double>(scaling.biases),
                                       .factors = cycle_of<double>(scaling.multipliers, factor),
                                       .low = static_cast<double>(scaling.range.low),
                                       .high = static_cast<double>(scaling.range.high)});
}

}  // namespace

Finisher finisher_of(const Scaling& scaling, SumType type, double greatest) {
  if (type == SumType::f32) {
    return following(float_kernel(), {.channels = std::ssize(scaling.biases),
                                      .biases = cycle_of<float>(scaling.biases),
                                      .factors = Aligned<float>(),
                                      .low = scaling.bounds.low.value_or(-FLT_MAX),
                                      .high = scaling.bounds.high.value_or(FLT_MAX)});
  }
  if (scaling.is_wide && std::ranges::all_of(scaling.multipliers, fits_a_double))
    return wide_finisher(scaling, type);
  if (!scaling.is_wide && type == SumType::i32 && fits_32_bits(scaling, greatest))
    return can_fold(scaling) ? folded_finisher(scaling) : fixed_finisher(scaling);
  return with_element(scaling.result, [&]<typename T>(T) {
    return type == SumType::i32 ? plain_finisher<std::int32_t, T>(scaling)
                                : plain_finisher<double, T>(scaling);
  });
}

}  // namespace assay::simd
