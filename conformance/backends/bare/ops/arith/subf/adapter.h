#ifndef BARE_ARITH_SUBF_ADAPTER_H
#define BARE_ARITH_SUBF_ADAPTER_H

#include <assay/kit.h>

assay_status bare_run_subf_f16(assay_call* call);
assay_status bare_run_subf_bf16(assay_call* call);
assay_status bare_run_subf_f32(assay_call* call);
assay_status bare_run_subf_f64(assay_call* call);

#endif
