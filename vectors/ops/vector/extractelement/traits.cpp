#include "vectors/cases/traits.h"

#include <array>
#include <bit>
#include <cstddef>
#include <optional>
#include "vectors/ops/vector/extractelement/traits.h"

namespace assay::vector::extractelement {
namespace {

struct Operands {
  // The chosen lane, if there is one and it is a float.
  std::optional<Bits> float_lane() const {
    if (!source.type().is_float() || position >= source.size()) return std::nullopt;
    return source.bits(static_cast<std::size_t>(position));
  }

  const Tensor& source;
  Bits position;
  int position_width;
};

bool chooses_nan(const Operands& x) {
  return x.float_lane() && x.source.type().format().is_nan(*x.float_lane());
}

bool chooses_negative_zero(const Operands& x) {
  return x.float_lane() && *x.float_lane() != 0 &&
         *x.float_lane() == x.source.type().format().sign_mask() && !chooses_nan(x);
}

bool chooses_subnormal(const Operands& x) {
  if (!x.float_lane()) return false;
  const FloatFormat format = x.source.type().format();
  const Bits magnitude = *x.float_lane() & format.magnitude_mask();
  return magnitude != 0 && magnitude >> format.fraction_bits == 0;
}

constexpr auto kCaseTraits = std::to_array<TraitRow<Operands>>({
    {"on a 0-D vector", [](const Operands& x) { return x.source.rank() == 0; }},
    {"with a length that is no power of two",
     [](const Operands& x) { return !std::has_single_bit(x.source.size()); }},
    {"with a vector of more than 16 bytes",
     [](const Operands& x) { return x.source.bytes().size() > 16; }},
    {"with the position's top bit set",
     [](const Operands& x) { return x.position >> (x.position_width - 1) != 0; }},
    {"with a position out of range",
     [](const Operands& x) { return x.position >= x.source.size(); }},
    {"with a position of 256 or more", [](const Operands& x) { return x.position >= 256; }},
    {"with a position narrower than 32 bits",
     [](const Operands& x) { return x.position_width < 32; }},
    {"with a position wider than 64 bits", [](const Operands& x) { return x.position_width > 64; }},
    {"at the last of several lanes",
     [](const Operands& x) { return x.position > 0 && x.position == x.source.size() - 1; }},
    {"when the lane is NaN", chooses_nan},
    {"when the lane is -0", chooses_negative_zero},
    {"when the lane is subnormal", chooses_subnormal},
});

Operands operands_of(const Case& valid) {
  const Tensor& source = *valid.inputs[0];
  if (source.rank() == 0) return {source, 0, kIndex.width()};
  return {source, valid.inputs[1]->bits(0), valid.inputs[1]->type().width()};
}

}  // namespace

Traits traits() {
  Traits own;
  own.set_case_traits(kCaseTraits, operands_of);
  return own;
}

}  // namespace assay::vector::extractelement
