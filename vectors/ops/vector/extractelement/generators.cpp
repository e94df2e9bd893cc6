#include <algorithm>
#include <array>

#include "reference/numeric/float_codes.h"
#include "reference/registry/descriptors.h"
#include "vectors/cases/mlir_operation.h"
#include "vectors/cases/values.h"
#include "vectors/ops/vector/extractelement/traits.h"

namespace assay::vector::extractelement {
namespace {

constexpr std::array<std::int64_t, 11> kLengths{4, 1, 2, 3, 5, 7, 8, 9, 16, 17, 33};
constexpr std::size_t kLanesOfAllLengths = 105;

std::vector<ElementType> named(std::initializer_list<std::string_view> names) {
  std::vector<ElementType> types;
  for (const std::string_view name : names) types.push_back(*ElementType::named(name));
  return types;
}

std::vector<ElementType> lane_types() {
  std::vector<ElementType> types =
      named({"i1", "i4", "i8", "i16", "i24", "i32", "i64", "i128", "index", "ui8", "si32"});
  std::ranges::copy(float_types(), std::back_inserter(types));
  return types;
}

std::vector<ElementType> position_types() {
  return named({"index", "i32", "i8", "i1", "i2", "i4", "i9", "i16", "i33", "i64", "i65", "i128"});
}

Tensor scalar(ElementType type, Bits bits) {
  Tensor tensor(type, {});
  tensor.set_bits(0, bits);
  return tensor;
}

// Of the codes of f80, only the canonical ones.
Bits any_lane(Random& random, ElementType type) {
  const Bits bits = random_bits(random, type);
  if (!type.is_float() || !type.format().stores_leading_bit) return bits;
  const FloatCodes<Bits> codes(type.format());
  return codes.encode(codes.decode(bits));
}

// No other lane has the bits of the chosen one, so that no wrong lane passes.
Case extraction(Random& random, ElementType type, std::int64_t length, const Tensor& position,
                Bits chosen) {
  Tensor source(type, {length});
  for (std::size_t lane = 0; lane < source.size(); ++lane) {
    const Bits other = any_lane(random, type);
    const Bits unlike = other == chosen ? other ^ 1 : other;
    source.set_bits(lane, lane == position.bits(0) ? chosen : unlike);
  }
  Case test(descriptor());
  test.inputs = {std::move(source), position};
  return test;
}

Case extraction(Random& random, ElementType type, std::int64_t length, const Tensor& position) {
  return extraction(random, type, length, position, any_lane(random, type));
}

// A stride prime to the count, so that a few cases already spread over the lengths.
Case each_lane(Draw& draw) {
  std::size_t lane = (draw.number * 38 + 2) % kLanesOfAllLengths;
  const std::int64_t* length = kLengths.data();
  for (; std::cmp_greater_equal(lane, *length); ++length) lane -= *length;
  return extraction(draw.random, draw.type, *length,
                    scalar(*length % 2 == 0 ? kIndex : kI32, lane));
}

Case zero_d(Draw& draw) {
  Case test(descriptor());
  test.inputs = {scalar(draw.type, any_lane(draw.random, draw.type))};
  return test;
}

Case special_values(Draw& draw) {
  const std::vector<Bits> specials = special_floats(draw.type.format());
  const Tensor position = scalar(kIndex, draw.random.below(4));
  return extraction(draw.random, draw.type, 4, position,
                    specials[specials.size() - 1 - (draw.number + 1) % specials.size()]);
}

// The top bit of the position is set wherever the vector can be long enough.
Case unsigned_positions(Draw& draw) {
  const ElementType type = draw.each(position_types());
  const int width = type.width() <= 9 ? type.width() : 5;
  const std::int64_t half = std::int64_t{1} << (width - 1);
  const std::int64_t length = std::min<std::int64_t>(2 * half, 300) - (width > 1 ? 1 : 0);
  const std::int64_t lane =
      draw.each(std::array{half, length - 1, draw.random.between(half, length - 1)});
  return extraction(draw.random, draw.type, length, scalar(type, lane));
}

Case out_of_range(Draw& draw) {
  const ElementType type = draw.each(position_types());
  const std::int64_t length = type.width() < 4 ? 1 : draw.random.pick<std::int64_t>({4, 7});
  const Bits top_bit = Bits{1} << (type.width() - 1);
  const Bits position =
      draw.each(std::array<Bits, 5>{type.mask(), static_cast<Bits>(length), top_bit, top_bit | 1,
                                    std::max<Bits>(type.mask() - 1, 1)});
  return extraction(draw.random, draw.type, length, scalar(type, position));
}

// Past each size of register, and past what a byte can count.
Case long_vector(Draw& draw) {
  const std::int64_t power = draw.each(std::array<std::int64_t, 4>{256, 32, 64, 128});
  const std::int64_t length = power + draw.each(std::array<std::int64_t, 3>{3, 0, power / 2});
  const std::int64_t lane = draw.each(std::array{length - 1, std::min(power, length - 2),
                                                 draw.random.between(power / 2, length - 1)});
  const ElementType position = draw.random.pick({kIndex, kI32, kI16});
  return extraction(draw.random, draw.type, length, scalar(position, lane));
}

Case special_integers(Draw& draw) {
  const Bits top_bit = Bits{1} << (draw.type.width() - 1);
  const Bits chosen = draw.each(std::array<Bits, 4>{top_bit, draw.type.mask(), top_bit - 1, 0});
  const std::int64_t length = draw.random.pick(kLengths);
  const Tensor position = scalar(kI32, draw.random.below(length));
  return extraction(draw.random, draw.type, length, position, chosen);
}

// A 0-D vector, and the last lane of an odd length, often take a scalar path.
Case special_scalars(Draw& draw) {
  const FloatFormat& format = draw.type.format();
  const Bits chosen = draw.each(
      std::array<Bits, 4>{*format.infinity() + 1, format.sign_mask(), 1, draw.type.mask()});
  if (draw.digit(2) == 1) return extraction(draw.random, draw.type, 5, scalar(kI32, 4), chosen);
  Case test(descriptor());
  test.inputs = {scalar(draw.type, chosen)};
  return test;
}

Case bad_operands(Draw& draw) {
  Case test = extraction(draw.random, draw.type, 4, scalar(kI32, 1));
  switch (draw.digit(9)) {
    case 0: test.inputs[0] = Tensor(draw.type, {2, 2}); break;
    case 1: test.inputs[0] = Tensor(draw.type, {0}); break;
    case 2: test.inputs[0] = Tensor(draw.type, {}); break;
    case 3: test.inputs[1] = scalar(kUI8, 1); break;
    case 4: test.inputs.push_back(test.inputs[1]); break;
    case 5: test.outputs = {{kI64}}; break;
    case 6: test.inputs.pop_back(); break;
    case 7: test.inputs[1] = scalar(kF32, 0); break;
    default: test.inputs[1] = Tensor(kI32, {1});
  }
  return test;
}

Families families() {
  const std::vector<ElementType> usual =
      named({"i1", "i8", "i16", "i32", "i64", "f16", "bf16", "f32", "f64"});
  std::vector<Family::Share> lane_shares;
  for (const ElementType type : lane_types())
    lane_shares.push_back({type, std::ranges::count(usual, type) > 0 ? kLanesOfAllLengths : 12, 1});
  std::vector<Family::Share> integer_shares =
      for_each_type(named({"i8", "i16", "i24", "i32", "i64", "i128", "index"}), 4, 0);
  std::vector<Family::Share> scalar_shares =
      for_each_type(named({"f32", "f16", "bf16", "f64"}), 8, 0);
  integer_shares[0].smoke = scalar_shares[0].smoke = 1;
  return {
      {"lanes", "a wrong lane, stride or packing", each_lane, lane_shares},
      {"zero-d", "a position read where there is none", zero_d, for_each_type(lane_types(), 2, 1)},
      {"special-values", "a copy that quiets a NaN or flushes a subnormal", special_values,
       for_each_type(float_types(), 20, 1)},
      {"unsigned", "a position that is sign-extended or cut", unsigned_positions,
       for_each_type({kI8, kF32}, 36, 4)},
      {"poison",
       "a trap, a crash or a read outside the vector at -1; the other positions are not run",
       out_of_range, for_each_type({kI8, kF32}, 60, 4)},
      {"bad-operands", "a verifier that lets too much through", bad_operands,
       for_each_type({kF32}, 9, 6)},
      {"long-vectors", "a wrong register of several; a position kept in a byte", long_vector,
       for_each_type({kI8, kF32}, 36, 0)},
      {"special-integers", "a copy that extends, saturates or converts", special_integers,
       integer_shares},
      {"special-scalars", "a scalar path that changes a NaN, a subnormal or -0", special_scalars,
       scalar_shares},
  };
}

Case arbitrary(Random& random) {
  const ElementType type = random.pick(lane_types());
  Draw draw{Random(random.next(), "extract"), type, random.below(1000), &descriptor()};
  if (random.one_in(30)) return bad_operands(draw);
  if (random.one_in(10)) return zero_d(draw);
  const std::int64_t length = random.between(1, 40);
  const ElementType position = random.pick(position_types());
  const Bits lane = random.one_in(8) ? random_bits(random, position) : random.below(length);
  return extraction(random, type, length, scalar(position, lane));
}

bool is_index_minus_one(const Case& valid) {
  return valid.inputs[0]->rank() == 1 &&
         static_cast<std::uint64_t>(valid.inputs[1]->bits(0)) == UINT64_MAX;
}

}  // namespace

OpGenerators generators() {
  return {.op = &descriptor(),
          .families = families(),
          .own_arbitrary = arbitrary,
          .predicates = {{"A5", "the position, as an index, is -1", "crash", is_index_minus_one}},
          .traits = traits(),
          .reproducer = folding_reproducer};
}

}  // namespace assay::vector::extractelement
