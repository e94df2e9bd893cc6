#include <utility>

#include "vectors/cases/edits.h"
#include "vectors/cases/int8/faults/kinds.h"

namespace assay::tfl::reshape {

using namespace int8;

namespace {

Fault::Run refusing(bool (*refuses)(const Case& valid, const Tensor& y)) {
  return [=](const Case& valid, Trace* /*trace*/) {
    return refuses(valid, *result_of(valid))
               ? std::optional(FaultEffect::suffers(Misbehaviour::rejects))
               : std::nullopt;
  };
}

Fault::Run copying(std::size_t (*lanes)(const Tensor& x)) {
  return [=](const Case& valid, Trace* trace) {
    FaultEffect effect = FaultEffect::gives(*result_of(valid, trace));
    for (std::size_t lane = lanes(*valid.inputs[0]); lane < valid.inputs[0]->size(); ++lane)
      effect.unwritten.push_back(lane);
    return effect;
  };
}

}  // namespace

Faults faults() {
  Catalogue own("reshape");
  own.add_loop_faults();
  own.misreads("attribute-wins", "new_shape is taken even where there is a shape input",
               [](Case& test) {
                 if (!test.attributes.get<Integers>("new_shape").empty()) test.inputs.resize(1);
               });
  own.add("no-old-scalar", "the shape [0] is refused",
          refusing([](const Case& valid, const Tensor& /*y*/) {
            return !valid.input(1) && valid.attributes.get<Integers>("new_shape") == Shape{0};
          }));
  own.add("four-axes", "a rank above 4 is refused",
          refusing([](const Case& /*valid*/, const Tensor& y) { return y.rank() > 4; }));
  own.add("scalar-as-row", "a scalar gets the shape [1]", [](const Case& valid, Trace* /*trace*/) {
    const Tensor y = *result_of(valid);
    return FaultEffect::gives(y.rank() == 0 ? reshaped(y, {1}) : y);
  });
  own.add("lanes-as-bytes", "it copies as many bytes as there are lanes",
          copying([](const Tensor& x) { return x.size() / x.type().bytes(); }));
  own.add("short-count", "the count of lanes wraps in 8 bits",
          copying([](const Tensor& x) { return x.size() % 256; }));
  own.add("in-place", "it takes the output for the input's own memory, and copies nothing",
          copying([](const Tensor& /*x*/) { return std::size_t{0}; }));
  own.add("shifts-zero-point", "lanes move to the output's zero point",
          [](const Case& valid, Trace* trace) {
            const std::int64_t step =
                output_of(valid).zero_point - std::int64_t{input_of(valid).zero_point};
            return with_lanes(valid, trace,
                              [&](std::size_t lane) { return valid.inputs[0]->bits(lane) + step; });
          });
  return std::move(own).done();
}

}  // namespace assay::tfl::reshape
