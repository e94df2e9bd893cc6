/* Convolution. The input offset is folded into a sum for each channel, so padding is the zero
 * point. */
#include <string.h>

#include "bugs.h"
#include "kernels.h"
#include "quant.h"

enum { PANEL_DEPTH = 512, MIN_CACHED_CHANNELS = 16, MAX_CACHED_CHANNELS = 1024 };

typedef struct conv_job {
  const assay_conv_2d_params* p;
  const int8_t* w;
  const uint32_t* sums;
  int8_t* columns;
  int32_t depth; /* of one filter */
} conv_job;

static int8_t finish_with_shift(const assay_conv_2d_params* p, uint32_t sum, int32_t c,
                                int32_t shift) {
  return requantize(sum, p->multipliers[c], shift, p->output_offset, p->activation_min,
                    p->activation_max);
}

static int8_t finish(const assay_conv_2d_params* p, uint32_t sum, int32_t c) {
  return finish_with_shift(p, sum, c, p->shifts[c]);
}

static void compute_offset_terms(const conv_job* job, uint32_t* terms) {
  for (int32_t c = 0; c < job->p->output_dims.c; ++c)
    terms[c] = sum_of(job->w + at(c, job->depth), job->depth) * (uint32_t)job->p->input_offset;
}

static void load_offset_terms(const conv_job* job, uint32_t* terms) {
  static struct {
    uint64_t weights;
    int32_t channels;
    int32_t input_offset;
    uint32_t terms[MAX_CACHED_CHANNELS];
  } cache;
  const int32_t channels = job->p->output_dims.c;
  if (channels < MIN_CACHED_CHANNELS || channels > MAX_CACHED_CHANNELS) {
    compute_offset_terms(job, terms);
    return;
  }
  const uint64_t weights = fingerprint(job->w, (size_t)at(channels, job->depth));
  const bool offset_matches =
      cache.input_offset == job->p->input_offset || BUG(conv_cache_ignores_input_offset);
  if (cache.weights != weights || cache.channels != channels || !offset_matches) {
    cache.weights = weights;
    cache.channels = channels;
    cache.input_offset = job->p->input_offset;
    compute_offset_terms(job, cache.terms);
  }
  memcpy(terms, cache.terms, (size_t)channels * sizeof *terms);
}

/* Unsigned inputs times signed weights, two products at a time. */
static uint32_t dot_unsigned(const int8_t* x, const int8_t* w, int32_t depth) {
  uint32_t sum = 0;
  for (int32_t i = 0; i < depth; i += 2) {
    int32_t pair = (x[i] + 128) * w[i] + (x[i + 1] + 128) * w[i + 1];
    if (BUG(conv_unsigned_pairs_saturate)) pair = max32(INT16_MIN, min32(pair, INT16_MAX));
    sum += (uint32_t)pair;
  }
  return sum;
}

static uint32_t pointwise_sum(const conv_job* job, const int8_t* x, int32_t c) {
  const int8_t* w = job->w + at(c, job->depth);
  if (job->p->input_offset == 128 && job->depth % 32 == 0 && job->depth <= PANEL_DEPTH)
    return bias_of(job->p->bias, c) + dot_unsigned(x, w, job->depth);
  uint32_t sum = job->sums[c];
  int32_t k = 0;
  for (; k + PANEL_DEPTH <= job->depth; k += PANEL_DEPTH) sum += dot(x + k, w + k, PANEL_DEPTH);
  const int32_t tail = BUG(conv_panel_tail_rereads_weights) ? 0 : k;
  return sum + dot(x + k, w + tail, job->depth - k);
}

/* 1x1 filters over all pixels of the batch, in tiles of four pixels by four channels. */
static void conv_flat(const conv_job* job, const int8_t* x, int8_t* y) {
  const assay_conv_2d_params* p = job->p;
  const int32_t channels = p->output_dims.c;
  int32_t pixels = p->output_dims.n * p->output_dims.h * p->output_dims.w;
  if (BUG(conv_flat_pixel_count_16_bits)) pixels = (uint16_t)pixels;
  for (int32_t first = 0; first < pixels; first += 4) {
    const int32_t rows = min32(4, pixels - first);
    for (int32_t c = 0; c < channels; ++c) {
      const bool is_corner = rows < 4 && c >= channels / 4 * 4;
      const int32_t shift = p->shifts[is_corner && BUG(conv_flat_corner_shift) ? c / 4 * 4 : c];
      for (int32_t pixel = first; pixel < first + rows; ++pixel) {
        const uint32_t sum = pointwise_sum(job, x + at(pixel, job->depth), c);
        y[at(pixel, channels) + c] = finish_with_shift(p, sum, c, shift);
      }
    }
  }
}

static void conv_strided_pointwise(const conv_job* job, const int8_t* x, int8_t* y) {
  const assay_conv_2d_params* p = job->p;
  const assay_dims in = p->input_dims;
  const assay_dims out = p->output_dims;
  const int32_t image_rows = BUG(conv_strided_pointwise_image_pitch) ? out.h * p->stride_h : in.h;
  for (int32_t line = 0; line < out.n * out.h; ++line) {
    const int32_t row = line / out.h * image_rows + line % out.h * p->stride_h;
    for (int32_t j = 0; j < out.w; ++j) {
      const int8_t* pixel = x + at(row * in.w + j * p->stride_w, in.c);
      for (int32_t c = 0; c < out.c; ++c) *y++ = finish(p, pointwise_sum(job, pixel, c), c);
    }
  }
}

/* Copies the taps of one filter row that lie inside the input. */
static void gather_row(const assay_conv_2d_params* p, const int8_t* row, int32_t left,
                       int8_t* column) {
  const assay_dims in = p->input_dims;
  const assay_dims filter = p->filter_dims;
  const bool tests_other_axis = BUG(conv_row_copy_tests_row_dilation) && in.c >= 8;
  if (filter.c == in.c && (tests_other_axis ? p->dilation_h : p->dilation_w) == 1) {
    const int32_t begin = max32(0, -left);
    int32_t end = min32(filter.w, in.w - left);
    if (begin > 0 && BUG(conv_row_copy_clips_one_side)) end = filter.w;
    if (end > begin)
      memcpy(column + at(begin, in.c), row + at(left + begin, in.c), (size_t)at(end - begin, in.c));
    return;
  }
  for (int32_t v = 0; v < filter.w; ++v) {
    const int32_t j = left + v * p->dilation_w;
    if (j >= 0 && j < in.w) memcpy(column + at(v, filter.c), row + at(j, in.c), (size_t)filter.c);
  }
}

static void gather(const conv_job* job, const int8_t* image, int32_t pixel, int8_t* column) {
  const assay_conv_2d_params* p = job->p;
  const assay_dims in = p->input_dims;
  const int32_t top = pixel / p->output_dims.w * p->stride_h - p->padding_h;
  const int32_t left = pixel % p->output_dims.w * p->stride_w - p->padding_w;
  memset(column, -p->input_offset, (size_t)job->depth);
  for (int32_t u = 0; u < p->filter_dims.h; ++u, column += at(p->filter_dims.w, p->filter_dims.c)) {
    const int32_t i = top + u * p->dilation_h;
    if (i >= 0 && i < in.h) gather_row(p, image + at(i * in.w, in.c), left, column);
  }
}

static void multiply_column(const conv_job* job, const int8_t* column, int32_t first, int32_t count,
                            int8_t* y) {
  for (int32_t c = first; c < first + count; ++c)
    y[c] = finish(job->p, job->sums[c] + dot(column, job->w + at(c, job->depth), job->depth), c);
}

/* Two pixels by two channels at a time. */
static void multiply_two_columns(const conv_job* job, int32_t first, int32_t count, int8_t* y) {
  for (int32_t k = 0; k < count; ++k) {
    const int32_t c = first + k;
    ptrdiff_t offset = at(c, job->depth);
    if (BUG(conv_filter_offset_16_bits)) offset = (uint16_t)offset;
    const bool is_leftover = k >= count / 2 * 2;
    const uint32_t start = job->sums[is_leftover && BUG(conv_group_leftover_bias) ? k : c];
    for (int32_t half = 0; half < 2; ++half) {
      const uint32_t sum = dot(job->columns + at(half, job->depth), job->w + offset, job->depth);
      y[at(half, job->p->output_dims.c) + c] = finish(job->p, start + sum, c);
    }
  }
}

static void conv_im2col(const conv_job* job, const int8_t* image, int8_t* y, bool is_last_image) {
  const assay_conv_2d_params* p = job->p;
  const int32_t groups = p->input_dims.c / p->filter_dims.c;
  const int32_t count = p->output_dims.c / groups;
  const int32_t pixels = p->output_dims.h * p->output_dims.w;
  for (int32_t group = 0; group < groups; ++group, image += p->filter_dims.c) {
    int32_t pixel = 0;
    for (; pixel + 2 <= pixels; pixel += 2) {
      gather(job, image, pixel, job->columns);
      gather(job, image, pixel + 1, job->columns + job->depth);
      multiply_two_columns(job, group * count, count, y + at(pixel, p->output_dims.c));
    }
    if (pixel == pixels || (!is_last_image && BUG(conv_odd_pixel_flushed_once))) continue;
    gather(job, image, pixel, job->columns);
    multiply_column(job, job->columns, group * count, count, y + at(pixel, p->output_dims.c));
  }
}

/* The first layer of a vision model. Inner windows are read in place. */
static void conv_stem(const conv_job* job, const int8_t* image, int8_t* y) {
  const assay_conv_2d_params* p = job->p;
  const assay_dims in = p->input_dims;
  const assay_dims out = p->output_dims;
  const int32_t size = p->filter_dims.w;
  const int32_t width = BUG(conv_stem_right_edge_from_height) ? in.h : in.w;
  for (int32_t pixel = 0; pixel < out.h * out.w; ++pixel, y += out.c) {
    const int32_t top = pixel / out.w * 2 - p->padding_h;
    const int32_t left = pixel % out.w * 2 - p->padding_w;
    if (top < 0 || left < 0 || top + size > in.h || left + size > width) {
      gather(job, image, pixel, job->columns);
      multiply_column(job, job->columns, 0, out.c, y);
      continue;
    }
    for (int32_t c = 0; c < out.c; ++c) {
      uint32_t sum = job->sums[c];
      for (int32_t u = 0; u < size; ++u) {
        const int8_t* taps = job->w + at(c * size + u, 3 * size);
        sum += dot(image + at((top + u) * in.w + left, 3), taps, 3 * size);
      }
      y[c] = finish(p, sum, c);
    }
  }
}

/* One row of input, in which an inner window is contiguous. */
static void conv_temporal(const conv_job* job, const int8_t* image, int8_t* y) {
  const assay_conv_2d_params* p = job->p;
  const int32_t first_inner = BUG(conv_temporal_left_edge_rounds_down)
                                  ? p->padding_w / p->stride_w
                                  : ceil_div(p->padding_w, p->stride_w);
  const bool has_sums = p->bias || !BUG(conv_temporal_no_bias_no_offset);
  for (int32_t j = 0; j < p->output_dims.w; ++j, y += p->output_dims.c) {
    const int32_t left = j * p->stride_w - p->padding_w;
    if (j < first_inner || left + p->filter_dims.w > p->input_dims.w) {
      gather(job, image, j, job->columns);
      multiply_column(job, job->columns, 0, p->output_dims.c, y);
      continue;
    }
    for (int32_t c = 0; c < p->output_dims.c; ++c) {
      const uint32_t sum =
          dot(image + at(left, p->input_dims.c), job->w + at(c, job->depth), job->depth);
      y[c] = finish(p, sum + (has_sums ? job->sums[c] : 0), c);
    }
  }
}

static void conv_image(const conv_job* job, const int8_t* image, int8_t* y, bool is_last_image) {
  const assay_conv_2d_params* p = job->p;
  const assay_dims in = p->input_dims;
  const assay_dims filter = p->filter_dims;
  const bool is_dense = filter.c == in.c && p->dilation_w == 1 && p->dilation_h == 1;
  if (is_dense && in.c == 3 && filter.h == filter.w && filter.w >= 3 && p->stride_h == 2 &&
      p->stride_w == 2 && filter.n % 8 == 0) {
    conv_stem(job, image, y);
  } else if (is_dense && in.h == 1 && filter.h == 1 && in.c % 4 == 0) {
    conv_temporal(job, image, y);
  } else {
    conv_im2col(job, image, y, is_last_image);
  }
}

void conv_s8(const assay_conv_2d_params* p, const int8_t* x, const int8_t* w, int8_t* y,
             uint32_t* sums, int8_t* columns) {
  const assay_dims in = p->input_dims;
  const assay_dims filter = p->filter_dims;
  const assay_dims out = p->output_dims;
  conv_job job = {.p = p, .w = w, .sums = sums, .depth = filter.h * filter.w * filter.c};
  job.columns = columns;
  load_offset_terms(&job, sums);
  for (int32_t c = 0; c < out.c; ++c) sums[c] += bias_of(p->bias, c);

  if (filter.h != 1 || filter.w != 1 || filter.c != in.c || in.c % 4 != 0) {
    for (int32_t n = 0; n < in.n; ++n)
      conv_image(&job, x + at(n, in.h * in.w * in.c), y + at(n, out.h * out.w * out.c),
                 n == in.n - 1);
  } else if (p->stride_w == 1 && (p->stride_h == 1 || BUG(conv_flat_ignores_row_stride))) {
    conv_flat(&job, x, y);
  } else {
    conv_strided_pointwise(&job, x, y);
  }
}
