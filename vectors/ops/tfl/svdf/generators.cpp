#include "reference/core/concatenate.h"
#include "reference/registry/descriptors.h"
#include "vectors/cases/int8/drawing.h"
#include "vectors/cases/values.h"
#include "vectors/derived/derived.h"

namespace assay::tfl::svdf {
using namespace int8;
namespace {

Case ordinary(Draw& draw) {
  Random& random = draw.random;
  const bool is_fresh = draw.digit(2) == 1;
  const Shape sizes = random_shape(random, 5, 1, 3);
  const std::int64_t filters = sizes[2] * sizes[3];
  Case test(descriptor());
  test.inputs.resize(5);
  test.inputs[0] = random_i8(random, {sizes[0], sizes[1]}, model_like(random));
  test.inputs[1] = random_i8(random, {filters, sizes[1]}, {random_scale(random, -8, -8), 0});
  test.inputs[2] = Tensor(kI16, {filters, sizes[4]}, quantization_of({0x1p-12F, 0}));
  test.inputs[3] = Tensor(kI32, {sizes[2]});
  test.inputs[4] =
      Tensor(kI16, {sizes[0], filters * sizes[4]}, quantization_of({input_of(test).scale / 64, 0}));
  for (const std::size_t input : {2, 3, 4}) {
    if (input != 4 || !is_fresh) fill(random, *test.inputs[input], -4000, 4000);
  }
  for (const std::size_t input : {1, 2, 3}) test.inputs[input]->constant = true;
  test.attributes.set("rank", sizes[3]);
  set_activation(test, "RELU");
  set_output(test, {input_of(test).scale / 2, -128});
  return test;
}

}  // namespace

OpGenerators generators() {
  OpGenerators own = derived::generators(descriptor());
  own.families = {i8_family("random", "a wrong formula", ordinary, 120, 2)};
  own.families = concatenate(own.families, derived::rule_families(descriptor(), own.families[0]));
  return own;
}

}  // namespace assay::tfl::svdf
