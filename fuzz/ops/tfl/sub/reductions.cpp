#include "fuzz/ops/tfl/sub/reductions.h"

#include <array>
#include <utility>

#include "reference/ops/tfl/sub/plan.h"

namespace assay::tfl::sub {

// A tie is lost when any one number changes, so here they all change at once.
std::vector<Case> reductions(const Case& valid) {
  using Three = std::array<float, 3>;
  if (!is_quantized(valid.inputs[0]->type()) || valid.inputs[0]->size() != 1 ||
      valid.inputs[1]->size() != 1) {
    return {};
  }
  const ElementType type = valid.inputs[0]->type();
  // An unsigned result needs room below zero.
  const std::int32_t zero_point = type.is_signed() ? 0 : 1;
  std::vector<Case> cases;
  for (const Three& scales :
       {Three{1, 1, 1}, Three{1, 1, 2}, Three{1, 1, 4}, Three{2, 1, 2}, Three{1, 2, 2}}) {
    for (const auto& [a, b] : {std::pair{0, 0}, {1, 0}, {0, 1}, {1, 1}, {3, 0}, {0, 3}}) {
      Case& test = cases.emplace_back(valid);
      test.inputs[0]->set_integer(0, a);
      test.inputs[1]->set_integer(0, b);
      test.inputs[0]->quantization = Quantization::per_tensor(scales[0], 0);
      test.inputs[1]->quantization = Quantization::per_tensor(scales[1], 0);
      test.outputs = {{type, Quantization::per_tensor(scales[2], zero_point)}};
    }
  }
  return cases;
}

}  // namespace assay::tfl::sub
