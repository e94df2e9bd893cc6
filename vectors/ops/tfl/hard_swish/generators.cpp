// HARD_SWISH computes in 16 bits, which the zero point leaves only at the ends of all ranges.
#include "reference/registry/descriptors.h"
#include "vectors/derived/derived.h"

namespace assay::tfl::hard_swish {

OpGenerators generators() {
  OpGenerators own = derived::generators(descriptor());
  const auto at_the_top = [ordinary = own.families[0].make](Draw& draw) {
    Case test = ordinary(draw);
    test.inputs[0]->quantization = Quantization::per_tensor(0.1249F, 0);
    test.inputs[0]->set_integer(0, UINT8_MAX);
    test.outputs[0].quantization = Quantization::per_tensor(0x1p-10F, UINT8_MAX);
    return test;
  };
  own.families.push_back(
      {"top", "a zero point that is added in 16 bits", at_the_top, {{kUI8, 4, 0}}});
  return own;
}

}  // namespace assay::tfl::hard_swish
