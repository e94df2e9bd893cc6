#include "tools/deriver/window_loops.h"

#include "reference/frame/op.h"
#include "reference/patterns/contraction.h"

namespace assay::derive {
using namespace frame;
namespace {

// A pool's filter may be far larger than x, so the loops leave out what lies outside.
TermLoop pool_loop() {
  return {
      .setup = R"(const assay_dims in = p->input_dims;
const int32_t top = i * p->stride_h - p->padding_h;
const int32_t left = j * p->stride_w - p->padding_w;
)",
      .opening =
          R"(for (int32_t row = top < 0 ? 0 : top; row < top + p->filter_h && row < in.h; ++row) {
for (int32_t column = left < 0 ? 0 : left; column < left + p->filter_w && column < in.w; ++column) {
const int32_t at = (row * in.w + column) * in.c + c;
)",
      .closing = "}\n}\n",
      .indices = {"at"}};
}

TermLoop convolution_loop(const Layer& layer) {
  TermLoop loop{.setup = R"(const assay_dims in = p->input_dims;
const assay_dims filter = p->filter_dims;
)",
                .opening = R"(for (int32_t u = 0; u < filter.h; ++u) {
for (int32_t v = 0; v < filter.w; ++v) {
const int32_t row = i * p->stride_h - p->padding_h + u * p->dilation_h;
const int32_t column = j * p->stride_w - p->padding_w + v * p->dilation_w;
if (row < 0 || row >= in.h || column < 0 || column >= in.w) continue;
)",
                .closing = "}\n}\n",
                .indices = {"at", "tap"}};
  if (layer.channel_axis != 0) {
    loop.opening += R"(const int32_t at = (row * in.w + column) * in.c + c / (filter.c / in.c);
const int32_t tap = (u * filter.w + v) * filter.c + c;
)";
    return loop;
  }
  loop.setup += "const int32_t group = c / (filter.n / (in.c / filter.c));\n";
  loop.opening += R"(const int32_t at = (row * in.w + column) * in.c + group * filter.c;
const int32_t tap = ((c * filter.h + u) * filter.w + v) * filter.c;
for (int32_t k = 0; k < filter.c; ++k) {
)";
  loop.closing += "}\n";
  loop.indices = {"at + k", "tap + k"};
  return loop;
}

}  // namespace

TermLoop taps_loop(const Case& example) {
  return op_of(example).pattern->kind() == Pattern::Kind::window
             ? pool_loop()
             : convolution_loop(layer_of(example));
}

std::string pixels_loop(const std::string& element) {
  return text(R"(const assay_dims in = p->input_dims;
for (int32_t image = 0; image < in.n; ++image, x += (ptrdiff_t)in.h * in.w * in.c) {
for (int32_t i = 0; i < p->output_dims.h; ++i) {
for (int32_t j = 0; j < p->output_dims.w; ++j) {
for (int32_t c = 0; c < p->output_dims.c; ++c) *y++ = )",
              element, ";\n}\n}\n}\n");
}

}  // namespace assay::derive
