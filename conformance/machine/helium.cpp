// Helium's integer intrinsics, with the operands that LLVM gives them. One model serves an
// intrinsic and its predicated form, which has a mask, and after that the lanes to keep.
#include <algorithm>

#include "conformance/machine/arithmetic.h"
#include "conformance/machine/builtins.h"

namespace assay::machine {
namespace {

constexpr int kPredicateBits = 16;

std::optional<std::size_t> mask_of(const Call& call) {
  const auto found = std::ranges::find_if(
      call.types, [](llvm_ir::Type type) { return type.lanes > 1 && type.lane_bits() == 1; });
  if (found == call.types.end()) return std::nullopt;
  return found - call.types.begin();
}

Term is_active(const Call& call, int lane) {
  const std::optional<std::size_t> mask = mask_of(call);
  return mask ? call.state.settled(call.lane(*mask, lane).as_unsigned()) : 1;
}

// One lane of a call whose operands have as many lanes as its result, or are scalars.
struct VectorLane {
  bool flag(std::size_t position) const { return call.number(position) != 0; }
  Bits bits(std::size_t position) const { return call.lane(position, index).slice(0, width); }
  Term low(std::size_t position) const { return bits(position).up_to_wrapping(); }
  Term number(std::size_t position, bool is_unsigned = false) const {
    return number_in(bits(position), is_unsigned);
  }
  Term product(std::size_t first, std::size_t second, bool is_unsigned = false) const {
    const Term a = number(first, is_unsigned);
    return a * number(second, is_unsigned);
  }
  Bits of(const Term& value) const { return {value, width}; }

  const Call& call;
  int index;
  int width;
};

Model lanewise(std::function<Bits(const VectorLane& l)> model) {
  return [model = std::move(model)](const Call& call) {
    const std::size_t after_the_mask = mask_of(call).value_or(call.arguments.size()) + 1;
    const std::size_t kept = after_the_mask < call.arguments.size() ? after_the_mask : 0;
    return each_lane(call.result, [&](int i) {
      const Term active = is_active(call, i);
      if (active.is(0)) return call.lane(kept, i);
      const Bits own = model({call, i, call.result.lane_bits()});
      return active.is(1) ? own : select(active, own, call.lane(kept, i));
    });
  };
}

// `combine` takes two numbers, which are unsigned if that operand says so.
Model on_numbers(std::size_t flag, LaneModel combine) {
  return lanewise([=](const VectorLane& l) {
    const std::array both{l.number(0, l.flag(flag)), l.number(1, l.flag(flag))};
    return combine(both[0], both[1], l.width, l.flag(flag));
  });
}

Model modular(exact::Kind kind, int sign = 1) {
  return lanewise([=](const VectorLane& l) {
    const Term a = l.low(0);
    return l.of(make(kind, a, l.low(1) * sign));
  });
}

Model on_bits(exact::Kind kind) {
  return lanewise([=](const VectorLane& l) { return bitwise(kind, l.bits(0), l.bits(1)); });
}

Model doubled_high_half(bool rounds, bool accumulates) {
  return lanewise([=](const VectorLane& l) {
    const Value half = rounds ? exact::power_of_two(l.width - 2) : 0;
    const Term high = ((accumulates ? l.product(1, 2) : l.product(0, 1)) + half) >> (l.width - 1);
    return saturated(accumulates ? high + l.number(0) : high, l.width);
  });
}

Model high_half(bool rounds) {
  return lanewise([=](const VectorLane& l) {
    const Value half = rounds ? exact::power_of_two(l.width - 1) : 0;
    return l.of((l.product(0, 1, l.flag(2)) + half) >> l.width);
  });
}

Term rounded_right(const Term& x, const Term& by) { return (x + ((Term(1) << by) >> 1)) >> by; }

// The count is the signed low byte, and a negative one shifts right.
Bits shift_by_register(const VectorLane& l) {
  const bool is_unsigned = l.flag(4);
  const Term x = l.number(0, is_unsigned);
  const Term count = l.call.lane(1, l.index).slice(0, 8).as_signed();
  const Term left = clamp(count, {0, l.width});
  const Term right = clamp(-count, {0, l.width + 1});
  if (count.range().low >= 0 && !l.flag(2)) return l.of(l.low(0) << left);
  const Term lowered = l.flag(3) ? rounded_right(x, right) : x >> right;
  const Term result =
      count.range().high <= 0 ? lowered : select(less(count, 0), lowered, x << left);
  return l.flag(2) ? saturated(result, l.width, is_unsigned) : l.of(result);
}

Bits long_product(const VectorLane& l) {
  const int source = 2 * l.index + (l.flag(3) ? 1 : 0);
  const Term a = number_in(l.call.lane(0, source), l.flag(2));
  return l.of(a * number_in(l.call.lane(1, source), l.flag(2)));
}

Bits saturating_narrow(const Call& call) {
  const int width = call.result.lane_bits();
  return each_lane(call.result, [&](int i) {
    if (i % 2 != call.number(4)) return call.lane(0, i);
    const Term wide = number_in(call.lane(1, i / 2), call.number(3) != 0);
    return select(is_active(call, i / 2), saturated(wide, width, call.number(2) != 0),
                  call.lane(0, i));
  });
}

Term sum_of_lanes(const Call& call, std::size_t vector, const std::function<Term(int lane)>& term) {
  Term sum = 0;
  for (int i = 0; i < call.types[vector].lanes; ++i) {
    const Term active = is_active(call, i);
    if (!active.is(0)) sum = sum + select(active, term(i), 0);
  }
  return sum;
}

Bits add_across(const Call& call) {
  return {
      sum_of_lanes(call, 0, [&](int i) { return number_in(call.lane(0, i), call.number(1) != 0); }),
      call.result.bits};
}

// The flags are: unsigned, subtract the odd products, exchange pairs. The accumulator follows.
Model dot_product(std::size_t first_vector) {
  return [=](const Call& call) {
    const bool is_unsigned = call.number(0) != 0;
    const Term products = sum_of_lanes(call, first_vector, [&](int i) {
      const Term a =
          number_in(call.lane(first_vector, call.number(2) != 0 ? i ^ 1 : i), is_unsigned);
      return a * number_in(call.lane(first_vector + 1, i), is_unsigned) *
             (call.number(1) != 0 && i % 2 == 1 ? -1 : 1);
    });
    Bits accumulator = call[3];
    if (first_vector == 5) accumulator.append(call[4]);
    return Bits(accumulator.up_to_wrapping() + products, call.result.bits);
  };
}

Model extreme_across(exact::Kind kind) {
  return [=](const Call& call) {
    const bool is_unsigned = call.number(2) != 0;
    Term best = number_in(call[0].slice(0, call.types[1].lane_bits()), is_unsigned);
    for (int i = 0; i < call.types[1].lanes; ++i) {
      const Term active = is_active(call, i);
      if (!active.is(0))
        best = select(active, make(kind, best, number_in(call.lane(1, i), is_unsigned)), best);
    }
    return Bits(best, call.result.bits);
  };
}

Bits tail_predicate(const Call& call) {
  return each_lane(call.result, [&](int i) { return Bits(less(i, call[0].as_unsigned()), 1); });
}

Bits mask_to_integer(const Call& call) {
  const int lanes = call.types[0].lanes;
  return zero_extended(each_lane({kPredicateBits, kPredicateBits},
                                 [&](int i) { return call.lane(0, i * lanes / kPredicateBits); }),
                       call.result.bits);
}

// The hardware has a bit for each byte.
Bits integer_to_mask(const Call& call) {
  const int bytes = kPredicateBits / call.result.lanes;
  return each_lane(call.result, [&](int i) {
    const Term first = call[0].slice(i * bytes, 1).as_unsigned();
    for (int byte = 1; byte < bytes; ++byte) {
      if (!call[0].slice(i * bytes + byte, 1).as_unsigned().is(first))
        throw Unmodelled{"has a predicate that may cover a part of a lane"};
    }
    return Bits(first, 1);
  });
}

// Nothing for a lane that is not active.
std::optional<Bits> address_of_lane(const Call& call, int lane, std::size_t shift) {
  if (call.state.the_value_of(is_active(call, lane), "a mask") == 0) return std::nullopt;
  const Value offset = call.state.the_value_of(call.lane(1, lane).as_unsigned(), "an address");
  return call.state.moved(call[0], static_cast<std::int64_t>(offset << call.number(shift)));
}

Bits gather(const Call& call) {
  const int width = call.result.lane_bits();
  return each_lane(call.result, [&](int i) {
    const std::optional<Bits> address = address_of_lane(call, i, 3);
    if (!address) return Bits(0, width);
    const Bits own = call.state.load(*address, static_cast<int>(call.number(2)));
    return own.width() == width ? own : Bits(number_in(own, call.number(4) != 0), width);
  });
}

Bits scatter(const Call& call) {
  for (int i = 0; i < call.types[2].lanes; ++i) {
    if (const std::optional<Bits> address = address_of_lane(call, i, 4))
      call.state.store(*address, call.lane(2, i).slice(0, static_cast<int>(call.number(3))));
  }
  return {};
}

// The result is an aggregate, so only the name tells the width of a lane.
constexpr int kVectorBits = 128;

Model load_interleaved(int vectors, int width) {
  return [=](const Call& call) {
    const int lanes = kVectorBits / width;
    const Bits all = call.state.load(call[0], vectors * kVectorBits);
    return each_lane({all.width(), vectors * lanes},
                     [&](int i) { return all.lane(i % lanes * vectors + i / lanes, width); });
  };
}

Model rising_lanes(int width) {
  return [=](const Call& call) {
    const Term first = call[0].up_to_wrapping();
    const Value step = call.number(1);
    const int lanes = kVectorBits / width;
    Bits all =
        each_lane({kVectorBits, lanes}, [&](int i) { return Bits(first + step * i, width); });
    return zero_extended(all.append({first + step * lanes, 32}), call.result.bits);
  };
}

}  // namespace

const Models& helium_models() {
  using exact::Kind;
  using L = const VectorLane&;
  static const Models models{
      {"vctp8", tail_predicate},
      {"vctp16", tail_predicate},
      {"vctp32", tail_predicate},
      {"pred.v2i", mask_to_integer},
      {"pred.i2v", integer_to_mask},
      {"add", modular(Kind::add)},
      {"sub", modular(Kind::add, -1)},
      {"mul", modular(Kind::multiply)},
      {"and", on_bits(Kind::bit_and)},
      {"orr", on_bits(Kind::bit_or)},
      {"eor", on_bits(Kind::bit_xor)},
      {"neg", lanewise([](L l) { return l.of(-l.low(0)); })},
      {"max", on_numbers(2, greater)},
      {"min", on_numbers(2, lesser)},
      {"qadd", on_numbers(2, saturating_sum)},
      {"qsub", on_numbers(2, saturating_difference)},
      {"vmulh", high_half(false)},
      {"vrmulh", high_half(true)},
      {"vqdmulh", doubled_high_half(false, false)},
      {"vqrdmulh", doubled_high_half(true, false)},
      {"qrdmulh", doubled_high_half(true, false)},
      {"vqdmlah", doubled_high_half(false, true)},
      {"vqrdmlah", doubled_high_half(true, true)},
      {"vmull", lanewise(long_product)},
      {"mull.int", lanewise(long_product)},
      {"shl.imm", lanewise([](L l) { return l.of(l.low(0) << l.call.number(1)); })},
      {"shr.imm", lanewise([](L l) { return l.of(l.number(0, l.flag(2)) >> l.call.number(1)); })},
      {"vrshr.imm",
       lanewise([](L l) { return l.of(rounded_right(l.number(0, l.flag(2)), l.call.number(1))); })},
      {"vshl.scalar", lanewise(shift_by_register)},
      {"vshl.vector", lanewise(shift_by_register)},
      {"vqmovn", saturating_narrow},
      {"addv", add_across},
      {"addlv", add_across},
      {"maxv", extreme_across(Kind::max)},
      {"minv", extreme_across(Kind::min)},
      {"vmldava", dot_product(4)},
      {"vmlldava", dot_product(5)},
      {"vldr.gather.offset", gather},
      {"vstr.scatter.offset", scatter},
      {"vld2q.v16i8", load_interleaved(2, 8)},
      {"vld2q.v8i16", load_interleaved(2, 16)},
      {"vidup.v16i8", rising_lanes(8)},
      {"vidup.v8i16", rising_lanes(16)},
      {"vidup.v4i32", rising_lanes(32)}};
  return models;
}

}  // namespace assay::machine
