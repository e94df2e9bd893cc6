#include "reference/lane/ordinary_singles.h"

#include <algorithm>
#include <bit>
#include <cstdlib>

#include "reference/lane/hot_loop.h"

namespace assay::frame {
namespace {

constexpr std::int64_t kSingleSign = std::int64_t{1} << 31;

int field_of(std::int64_t single) { return static_cast<int>(single >> 23 & 0xff); }

// 0, or so far from both ends of the range that no product or sum of two leaves the normal numbers.
bool is_ordinary(std::int64_t single) {
  return (single & INT32_MAX) == 0 || std::abs(field_of(single) - 127) < 60;
}

// Two opposite numbers add up to a zero whose sign is the rounding mode's.
bool has_an_exact_sum(std::int64_t a, std::int64_t b) {
  const int gap = field_of(a) == 0 || field_of(b) == 0 ? 0 : field_of(a) - field_of(b);
  return (a ^ b) != kSingleSign && std::abs(gap) <= 28;
}

double widened(std::int64_t single) { return single_of(static_cast<Bits>(single)); }

// Ties go to even.
std::int64_t nearest_single(double exact) {
  constexpr std::uint64_t kRebias = std::uint64_t{1023 - 127} << 52;
  const auto bits = std::bit_cast<std::uint64_t>(exact);
  const std::uint64_t size = std::max(bits & INT64_MAX, kRebias) - kRebias;
  return static_cast<std::int64_t>(bits >> 63 << 31 | (size + 0xfffffff + (size >> 29 & 1)) >> 29);
}

template <typename Holds, typename Rule>
bool fill_if_all(std::span<std::int64_t> out, Holds holds, Rule rule) {
  std::size_t fitting = 0;
  for (std::size_t i = 0; i < out.size(); ++i) fitting += holds(i) ? 1 : 0;
  if (fitting != out.size()) return false;
  for (std::size_t i = 0; i < out.size(); ++i) out[i] = rule(i);
  return true;
}

ASSAY_HOT_LOOP bool apply_in_doubles(const Node& node, ElementType of, std::span<std::int64_t> out,
                                     const std::int64_t* a, const std::int64_t* b) {
  using Size = std::size_t;
  if (node.operation == Operation::to_float) {
    return node.type == kF32 && !of.is_float() &&
           fill_if_all(
               out, [=](Size i) { return a[i] >= INT32_MIN && a[i] <= INT32_MAX; },
               [=](Size i) { return nearest_single(static_cast<std::int32_t>(a[i])); });
  }
  if (of != kF32) return false;
  const auto are_ordinary = [=](Size i) { return is_ordinary(a[i]) && is_ordinary(b[i]); };
  switch (node.operation) {
    case Operation::fmul:
      return fill_if_all(out, are_ordinary,
                         [=](Size i) { return nearest_single(widened(a[i]) * widened(b[i])); });
    case Operation::fadd:
      return fill_if_all(
          out, [=](Size i) { return are_ordinary(i) && has_an_exact_sum(a[i], b[i]); },
          [=](Size i) { return nearest_single(widened(a[i]) + widened(b[i])); });
    case Operation::to_integer: {
      const double nudge = node.rounds == Rounds::ties_away ? 0.5 : 0;
      return (node.rounds == Rounds::toward_zero || node.rounds == Rounds::ties_away) &&
             fill_if_all(
                 out, [=](Size i) { return field_of(a[i]) < 127 + 30; },
                 [=](Size i) {
                   // Below a quarter, the sum might be inexact, and the answer is 0 anyway.
                   const double x = field_of(a[i]) < 127 - 2 ? 0 : widened(a[i]);
                   return std::int64_t{static_cast<std::int32_t>(x < 0 ? x - nudge : x + nudge)};
                 });
    }
    default: return false;
  }
}

}  // namespace

bool add_ordinary_singles(std::int64_t& total, std::int64_t term) {
  if (!is_ordinary(total) || !is_ordinary(term) || !has_an_exact_sum(total, term)) return false;
  total = nearest_single(widened(total) + widened(term));
  return true;
}

bool apply_to_ordinary_singles(const Node& node, ElementType of, std::span<std::int64_t> out,
                               const std::int64_t* a, const std::int64_t* b) {
  return apply_in_doubles(node, of, out, a, b);
}

}  // namespace assay::frame
