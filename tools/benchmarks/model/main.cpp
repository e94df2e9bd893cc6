// Prints the seconds that the reference takes for one pass through a model: the least of several.
// tools/measure.py takes turns between this and LiteRT.
#include <algorithm>
#include <chrono>
#include <cstdio>

#include "reference/core/error.h"
#include "reference/core/op.h"
#include "vectors/model/model_layers.h"

namespace {

double seconds_for(const assay::ModelLayers& model) {
  const auto start = std::chrono::steady_clock::now();
  for (const assay::Layer& layer : model.layers) {
    if (!layer.test) throw assay::Error("assay cannot test every layer of this model");
    layer.test->op->evaluate(*layer.test, assay::kDefaultProfile, nullptr);
  }
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace

int main(int argc, char** argv) try {
  constexpr int kPasses = 10;
  if (argc != 2) throw assay::Error("usage: assay-model-benchmark MODEL");
  const assay::ModelLayers model = assay::read_model({.file = argv[1], .seed = 1});
  double least = seconds_for(model);
  for (int pass = 1; pass < kPasses; ++pass) least = std::min(least, seconds_for(model));
  std::printf("%.6f\n", least);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
