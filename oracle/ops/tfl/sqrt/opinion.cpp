// A second opinion on tfl.sqrt, from the host's square root.
#include <cmath>

#include "oracle/formulas/quantized.h"

namespace assay::opinion::tfl::sqrt {
namespace {

Opinion answer(const Question& question) {
  if (!question.has_operands(1)) return rejected("it takes one input");
  const Operand& x = question.input(0);
  if (x.type != "f32" || !question.keeps_its_type()) return undefined("the operands are not f32");
  std::vector<float> roots;
  for (const float square : lanes_of<float>(x)) roots.push_back(std::sqrt(square));
  return computed(output_of(x.shape, roots));
}

}  // namespace

Methods methods() { return {.by_preference = {answer}, .usual_types = "f32"}; }

}  // namespace assay::opinion::tfl::sqrt
