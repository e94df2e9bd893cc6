// ADD takes SUB's families for scaled operands, mirrored.
#include "reference/core/concatenate.h"
#include "reference/registry/descriptors.h"
#include "vectors/cases/int8/drawing.h"
#include "vectors/derived/derived.h"
#include "vectors/derived/elementwise/rows.h"
#include "vectors/ops/tfl/add/departures.h"
#include "vectors/ops/tfl/sub/families.h"
#include "vectors/ops/tfl/sub/oversized_shifts.h"

namespace assay::tfl::add {
using namespace int8;
namespace {

// With b and its zero point mirrored, the sum meets the ties that the difference did.
Case mirrored(Case test) {
  Tensor& b = *test.inputs[1];
  const std::int64_t mirror = b.type() == kI16 ? 0 : b.type().min() + b.type().max();
  for (std::size_t lane = 0; lane < b.size(); ++lane)
    b.set_integer(lane, std::min(mirror - b.integer(lane), b.type().max()));
  std::int32_t& zero_point = b.quantization->zero_points[0];
  zero_point = static_cast<std::int32_t>(mirror - zero_point);
  return test;
}

}  // namespace

OpGenerators generators() {
  OpGenerators own = derived::generators(descriptor());
  for (Family& family : elementwise::thinned(sub::sum_families(), 6)) {
    family.make = [make = family.make](Draw& draw) { return mirrored(make(draw)); };
    own.families.push_back(std::move(family));
  }
  own.families.push_back(sub::unsuitable_shifts_family());
  own.predicates = concatenate(departures(), sub::unsuitable_shifts(true));
  return own;
}

}  // namespace assay::tfl::add
