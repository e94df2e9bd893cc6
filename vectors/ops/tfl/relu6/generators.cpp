// A kernel may take its levels for plain integers, and clamp them to 6.
#include "reference/registry/descriptors.h"
#include "vectors/derived/derived.h"

namespace assay::tfl::relu6 {

OpGenerators generators() {
  OpGenerators own = derived::generators(descriptor());
  const auto unscaled = [ordinary = own.families[0].make](Draw& draw) {
    Case test = ordinary(draw);
    Tensor& x = *test.inputs[0];
    test.outputs[0].quantization = x.quantization = Quantization::per_tensor(1, 0);
    for (std::size_t lane = 0; lane < x.size(); lane += 2)
      x.set_integer(lane, draw.random.between(-1, 7));
    return test;
  };
  own.families.push_back({"unscaled", "a wrong bound at a scale of 1", unscaled, {{kI8, 12, 0}}});
  return own;
}

}  // namespace assay::tfl::relu6
