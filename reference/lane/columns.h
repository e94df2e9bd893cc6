// One operation of a program, applied to whole columns of values.
#pragma once

#include <algorithm>
#include <cstring>
#include <span>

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
  if (x->type() == kUI8) return fill_from(std::uint8_t{});
  if (x->type() == kI32) return fill_from(std::int32_t{});
  if (x->type() == kF32) return fill_from(std::uint32_t{});
  fill([&](std::int64_t source) { return static_cast<W>(wrapped(x->bits(source), x->type())); });
}

// For a node that is neither a leaf, a fold nor an alias.
void apply(const Program& program, const Node& node, std::span<std::int64_t> out,
           const std::int64_t* a, const std::int64_t* b, const std::int64_t* c);
void apply(const Program& program, const Node& node, std::span<Value> out, const Value* a,
           const Value* b, const Value* c);

void repeat(std::int64_t value, std::span<std::int64_t> out);
inline void repeat(Value value, std::span<Value> out) { std::ranges::fill(out, value); }

// Keeps the low eight bits of each.
void store_bytes(std::span<const std::int64_t> values, std::uint8_t* out);

}  // namespace assay::frame
