#include "oracle/exact/meaning.h"

#include <bit>

namespace assay::exact {
namespace {

constexpr Interval kWidest{-power_of_two(126), power_of_two(126)};

Interval checked(const Interval& range) {
  if (!kWidest.contains(range)) throw TooLarge();
  return range;
}

Value checked_sum(Value a, Value b) {
  Value sum = 0;
  if (__builtin_add_overflow(a, b, &sum)) throw TooLarge();
  return sum;
}

Value checked_product(Value a, Value b) {
  Value product = 0;
  if (__builtin_mul_overflow(a, b, &product)) throw TooLarge();
  return product;
}

// For a function that is monotone in each argument.
Interval over_corners(const Interval& a, const Interval& b, const auto& function) {
  const auto [low, high] = std::minmax({function(a.low, b.low), function(a.low, b.high),
                                        function(a.high, b.low), function(a.high, b.high)});
  return checked({low, high});
}

Interval range_of_bits(Kind kind, const Interval& a, const Interval& b) {
  if (kind == Kind::bit_and && (a.low >= 0 || b.low >= 0))
    return {0, std::min(a.low >= 0 ? a.high : b.high, b.low >= 0 ? b.high : a.high)};
  const int width = std::max(width_of(a), width_of(b));
  if (width > 127) throw TooLarge();
  const Interval any = signed_range(width);
  if (a.low < 0 || b.low < 0) return any;
  return {kind == Kind::bit_or ? std::max(a.low, b.low) : 0, any.high};
}

}  // namespace

int width_of(const Interval& range) {
  const auto magnitude = static_cast<Bits>(std::max(range.high, ~range.low));
  const auto upper = static_cast<std::uint64_t>(magnitude >> 64);
  return 1 + static_cast<int>(upper != 0 ? 64 + std::bit_width(upper)
                                         : std::bit_width(static_cast<std::uint64_t>(magnitude)));
}

Interval range_of(Kind kind, const Interval& a, const Interval& b, const Interval& c) {
  const auto itself = [kind](Value x, Value y) { return value_of(kind, x, y, 0); };
  switch (kind) {
    case Kind::add: return checked({checked_sum(a.low, b.low), checked_sum(a.high, b.high)});
    case Kind::multiply: return over_corners(a, b, checked_product);
    case Kind::shift_left:
      return over_corners(
          a, b, [](Value x, Value by) { return checked_product(x, power_of_two(count_of(by))); });
    case Kind::bit_and:
    case Kind::bit_or:
    case Kind::bit_xor: return range_of_bits(kind, a, b);
    case Kind::wrap: return signed_range(static_cast<int>(b.low));
    case Kind::equal: return {0, a.high < b.low || b.high < a.low ? 0 : 1};
    case Kind::select: return {std::min(b.low, c.low), std::max(b.high, c.high)};
    default: return over_corners(a, b, itself);
  }
}

void evaluate(const Graph& graph, std::span<const Id> cone, Point& point) {
  point.resize(graph.size());
  for (const Id id : cone) {
    const Node& node = graph[id];
    if (node.kind == Kind::constant) {
      point[id] = node.range.low;
    } else if (node.kind != Kind::variable) {
      point[id] = value_of(node.kind, point[node.of[0]], point[node.of[1]],
                           node.kind == Kind::select ? point[node.of[2]] : 0);
    }
  }
}

}  // namespace assay::exact
