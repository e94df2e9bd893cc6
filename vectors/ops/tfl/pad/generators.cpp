// PAD's routines for images, which depend on the axes that have a border.
#include <array>

#include "reference/patterns/gather.h"
#include "reference/registry/descriptors.h"
#include "vectors/cases/int8/drawing.h"
#include "vectors/derived/derived.h"
#include "vectors/derived/gather.h"

namespace assay::tfl::pad {
namespace {

// Each of the eight sides of an image has a border or not.
Case borders(Draw& draw) {
  Random& random = draw.random;
  constexpr std::array kSidesOfModels{0x3C, 0x28, 0xC0, 0x80, 0x40, 0xA8, 0xBC, 0xFC};
  const std::size_t sides = draw.digit(2) == 0 ? draw.each(kSidesOfModels) : 1 + draw.digit(255);
  const Shape shape{random.pick({1, 1, 2, 3}), random.between(1, 6), random.between(1, 9),
                    random.pick({1, 3, 4, 7, 8, 16, 19, 32})};
  Case test = derived::arranged_around(random, *draw.op, derived::drawn_data(draw, shape)).value();
  Integers widths(8);
  for (std::size_t side = 0; side < widths.size(); ++side) {
    if ((sides >> side & 1) != 0)
      widths[side] =
          side < 6 ? random.pick({1, 1, 2, 3}) : random.pick({1, 2, 3, 4, 5, 8, 13, 16, 33});
  }
  test.inputs[1] = frame::constant_of(widths, {4, 2});
  return test;
}

}  // namespace

OpGenerators generators() {
  OpGenerators own = derived::generators(descriptor());
  own.families.push_back(
      int8::i8_family("borders", "a slip in a routine for a border on some axes", borders, 510, 6));
  return own;
}

}  // namespace assay::tfl::pad
