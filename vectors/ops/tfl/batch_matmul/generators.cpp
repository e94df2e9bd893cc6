// A sum over i16 is rescaled in 64 bits, where ties are rare at the scales of real models.
#include "reference/registry/descriptors.h"
#include "vectors/cases/values.h"
#include "vectors/derived/derived.h"

namespace assay::tfl::batch_matmul {

OpGenerators generators() {
  OpGenerators own = derived::generators(descriptor());
  const auto at_ties = [ordinary = own.families[0].make](Draw& draw) {
    Case test = ordinary(draw);
    for (std::optional<Tensor>& x : test.inputs) {
      x->quantization = Quantization::per_tensor(1, 0);
      for (std::size_t lane = 0; lane < x->size(); ++lane)
        x->set_integer(lane, draw.random.between(-5, 5));
    }
    test.outputs[0].quantization =
        Quantization::per_tensor(two_to_the(draw.digit(2) == 0 ? 1 : 2), 0);
    return test;
  };
  own.families.push_back({"ties", "a wrong tie rule, at ratios that are powers of two", at_ties,
                          for_each_type({kI8, kI16}, 12, 0)});
  return own;
}

}  // namespace assay::tfl::batch_matmul
