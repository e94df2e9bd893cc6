#include "vectors/derived/elementwise/rows.h"

#include <array>
#include <utility>

#include "vectors/cases/edits.h"
#include "vectors/derived/elementwise/recipe.h"

namespace assay::elementwise {

namespace {

void fill(Tensor& x, int value, float scale) {
  for (std::size_t lane = 0; lane < x.size(); ++lane) x.set_integer(lane, value);
  x.quantization = Quantization::per_tensor(scale, 0);
}

}  // namespace

// A tie is lost when any one number changes, so here they all change at once.
std::vector<Case> reductions(const Case& valid) {
  using Three = std::array<float, 3>;
  constexpr std::size_t kMostLanes = 256;
  if (!is_quantized(valid.inputs[0]->type()) || !quantization_of(valid, op_of(valid).outputs[0]) ||
      valid.input_lanes() > kMostLanes)
    return {};
  const ElementType type = type_of(valid, *find_form(valid), op_of(valid).outputs[0]);
  // An unsigned result needs room below zero.
  const std::int32_t zero_point = type.is_signed() ? 0 : 1;
  std::vector<Case> cases;
  for (const Three& scales : {Three{1, 1, 1}, Three{1, 1, 2}, Three{1, 1, 4}, Three{2, 1, 2},
                              Three{1, 2, 2}, Three{1, 1, 0.5F}}) {
    for (const auto& [a, b] : {std::pair{0, 0},
                               {1, 0},
                               {0, 1},
                               {1, 1},
                               {3, 0},
                               {0, 3},
                               {-1, 1},
                               {3, 1},
                               {-1, 0},
                               {-2, 1}}) {
      Case& test = cases.emplace_back(valid);
      fill(*test.inputs[0], a, scales[0]);
      if (test.inputs.size() > 1) fill(*test.inputs[1], b, scales[1]);
      declare_only_output(test, {type, Quantization::per_tensor(scales[2], zero_point)});
    }
  }
  return cases;
}

}  // namespace assay::elementwise
