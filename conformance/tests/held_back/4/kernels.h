/* The entry points of the library. */
#ifndef KERNELS_H
#define KERNELS_H

#include <assay/kit.h>

assay_status run_conv(assay_call* call);
assay_status run_depthwise(assay_call* call);
assay_status run_fully_connected(assay_call* call);
assay_status run_average_pool(assay_call* call);
assay_status run_max_pool(assay_call* call);
assay_status run_add(assay_call* call);
assay_status run_mul(assay_call* call);
assay_status run_softmax(assay_call* call);
assay_status run_quantize(assay_call* call);
assay_status run_pad(assay_call* call);
assay_status run_concatenation(assay_call* call);

#endif
