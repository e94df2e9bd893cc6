#ifndef BARE_TFL_STRIDED_SLICE_ADAPTER_H
#define BARE_TFL_STRIDED_SLICE_ADAPTER_H

#include <assay/kit.h>

assay_status bare_run_strided_slice(assay_call* call);

#endif
