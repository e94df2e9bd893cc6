// LEAKY_RELU's slope, which the derived families leave at its default.
#include "reference/registry/descriptors.h"
#include "vectors/cases/values.h"
#include "vectors/derived/derived.h"

namespace assay::tfl::leaky_relu {

OpGenerators generators() {
  OpGenerators own = derived::generators(descriptor());
  const auto with_a_slope = [ordinary = own.families[0].make](Draw& draw) {
    Case test = ordinary(draw);
    const float any = random_scale(draw.random, -7, 1);
    test.attributes.set("alpha", draw.each(std::array{0.2F, 0.01F, 0.3F, 0.1F, any, 0.5F, 1.0F,
                                                      0.0F, 2.0F, -any, -0.5F, any}));
    return test;
  };
  own.families.push_back({"slopes",
                          "a slope that is taken for granted, or for less than 1 or positive",
                          with_a_slope,
                          {{kI8, 120, 2}, {kUI8, 24, 0}, {kI16, 60, 0}, {kF32, 24, 1}}});
  return own;
}

}  // namespace assay::tfl::leaky_relu
