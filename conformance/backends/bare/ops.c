#include "ops.h"

#include "ops/arith/subf/adapter.h"
#include "ops/tfl/strided_slice/adapter.h"
#include "ops/tfl/sub/adapter.h"
#include "ops/vector/extractelement/adapter.h"

#if defined(BARE_PORTABLE) + defined(BARE_DSP) + defined(BARE_HELIUM) + defined(BARE_RVV) != 1
#error "Define one of BARE_PORTABLE, BARE_DSP, BARE_HELIUM and BARE_RVV"
#endif

#define SUB(type) .name = "tfl.sub", .run = bare_run_sub_##type, .types = #type, .prepared = true
#define SUBF(type)                                                                           \
  .name = "arith.subf", .run = bare_run_subf_##type, .types = #type, .limits = "rounding=0", \
  .prepared = true

#ifdef BARE_HELIUM
#define F32_PROFILE "flush-subnormals"
#else
#define F32_PROFILE NULL
#endif

const assay_op bare_ops[] = {
    {SUB(i8)},
    {SUB(ui8)},
    {SUB(i16)},
    {SUB(i32)},
    {SUB(i64)},
    {SUBF(f16)},
    {SUBF(f64)},
    /* On Helium these three flush subnormals, as all its f32 arithmetic does. */
    {SUB(f32), .profile = F32_PROFILE},
    {SUBF(f32), .profile = F32_PROFILE},
    {SUBF(bf16), .profile = F32_PROFILE},
    {.name = "tfl.strided_slice", .run = bare_run_strided_slice, .prepared = true},
    {.name = "vector.extractelement", .run = bare_run_extractelement, .prepared = true},
};

const size_t bare_op_count = sizeof bare_ops / sizeof *bare_ops;
