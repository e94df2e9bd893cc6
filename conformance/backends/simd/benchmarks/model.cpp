// The layers of a real model, one after another. Both sides are prepared before they are timed.
#include <hwy/targets.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "conformance/backends/adapter/operator.h"
#include "conformance/backends/simd/backend.h"
#include "conformance/backends/simd/benchmarks/contest.h"
#include "conformance/backends/simd/benchmarks/litert_peer.h"
#include "conformance/backends/simd/benchmarks/loopback.h"
#include "conformance/link/request.h"
#include "reference/core/error.h"
#include "vectors/model/model_layers.h"

namespace assay::simd {
namespace {

// MLPerf Tiny's int8 models, and a MobileNetV2.
constexpr std::array kModels{"ad01_int8",        "kws_ref_model", "pretrainedResnet_quant",
                             "str_ww_ref_model", "vww_96_int8",   "model_mobilenetv2_160_035"};

adapter::Kernel prepared(const Golden& golden) {
  const assay_backend ours = make_backend("simd", hwy::SupportedAndGeneratedTargets().front());
  const std::span ops(ours.ops, ours.op_count);
  const auto found = std::ranges::find(ops, golden.test.op->name, &assay_op::name);
  adapter::Kernel kernel;
  if (found != ops.end()) {
    assay_op op = *found;
    op.user = &kernel;
    const Placement aligned = placements_for(golden.test, {})[kAlignedRun];
    serve({.name = "", .ops = &op, .op_count = 1}, framed(encode_request(golden, {0}, {aligned})),
          random_buffer(kLoopbackArena).get());
  }
  if (!kernel) stop_for_different_work(golden.test.id);
  return kernel;
}

struct Step {
  explicit Step(const Layer& layer) {
    if (!layer.test) throw Error(layer.summary.why_untested);
    const Golden golden = make_golden(*layer.test, kDefaultProfile);
    kernel = prepared(golden);
    if (golden.test.inputs.size() == 2) second = golden.test.inputs[1];
    const auto expected = std::get<ExpectedOutputs>(golden.expected).at(0).tensor().bytes();
    std::vector<std::uint8_t> y(expected.size());
    run(golden.test.inputs[0]->bytes().data(), y.data());
    if (!std::ranges::equal(y, expected)) stop_for_different_work(golden.test.id);
  }

  void run(const void* x, void* y) const {
    kernel({x, second ? second->bytes().data() : nullptr, y});
  }

  adapter::Kernel kernel;
  std::optional<Tensor> second;
};

// As in a runtime's arena, each layer reads the buffer that the one before it wrote.
Contest model_contest(const std::filesystem::path& file) {
  std::vector<Step> steps;
  std::size_t elements = 0;
  std::size_t room = 0;
  for (const Layer& layer : read_model({.file = file, .seed = 1}).layers) {
    steps.emplace_back(layer);
    elements += layer.output_lanes;
    room = std::max({room, layer.output_lanes, layer.test->inputs[0]->bytes().size()});
  }
  return {
      .name = text("model/", file.stem().string()),
      .peer_name = "LiteRT",
      .target = 1,
      .elements = elements,
      .ours =
          [steps, buffers = std::array{random_buffer(room), random_buffer(room)}] {
            for (std::size_t i = 0; i < steps.size(); ++i)
              steps[i].run(buffers[i % 2].get(), buffers[1 - i % 2].get());
          },
      .peer = nullptr,
      .remote_peer = std::bind_front(&LitertPeer::nanoseconds, std::make_shared<LitertPeer>(file))};
}

}  // namespace

std::vector<Contest> model_contests() {
  const char* folder = std::getenv("ASSAY_MODELS");
  std::vector<Contest> contests;
  for (const char* model : kModels) {
    const auto file = std::filesystem::path(folder ? folder : "") / text(model, ".tflite");
    if (std::filesystem::exists(file)) {
      contests.push_back(model_contest(file));
    } else {
      std::fprintf(stderr, "%s.tflite is left out, as ASSAY_MODELS names no folder with it.\n",
                   model);
    }
  }
  return contests;
}

}  // namespace assay::simd
