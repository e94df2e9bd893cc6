#include "oracle/formulas/binary.h"

#include "oracle/formulas/by_eigen.h"

namespace assay::opinion {

Integers Binary::stretched(const Operand& x) const {
  const Integers centred = less_zero_point(x);
  Integers lanes = broadcast_positions(x.shape, shape);
  for (std::int64_t& lane : lanes) lane = centred[lane];
  return lanes;
}

Opinion answer_binary(const Question& question,
                      Opinion (*finish)(const Binary&, std::string_view activation)) {
  if (!question.has_operands(2)) return rejected("it takes two inputs");
  const Operand& a = question.input(0);
  const Operand& b = question.input(1);
  const Operand output = question.output_or({"i8"});
  if (const Refusal refusal = check_int8({&a, &b, &output})) return *refusal;
  const std::optional<Shape> shape = broadcast_shape(a.shape, b.shape);
  if (!shape) return rejected("the shapes do not broadcast");
  if (const Refusal refusal = check_size(*shape)) return *refusal;
  return finish({a, b, output, *shape}, question.attributes.text("activation"));
}

}  // namespace assay::opinion
