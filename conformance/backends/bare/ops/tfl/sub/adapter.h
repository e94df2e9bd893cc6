#ifndef BARE_TFL_SUB_ADAPTER_H
#define BARE_TFL_SUB_ADAPTER_H

#include <assay/kit.h>

assay_status bare_run_sub_i8(assay_call* call);
assay_status bare_run_sub_ui8(assay_call* call);
assay_status bare_run_sub_i16(assay_call* call);
assay_status bare_run_sub_i32(assay_call* call);
assay_status bare_run_sub_i64(assay_call* call);
assay_status bare_run_sub_f32(assay_call* call);

#endif
