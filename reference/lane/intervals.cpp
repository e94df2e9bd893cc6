#include "reference/lane/intervals.h"

#include <algorithm>

#include "reference/lane/integers.h"

namespace assay::frame {
namespace {

Value limited(Value x) { return std::clamp(x, 1 - kUnbounded, kUnbounded - 1); }

Value times(Value a, Value b) {
  Value product = 0;
  if (!__builtin_mul_overflow(a, b, &product)) return product;
  return (a < 0) == (b < 0) ? kUnbounded : -kUnbounded;
}

// For a rule that is monotone in each operand while the other stands still.
template <typename Rule>
Interval at_corners(const Interval& a, const Interval& b, Rule rule) {
  const auto [low, high] = std::minmax(
      {rule(a.low, b.low), rule(a.low, b.high), rule(a.high, b.low), rule(a.high, b.high)});
  return {limited(low), limited(high)};
}

Interval hull(const Interval& a, const Interval& b) {
  return {std::min(a.low, b.low), std::max(a.high, b.high)};
}

Interval of_bits(Operation operation, const Interval& a, const Interval& b) {
  if (operation == Operation::bit_and && (a.low >= 0 || b.low >= 0))
    return {0, std::min(a.low >= 0 ? a.high : kUnbounded, b.low >= 0 ? b.high : kUnbounded)};
  const Interval both = hull(a, b);
  const Value size =
      Value{1} << assay::bit_length(static_cast<Bits>(std::max(-both.low, both.high)));
  return {both.low < 0 ? limited(-size) : 0, limited(size - 1)};
}

Interval of_elements(const Tensor* x) {
  if (!x) return {};
  // A bias seldom comes near the ends of its type, and then 64 bits are enough for its product.
  if (x->type().is_float() || x->type().width() <= 16 || x->type().width() > 64)
    return range_of(x->type());
  Interval all;
  for (std::size_t lane = 0; lane < x->size(); ++lane) {
    const Value value = limited(wrapped(x->bits(lane), x->type()));
    all = hull(all, {value, value});
  }
  return all;
}

}  // namespace

Interval range_of(ElementType type) {
  if (type.width() > 125) return {1 - kUnbounded, kUnbounded - 1};
  const auto mask = static_cast<Value>(type.mask());
  if (type.is_float() || !type.is_signed()) return {0, mask};
  return {-(mask >> 1) - 1, mask >> 1};
}

Interval interval_of(const Program& program, const Node& node, const std::vector<Interval>& before,
                     Value terms) {
  if (node.type.is_float()) return range_of(node.type);
  const auto operand = [&](std::size_t i) {
    return node.of[i] == kNoNode ? Interval{} : before[node.of[i]];
  };
  const Interval a = operand(0);
  const Interval b = operand(1);
  const Interval c = operand(2);
  switch (node.operation) {
    case Operation::sum: return at_corners(a, {0, terms}, times);
    case Operation::add: return {limited(a.low + b.low), limited(a.high + b.high)};
    case Operation::subtract: return {limited(a.low - b.high), limited(a.high - b.low)};
    case Operation::multiply: return at_corners(a, b, times);
    case Operation::bit_and:
    case Operation::bit_or: return of_bits(node.operation, a, b);
    case Operation::shift_left:
      return at_corners(a, b,
                        [](Value x, Value by) { return times(x, Value{1} << shift_count(by)); });
    case Operation::shift_right:
      return at_corners(a, b, [](Value x, Value by) { return x >> shift_count(by); });
    case Operation::round_shift:
      return at_corners(a, b, [&](Value x, Value by) { return shifted(x, by, node.rounds); });
    case Operation::round_divide:
      return at_corners(a, b, [&](Value x, Value by) { return divided(x, by, node.rounds); });
    case Operation::less:
    case Operation::equal:
    case Operation::is_nan:
    case Operation::is_zero:
    case Operation::is_infinite: return {0, 1};
    case Operation::select: return hull(b, c);
    case Operation::clamp:
      return {std::min(std::max(a.low, b.low), c.low), std::min(std::max(a.high, b.high), c.high)};
    case Operation::wrap: return range_of(node.type).contains(a) ? a : range_of(node.type);
    case Operation::bit_length:
      return {0, assay::bit_length(static_cast<Bits>(std::max<Value>(a.high, 0)))};
    case Operation::lookup: {
      const auto [low, high] = std::ranges::minmax(program.tables[node.source]);
      return {low, high};
    }
    case Operation::to_integer: return {-(Value{1} << 61), Value{1} << 61};
    default: return a;
  }
}

std::vector<Interval> intervals_in(const Program& program, const Layout& layout) {
  const auto terms = static_cast<Value>(layout.most_terms);
  std::vector<Interval> all;
  all.reserve(program.nodes.size());
  for (const Node& node : program.nodes) {
    switch (node.operation) {
      case Operation::constant: all.push_back({node.value, node.value}); break;
      case Operation::parameter: {
        const auto [low, high] = std::ranges::minmax(program.parameters[node.source].values);
        all.push_back(node.type.is_float() ? range_of(node.type) : Interval{low, high});
        break;
      }
      case Operation::element:
      case Operation::term: all.push_back(of_elements(layout.operand(node.source))); break;
      case Operation::inside: all.push_back({0, 1}); break;
      case Operation::position:
      case Operation::count: all.push_back({0, terms}); break;
      default: all.push_back(interval_of(program, node, all, terms));
    }
  }
  return all;
}

}  // namespace assay::frame
