// The layers of a real model, one after another. Both sides are prepared before they are timed.
#include <hwy/targets.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <filesystem>

#include "conformance/backends/adapter/operator.h"
#include "conformance/backends/simd/backend.h"
#include "conformance/backends/simd/benchmarks/contest.h"
#include "conformance/backends/simd/benchmarks/loopback.h"
#include "conformance/backends/xnnpack/layers.h"
#include "conformance/backends/xnnpack/library.h"
#include "conformance/link/request.h"
#include "reference/core/error.h"
#include "vectors/model/model_layers.h"

namespace assay::simd {
namespace {

constexpr const char* kModel = "person_detect.tflite";

// A layer, ready on both sides. The model's layers have one input that is not constant.
struct Step {
  void run(const adapter::Kernel& kernel) const {
    if (kernel) kernel({x.get(), nullptr, y.get()});
  }

  std::string_view op;
  std::size_t elements;
  std::shared_ptr<void> x;
  std::shared_ptr<void> y;
  adapter::Kernel ours;
  adapter::Kernel theirs;  // empty if XNNPACK has no such operator, which then costs it nothing
};

adapter::Kernel prepared(std::span<const assay_op> ops, const Golden& golden) {
  const auto named = [&](const assay_op& op) { return op.name == golden.test.op->name; };
  const auto found = std::ranges::find_if(ops, named);
  if (found == ops.end()) return nullptr;
  adapter::Kernel kernel;
  assay_op op = *found;
  op.user = &kernel;
  const Placement aligned = placements_for(golden.test, {})[kAlignedRun];
  serve({.name = "", .ops = &op, .op_count = 1}, framed(encode_request(golden, {0}, {aligned})),
        random_buffer(kLoopbackArena).get());
  if (!kernel) stop_for_different_work(golden.test.id);
  return kernel;
}

void check(const Step& step, const adapter::Kernel& kernel, const Golden& golden, int tolerance) {
  const Tensor& expected = std::get<ExpectedOutputs>(golden.expected).at(0).tensor();
  auto* y = static_cast<std::int8_t*>(step.y.get());
  // Far from right, so that what the other side left cannot pass.
  for (std::size_t i = 0; i < step.elements; ++i)
    y[i] = static_cast<std::int8_t>(expected.integer(i) + 128);
  step.run(kernel);
  for (std::size_t i = 0; i < step.elements; ++i) {
    if (std::abs(y[i] - expected.integer(i)) > tolerance) stop_for_different_work(golden.test.id);
  }
}

Step step_of(const Layer& layer) {
  if (!layer.test) throw Error(text(kModel, ": ", layer.summary.why_untested));
  const Golden golden = make_golden(*layer.test, kDefaultProfile);
  const auto x = golden.test.inputs[0]->bytes();
  const assay_backend ours = make_backend("simd", hwy::SupportedAndGeneratedTargets().front());
  Step step{golden.test.op->name,
            layer.output_lanes,
            random_buffer(x.size()),
            random_buffer(layer.output_lanes),
            prepared({ours.ops, ours.op_count}, golden),
            prepared(xnnpack::layer_ops(), golden)};
  std::ranges::copy(x, static_cast<std::uint8_t*>(step.x.get()));
  check(step, step.ours, golden, 0);
  if (step.theirs) check(step, step.theirs, golden, 1);  // it rounds once, in f32
  return step;
}

// Of the layers of one op, or of all.
Contest layers_contest(const std::string& name, std::vector<Step> steps, std::string_view op = {}) {
  std::erase_if(steps, [&](const Step& step) { return !op.empty() && step.op != op; });
  std::size_t elements = 0;
  for (const Step& step : steps) elements += step.elements;
  const auto in_turn = [&](adapter::Kernel Step::* side) {
    return [=] {
      for (const Step& step : steps) step.run(step.*side);
    };
  };
  return {name, "XNNPACK", 0.5, elements, in_turn(&Step::ours), in_turn(&Step::theirs)};
}

}  // namespace

std::vector<Contest> model_contests() {
  const char* folder = std::getenv("ASSAY_MODELS");
  const std::filesystem::path file = std::filesystem::path(folder ? folder : "") / kModel;
  if (!folder || !std::filesystem::exists(file)) {
    std::fprintf(stderr,
                 "The model contests are left out: set ASSAY_MODELS to a folder that holds %s,\n"
                 "from tensorflow/lite/micro/models of tflite-micro.\n",
                 kModel);
    return {};
  }
  try {
    if (!xnnpack::initialize()) throw Error("XNNPACK does not start");
    std::vector<Step> steps;
    for (const Layer& layer : read_model({.file = file, .seed = 1}).layers)
      steps.push_back(step_of(layer));
    return {layers_contest("model/person_detect", steps),
            layers_contest("model/conv_2d", steps, "tfl.conv_2d"),
            layers_contest("model/depthwise_conv_2d", steps, "tfl.depthwise_conv_2d")};
  } catch (const Error& error) {
    std::fprintf(stderr, "%s\n", error.what());
    std::exit(2);
  }
}

}  // namespace assay::simd
