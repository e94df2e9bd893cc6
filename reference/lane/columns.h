// One operation of a program, applied to whole columns of values.
#pragma once

#include <algorithm>
#include <cstring>
#include <span>
#include <type_traits>

#include "reference/lane/floats.h"
#include "reference/lane/integers.h"
#include "reference/lane/layout.h"

namespace assay::frame {

template <typename W>
void load(const Tensor* x, std::span<const std::int64_t> sources, W* out) {
  const auto fill = [&](auto read) {
    for (const std::int64_t source : sources) *out++ = source == kOutside ? 0 : read(source);
  };
  if (!x) return fill([](std::int64_t) { return W{0}; });
  const std::uint8_t* bytes = x->bytes().data();
  const auto fill_from = [&]<typename Stored>(Stored) {
    fill([=](std::int64_t source) {
      Stored value;
      std::memcpy(&value, bytes + source * sizeof value, sizeof value);
      return W{value};
    });
  };
  if (x->type() == kI8) return fill_from(std::int8_t{});
  if (x->type() == kI32) return fill_from(std::int32_t{});
  if (x->type() == kF32) return fill_from(std::uint32_t{});
  fill([&](std::int64_t source) { return static_cast<W>(wrapped(x->bits(source), x->type())); });
}

// For a node that is neither a leaf, a fold nor an alias.
template <typename W>
void apply(const Program& program, const Node& node, std::span<W> out, const W* a, const W* b,
           const W* c) {
  // A mutant may overflow even 128 bits, and must then wrap.
  using U = std::conditional_t<sizeof(W) == sizeof(Bits), Bits, std::uint64_t>;
  const auto fill = [&](auto rule) {
    for (std::size_t i = 0; i < out.size(); ++i) out[i] = static_cast<W>(rule(i));
  };
  using I = std::size_t;
  switch (node.operation) {
    case Operation::add: return fill([=](I i) { return U(a[i]) + U(b[i]); });
    case Operation::subtract: return fill([=](I i) { return U(a[i]) - U(b[i]); });
    case Operation::multiply: return fill([=](I i) { return U(a[i]) * U(b[i]); });
    case Operation::bit_and: return fill([=](I i) { return a[i] & b[i]; });
    case Operation::bit_or: return fill([=](I i) { return a[i] | b[i]; });
    case Operation::shift_left: return fill([=](I i) { return U(a[i]) << shift_count(b[i]); });
    case Operation::shift_right: return fill([=](I i) { return a[i] >> shift_count(b[i]); });
    case Operation::less: return fill([=](I i) { return a[i] < b[i]; });
    case Operation::equal: return fill([=](I i) { return a[i] == b[i]; });
    case Operation::select: return fill([=](I i) { return a[i] != 0 ? b[i] : c[i]; });
    case Operation::clamp: return fill([=](I i) { return std::min(std::max(a[i], b[i]), c[i]); });
    case Operation::round_shift:
      if (node.rounds > Rounds::ties_away)
        return fill([&](I i) { return shifted(a[i], b[i], node.rounds); });
      return fill([=, away = W{node.rounds == Rounds::ties_away}](I i) {
        const int count = shift_count(b[i]);
        const W half = (W{1} << count) - (away & W{a[i] < 0});
        return static_cast<W>(U(a[i]) + U(half >> 1)) >> count;
      });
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

}  // namespace assay::frame
