// The layers of a real model, one after another. Both sides are prepared before they are timed.
#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "conformance/backends/simd/benchmarks/contest.h"
#include "conformance/backends/simd/benchmarks/litert_peer.h"
#include "conformance/backends/simd/benchmarks/prepared_layer.h"
#include "reference/core/error.h"
#include "vectors/model/model_layers.h"

namespace assay::simd {
namespace {

// MLPerf Tiny's int8 models, and a MobileNetV2.
constexpr std::array kModels{"ad01_int8",        "kws_ref_model", "pretrainedResnet_quant",
                             "str_ww_ref_model", "vww_96_int8",   "model_mobilenetv2_160_035"};

// As in a runtime's arena, each layer reads the buffer that the one before it wrote.
Contest model_contest(const std::filesystem::path& file) {
  std::vector<PreparedLayer> steps;
  std::size_t elements = 0;
  std::size_t room = 0;
  for (const Layer& layer : read_model({.file = file, .seed = 1}).layers) {
    if (!layer.test) throw Error(layer.summary.why_untested);
    steps.emplace_back(*layer.test);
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
              steps[i](buffers[i % 2].get(), buffers[1 - i % 2].get());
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
