// Faults in the types that are not quantized.
#include <cstddef>
#include <cstdint>

#include "vectors/ops/tfl/sub/faults/arithmetic.h"
#include "vectors/ops/tfl/sub/faults/subjects.h"

namespace assay::tfl::sub {
namespace {

constexpr std::uint32_t kSign = 1U << 31;
constexpr std::uint32_t kLargest = 0x7f7fffff;
constexpr std::uint32_t kLeastNormal = 0x00800000;
constexpr SoftFloat<std::uint32_t> kArithmetic(kSingle);

void unbound(Float& path, const Job& /*job*/) {
  if (path.low == (kSign | kLargest)) ++path.low;
  if (path.high == kLargest) ++path.high;
}

void bound_by_least_normal(Float& path, const Job& /*job*/) {
  if (path.low == (kSign | kLargest)) path.low = kLeastNormal;
}

void flush(Float& path, const Job& /*job*/) { path.flushes = true; }

std::uint32_t clamp_dropping_nan(std::uint32_t x, const Float& path) {
  return kSingle.is_nan(x) ? path.low : kArithmetic.clamp(x, path.low, path.high);
}

std::uint32_t clamp_ordering_zeros(std::uint32_t x, const Float& path) {
  return x == kSign && path.low == 0 ? 0 : kArithmetic.clamp(x, path.low, path.high);
}

std::uint32_t negated_reverse(std::uint32_t a, std::uint32_t b) {
  return kArithmetic.subtract(b, a, Rounding::to_nearest_even).result ^ kSign;
}

// A scalar that compares equal to zero, and so -0 too, makes the kernel a copy.
std::uint32_t skipping_zero(std::uint32_t a, std::uint32_t b) {
  return (b & ~kSign) == 0 ? a : kArithmetic.subtract(a, b, Rounding::to_nearest_even).result;
}

__int128 saturating(__int128 a, __int128 b, ElementType type) {
  return clamp<__int128>(a - b, type.min(), type.max());
}

__int128 with_signed_borrow(__int128 a, __int128 b, ElementType /*type*/) {
  const bool borrows = static_cast<std::int32_t>(a) < static_cast<std::int32_t>(b);
  const __int128 high = (a >> 32) - (b >> 32) - (borrows ? 1 : 0);
  return high << 32 | static_cast<std::uint32_t>(a - b);
}

__int128 through_f64(__int128 a, __int128 b, ElementType /*type*/) {
  return static_cast<__int128>(static_cast<double>(a) - static_cast<double>(b));
}

std::int64_t unclamped(std::int64_t x, std::int64_t /*low*/, std::int64_t /*high*/) { return x; }

std::int64_t clamp_to_32_bits(std::int64_t x, std::int64_t low, std::int64_t high) {
  return clamp<std::int64_t>(clamp(x, low, high), INT32_MIN, INT32_MAX);
}

bool is_i64(const Job& job) { return job.type() == kI64; }

bool has_column_of_b(const Job& job) {
  return job.type() == kF32 && job.repeated == Job::Repeated::b && job.b.size() > 1 &&
         job.b.size() * job.row == job.lanes;
}

bool follows_other_zero(const Job& job, std::size_t lane) {
  const std::size_t row = lane / job.row;
  if (row == 0) return false;
  return job.b.bits(row) != job.b.bits(row - 1) && (job.b.bits(row) | job.b.bits(row - 1)) == kSign;
}

std::uint32_t with_b_negated(std::uint32_t a, std::uint32_t b) {
  return kArithmetic.subtract(a, b ^ kSign, Rounding::to_nearest_even).result;
}

}  // namespace

Faults plain_value_faults() {
  return {
      make_fault("sub-infinity-kept", "infinity is not clamped to the largest finite value",
                 {.arithmetic = on_floats({.prepare = unbound})}),
      make_fault("sub-subnormals-flushed", "subnormal operands and results become zero",
                 {.arithmetic = on_floats({.prepare = flush})}),
      make_fault("sub-body-flushes", "blocks of 4 flush subnormals, as 32-bit neon does",
                 {.in_lane = in_body<4>, .arithmetic = on_floats({.prepare = flush})}),
      make_fault("sub-flt-min-bound", "a missing lower bound is the least positive normal number",
                 {.arithmetic = on_floats({.prepare = bound_by_least_normal})}),
      make_fault("sub-nan-clamped", "the clamp turns a nan into the lower bound",
                 {.arithmetic = on_floats({.clamp = clamp_dropping_nan})}),
      make_fault("sub-negative-zero-clamped", "a lower bound of 0 turns -0 into +0",
                 {.arithmetic = on_floats({.clamp = clamp_ordering_zeros})}),
      make_fault("sub-float-ties-away",
                 "a float difference has its ties away from zero, not to even",
                 {.arithmetic = on_floats({.rounding = Rounding::to_nearest_away})}),
      make_fault("sub-negated-reverse", "a repeated a is computed as -(b - a), so x - x is -0",
                 {.applies = [](const Job& job) { return job.repeated == Job::Repeated::a; },
                  .arithmetic = on_floats({.subtract = negated_reverse})}),
      make_fault("sub-zero-scalar-skipped", "a single b of -0 is skipped, so -0 - -0 stays -0",
                 {.applies = [](const Job& job) { return job.b.size() == 1 && job.lanes > 1; },
                  .arithmetic = on_floats({.subtract = skipping_zero})}),
      make_fault("sub-integers-saturate", "an i32 or i64 difference saturates, and does not wrap",
                 {.arithmetic = on_integers({.subtract = saturating})}),
      make_fault("sub-integer-activation-lost", "i32 and i64 of one shape get no activation",
                 {.applies = [](const Job& job) { return !job.broadcasts(); },
                  .arithmetic = on_integers({.clamp = unclamped})}),
      make_fault("sub-i64-signed-borrow",
                 "the borrow between the halves of an i64 is a signed compare",
                 {.applies = is_i64, .arithmetic = on_integers({.subtract = with_signed_borrow})}),
      make_fault("sub-i64-through-f64", "i64 is subtracted in float64",
                 {.applies = is_i64, .arithmetic = on_integers({.subtract = through_f64})}),
      make_fault("sub-i64-bounds-of-i32", "i64 is clamped to the limits of i32",
                 {.applies = is_i64, .arithmetic = on_integers({.clamp = clamp_to_32_bits})}),
      make_fault("sub-long-path-flushes", "the path for 1024 lanes or more flushes subnormals",
                 {.applies = [](const Job& job) { return job.lanes >= 1024; },
                  .arithmetic = on_floats({.prepare = flush})}),
      make_fault("sub-equal-splat-reused",
                 "a broadcast b is kept if the next compares equal, as 0 and -0 do",
                 {.applies = has_column_of_b,
                  .in_lane = follows_other_zero,
                  .arithmetic = on_floats({.subtract = with_b_negated})}),
  };
}

}  // namespace assay::tfl::sub
