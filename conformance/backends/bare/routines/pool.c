#include "pool.h"

#include "window.h"

void bare_pool(const assay_call* call, const assay_pool_2d_params* p, bare_pool_kernel* kernel) {
  if (call->outputs[0].count == 0) return;
  const assay_dims in = p->input_dims;
  const int8_t* x = call->inputs[0].data;
  int8_t* y = call->outputs[0].data;
  bare_pool_window window = {.row_stride = in.w * in.c,
                             .channels = in.c,
                             .min = p->activation_min,
                             .max = p->activation_max};
  for (int32_t image = 0; image < in.n; ++image) {
    for (int32_t i = 0; i < p->output_dims.h; ++i) {
      const bare_taps rows = bare_taps_inside(i * p->stride_h - p->padding_h, p->filter_h, 1, in.h);
      for (int32_t j = 0; j < p->output_dims.w; ++j, y += in.c) {
        const bare_taps columns =
            bare_taps_inside(j * p->stride_w - p->padding_w, p->filter_w, 1, in.w);
        window.x = x + bare_offset_of(&in, image, rows.position, columns.position);
        window.rows = rows.count;
        window.columns = columns.count;
        kernel(&window, y);
      }
    }
  }
}
