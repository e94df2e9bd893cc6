#ifndef BARE_VECTOR_EXTRACTELEMENT_ADAPTER_H
#define BARE_VECTOR_EXTRACTELEMENT_ADAPTER_H

#include <assay/kit.h>

assay_status bare_run_extractelement(assay_call* call);

#endif
