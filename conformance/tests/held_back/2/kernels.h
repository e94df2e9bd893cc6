/* The int8 kernels. No output may be empty. */
#ifndef KERNELS_H
#define KERNELS_H

#include <assay/tfl_add.h>
#include <assay/tfl_conv_2d.h>
#include <assay/tfl_depthwise_conv_2d.h>
#include <assay/tfl_fully_connected.h>
#include <assay/tfl_mul.h>
#include <assay/tfl_pad.h>
#include <assay/tfl_quantize.h>
#include <assay/tfl_softmax.h>

enum { MAX_RANK = 8 };

/* `sums` has room for a word for each output channel, and `columns` for two filters. */
void conv_s8(const assay_conv_2d_params* p, const int8_t* x, const int8_t* w, int8_t* y,
             uint32_t* sums, int8_t* columns);
void depthwise_s8(const assay_depthwise_conv_2d_params* p, const int8_t* x, const int8_t* w,
                  int8_t* y);
void fully_connected_s8(const assay_fully_connected_params* p, const int8_t* x, const int8_t* w,
                        int8_t* y, uint32_t* sums);
void average_pool_s8(const assay_pool_2d_params* p, const int8_t* x, int8_t* y);
void max_pool_s8(const assay_pool_2d_params* p, const int8_t* x, int8_t* y);
void add_s8(const assay_add_params* p, const assay_tensor* a, const assay_tensor* b,
            const assay_tensor* y);
void mul_s8(const assay_mul_params* p, const assay_tensor* a, const assay_tensor* b,
            const assay_tensor* y);
void softmax_s8(const assay_softmax_params* p, const int8_t* x, int8_t* y);
void quantize_s8(const assay_quantize_params* p, const int8_t* x, int8_t* y, size_t count);
void pad_s8(const assay_pad_params* p, const assay_tensor* x, const assay_tensor* y);
void concatenate_s8(int32_t axis, const assay_tensor* x, size_t tensors, const assay_tensor* y);

#endif
