// A root is positive, so only a tiny one with the least zero point reaches the least level.
#include <algorithm>

#include "reference/registry/descriptors.h"
#include "vectors/derived/derived.h"

namespace assay::tfl::rsqrt {

OpGenerators generators() {
  OpGenerators own = derived::generators(descriptor());
  const auto at_the_floor = [ordinary = own.families[0].make](Draw& draw) {
    Case test = ordinary(draw);
    test.inputs[0]->quantization->scales = {1};
    test.outputs[0].quantization = Quantization::per_tensor(0.5F, INT8_MIN);
    return test;
  };
  own.families.push_back({"floor", "a lower bound that is too high", at_the_floor, {{kI8, 4, 0}}});
  // Few of the solved ties also tell ties to even from ties up.
  for (Family::Share& share :
       std::ranges::find(own.families, "product-ties", &Family::name)->shares)
    share.standard = 96;
  return own;
}

}  // namespace assay::tfl::rsqrt
