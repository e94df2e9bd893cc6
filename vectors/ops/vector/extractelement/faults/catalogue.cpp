#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

#include "vectors/faults/fault.h"

namespace assay::vector::extractelement {
namespace {

struct Request {
  explicit Request(const Case& valid)
      : source(*valid.inputs[0]),
        position(source.rank() == 0 ? 0 : valid.inputs[1]->bits(0)),
        position_width(source.rank() == 0 ? 64 : valid.inputs[1]->type().width()) {}

  bool is_in_range() const { return position < source.size(); }
  // What lies outside the vector reads as zero.
  Bits lane(Bits number) const {
    return number < source.size() ? source.bits(static_cast<std::size_t>(number)) : 0;
  }

  const Tensor& source;
  Bits position;
  int position_width;
};

FaultEffect answer(const Request& request, Bits position, Bits bits, Trace* trace) {
  Tensor y(request.source.type(), {});
  y.set_bits(0, bits);
  if (trace) {
    trace->note("index 0",
                ElementType::unsigned_integer(position > UINT64_MAX ? 128 : 64).describe(position),
                "");
    trace->note("y", y.describe_lane(0), "");
  }
  return FaultEffect::gives(std::move(y));
}

// The rule is asked only about positions in range, since any answer will do for the others.
Fault::Run reading_lane(Bits (*instead)(const Request&)) {
  return [instead](const Case& valid, Trace* trace) -> std::optional<FaultEffect> {
    const Request request(valid);
    if (!request.is_in_range()) return std::nullopt;
    const Bits position = instead(request);
    if (position == request.position) return std::nullopt;
    return answer(request, position, request.lane(position), trace);
  };
}

Fault::Run copying(Bits (*copy)(ElementType type, Bits lane)) {
  return [copy](const Case& valid, Trace* trace) -> std::optional<FaultEffect> {
    const Request request(valid);
    const Bits right = request.lane(request.position);
    const Bits copied = copy(request.source.type(), right);
    if (copied == right) return std::nullopt;
    return answer(request, request.position, copied, trace);
  };
}

Fault::Run suffering(Misbehaviour misbehaviour, bool (*when)(const Request&)) {
  return [=](const Case& valid, Trace* /*trace*/) -> std::optional<FaultEffect> {
    if (!when(Request(valid))) return std::nullopt;
    return FaultEffect::suffers(misbehaviour);
  };
}

// To 64 bits, as an index. The value is small.
Bits sign_extended(Bits value, int width) {
  if (width >= 64) return value;
  const ElementType type = ElementType::signless(width);
  const bool is_negative = (value >> (width - 1) & 1) != 0;
  return (is_negative ? value | ~type.mask() : value & type.mask()) & kIndex.mask();
}

Bits signed_position(const Request& request) {
  return sign_extended(request.position, request.position_width);
}

Bits narrow_offset(const Request& request) {
  const std::size_t bytes = request.source.type().bytes();
  if (bytes == 1) return request.position;
  return sign_extended(request.position * bytes, request.position_width) / bytes;
}

Bits low_byte(const Request& request) { return request.position & 0xff; }

Bits from_the_end(const Request& request) { return request.source.size() - 1 - request.position; }

Bits masked_by_length(const Request& request) {
  return request.position & (request.source.size() - 1);
}

Bits within_first_half(const Request& request) {
  if (request.source.bytes().size() != 32) return request.position;
  return request.position % (request.source.size() / 2);
}

Bits from_top_of_byte(const Request& request) {
  const auto width = static_cast<unsigned>(request.source.type().width());
  if (width >= 8 || !std::has_single_bit(width)) return request.position;
  return request.position ^ (8 / width - 1);
}

Bits quieted(ElementType type, Bits lane) {
  if (!type.is_float() || !type.format().is_nan(lane)) return lane;
  return lane | *type.format().canonical_nan();
}

Bits added_to_zero(ElementType type, Bits lane) {
  if (!type.is_float() || type.format().is_nan(lane)) return lane;
  return lane == type.format().sign_mask() ? 0 : lane;
}

Bits low_64_bits(ElementType /*type*/, Bits lane) { return lane & UINT64_MAX; }

bool is_minus_one(const Request& request) {
  return request.position_width == 64 && request.position == UINT64_MAX;
}

std::optional<FaultEffect> skipping_zero_d(const Case& valid, Trace* trace) {
  const Request request(valid);
  if (request.source.rank() != 0) return std::nullopt;
  FaultEffect effect = answer(request, 0, request.lane(0), trace);
  effect.unwritten = {0};
  return effect;
}

}  // namespace

Faults faults() {
  return {
      {"extract-signed-position", "the position is sign-extended", reading_lane(signed_position)},
      {"extract-narrow-offset", "the byte offset is a signed number of the position's width",
       reading_lane(narrow_offset)},
      {"extract-position-in-a-byte", "the position is cut to 8 bits", reading_lane(low_byte)},
      {"extract-reversed", "lanes are numbered from the other end", reading_lane(from_the_end)},
      {"extract-masks-position", "the position is masked with length - 1, power of two or not",
       reading_lane(masked_by_length)},
      {"extract-low-half", "a 256-bit vector is shuffled only within its low 128 bits",
       reading_lane(within_first_half)},
      {"extract-packing-order", "lanes narrower than a byte are unpacked from its top",
       reading_lane(from_top_of_byte)},
      {"extract-quiets-nan", "a signalling NaN comes out quiet", copying(quieted)},
      {"extract-loses-negative-zero", "the lane is masked out and summed, which makes +0 of -0",
       copying(added_to_zero)},
      {"extract-low-64-bits", "a lane is cut to 64 bits", copying(low_64_bits)},
      {"extract-skips-zero-d", "nothing is written for a 0-D vector", skipping_zero_d},
      {"extract-crashes-at-minus-one", "a crash when the position is -1 in 64 bits (A5)",
       suffering(Misbehaviour::crashes, is_minus_one)},
      {"extract-rejects-out-of-range", "the position -1 is an error, not poison",
       suffering(Misbehaviour::rejects,
                 [](const Request& request) { return !request.is_in_range(); })},
  };
}

}  // namespace assay::vector::extractelement
