#include "vectors/cases/int8/rescalings.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <ranges>

#include "reference/interpreter/interpreter.h"
#include "reference/lane/evaluator.h"
#include "reference/numeric/ties.h"
#include "vectors/cases/int8/drawing.h"
#include "vectors/cases/int8_steps.h"
#include "vectors/cases/values.h"

namespace assay::int8 {

Rescalings rescalings_of(const Case& valid, std::string_view step) {
  const Computation computation(valid);
  const Program& program = computation.program();
  Rescalings all{computation.layout->shape, {}, requantizers(valid), OutputStage(valid)};
  // An elementwise op has one ratio at the end, after any of its operands'.
  if (valid.op->is_elementwise) all.channels.erase(all.channels.begin(), all.channels.end() - 1);
  const auto is_it = [&](const Node& node) {
    return node.operation == Operation::step && node.name == step;
  };
  const auto id =
      static_cast<NodeId>(std::ranges::find_if(program.nodes, is_it) - program.nodes.begin());
  if (id == program.size()) return all;
  for_each_batch(program, *computation.layout, {id}, [&](const Batch& batch) {
    for (std::size_t i = 0; i < batch.size; ++i)
      all.sums.push_back(static_cast<std::int64_t>(batch.at(id, i)));
  });
  return all;
}

std::int64_t edge_of(const Requantizer& requantizer, std::int64_t steps) {
  const std::int64_t limit = (INT32_MAX - 256) >> requantizer.left_shift();
  return *std::ranges::partition_point(std::views::iota(-limit, limit), [&](std::int64_t a) {
    return requantizer.steps(a).result < steps;
  });
}

std::int64_t steps_for(Random& random, Aim aim, const OutputStage& stage) {
  const auto [low, high] = stage.range;
  if (aim == Aim::ties) return random.between(std::min(low + 1, high), high) - stage.zero_point;
  const std::int64_t bound = random.pick({low, high});
  return bound + random.between(-1, 2) - stage.zero_point;
}

std::optional<float> separating_scale(float s1, float so, std::int64_t a, std::int64_t steps,
                                      RatioRule own, RatioRule rival) {
  const auto rescaled = [&](float s2, RatioRule rule) {
    return std::abs(Requantizer(ratio_of(s1, s2, so, rule)).steps(a).result);
  };
  const float least = static_cast<float>(steps - 1) / static_cast<float>(std::abs(a)) * so / s1;
  const std::int64_t places = *std::ranges::partition_point(
      std::views::iota(0, 1 << 24),
      [&](std::int64_t place) { return rescaled(step_float(least, place), own) < steps; });
  for (const float s2 : {step_float(least, places), step_float(least, places - 1)}) {
    if (rescaled(s2, own) != rescaled(s2, rival)) return s2;
  }
  return std::nullopt;
}

}  // namespace assay::int8
