#include "reference/lane/columns.h"

#include <algorithm>
#include <type_traits>

#include "reference/lane/floats.h"
#include "reference/lane/hot_loop.h"

namespace assay::frame {
namespace {

using I = std::size_t;

template <typename W, typename Rule>
bool fill_column(std::span<W> out, Rule rule) {
  for (I i = 0; i < out.size(); ++i) out[i] = static_cast<W>(rule(i));
  return true;
}

// Those that become vector code. It is false for any other.
template <typename W>
bool apply_simple(const Node& node, std::span<W> out, const W* a, const W* b, const W* c) {
  // A mutant may overflow even 128 bits, and must then wrap.
  using U = std::conditional_t<sizeof(W) == sizeof(Bits), Bits, std::uint64_t>;
  const auto fill = [=](auto rule) { return fill_column(out, rule); };
  const auto count = [=](I i) { return std::min<W>(std::max<W>(b[i], 0), kLongestShift); };
  switch (node.operation) {
    case Operation::add: return fill([=](I i) { return U(a[i]) + U(b[i]); });
    case Operation::subtract: return fill([=](I i) { return U(a[i]) - U(b[i]); });
    case Operation::multiply: return fill([=](I i) { return U(a[i]) * U(b[i]); });
    case Operation::bit_and: return fill([=](I i) { return a[i] & b[i]; });
    case Operation::bit_or: return fill([=](I i) { return a[i] | b[i]; });
    case Operation::shift_left: return fill([=](I i) { return U(a[i]) << count(i); });
    case Operation::shift_right: return fill([=](I i) { return a[i] >> count(i); });
    case Operation::less: return fill([=](I i) { return a[i] < b[i]; });
    case Operation::equal: return fill([=](I i) { return a[i] == b[i]; });
    case Operation::select: return fill([=](I i) { return a[i] != 0 ? b[i] : c[i]; });
    case Operation::clamp: return fill([=](I i) { return std::min(std::max(a[i], b[i]), c[i]); });
    case Operation::round_shift:
      return (node.rounds == Rounds::ties_up || node.rounds == Rounds::ties_away) &&
             fill([=, away = U{node.rounds == Rounds::ties_away}](I i) {
               // Twice the quotient, from just below where a tie must go down.
               const W twice =
                   static_cast<W>(2 * U(a[i]) - (away & U(a[i]) >> (8 * sizeof(U) - 1))) >>
                   count(i);
               return static_cast<W>(U(twice) + 1) >> 1;
             });
    default: return false;
  }
}

template <typename W>
void apply_other(const Program& program, const Node& node, std::span<W> out, const W* a, const W* b,
                 const W* c) {
  const auto fill = [=](auto rule) { fill_column(out, rule); };
  switch (node.operation) {
    case Operation::round_shift: return fill([&](I i) { return shifted(a[i], b[i], node.rounds); });
    case Operation::round_divide:
      return fill([&](I i) { return divided(a[i], b[i], node.rounds); });
    case Operation::wrap:
      return fill([&](I i) { return wrapped(static_cast<Bits>(a[i]), node.type); });
    case Operation::bit_length:
      return fill([=](I i) { return assay::bit_length(static_cast<Bits>(std::max<W>(a[i], 0))); });
    case Operation::lookup:
      return fill([=, table = program.tables[node.source]](I i) {
        return table[static_cast<I>(std::clamp<W>(a[i], 0, std::ssize(table) - 1))];
      });
    default: return apply_to_floats(node, program[node.of[0]].type, out, a, b, c);
  }
}

ASSAY_HOT_LOOP bool apply_quickly(const Node& node, std::span<std::int64_t> out,
                                  const std::int64_t* a, const std::int64_t* b,
                                  const std::int64_t* c) {
  return apply_simple(node, out, a, b, c);
}

ASSAY_HOT_LOOP void repeat_quickly(std::int64_t value, std::span<std::int64_t> out) {
  std::ranges::fill(out, value);
}

ASSAY_HOT_LOOP void narrow_to_bytes(std::span<const std::int64_t> values,
                                    std::uint8_t* __restrict out) {
  for (std::size_t i = 0; i < values.size(); ++i) out[i] = static_cast<std::uint8_t>(values[i]);
}

}  // namespace

void apply(const Program& program, const Node& node, std::span<std::int64_t> out,
           const std::int64_t* a, const std::int64_t* b, const std::int64_t* c) {
  if (!apply_quickly(node, out, a, b, c)) apply_other(program, node, out, a, b, c);
}

void apply(const Program& program, const Node& node, std::span<Value> out, const Value* a,
           const Value* b, const Value* c) {
  if (!apply_simple(node, out, a, b, c)) apply_other(program, node, out, a, b, c);
}

void repeat(std::int64_t value, std::span<std::int64_t> out) { repeat_quickly(value, out); }

void store_bytes(std::span<const std::int64_t> values, std::uint8_t* out) {
  narrow_to_bytes(values, out);
}

}  // namespace assay::frame
