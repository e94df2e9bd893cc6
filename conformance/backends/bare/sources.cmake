# Given BARE_VARIANT (portable, dsp, helium or rvv), sets BARE_SOURCES and BARE_OPTIONS.

if(NOT BARE_VARIANT MATCHES "^(portable|dsp|helium|rvv)$")
  message(FATAL_ERROR "BARE_VARIANT is '${BARE_VARIANT}', not portable, dsp, helium or rvv")
endif()

# The DSP extension has nothing for f32.
string(REPLACE dsp portable bare_f32_variant ${BARE_VARIANT})

set(BARE_SOURCES
    ops.c
    ops/arith/subf/adapter.c
    ops/arith/subf/f16_${BARE_VARIANT}.c
    ops/arith/subf/f32_${bare_f32_variant}.c
    ops/arith/subf/f64.c
    ops/tfl/strided_slice/adapter.c
    ops/tfl/strided_slice/kernel.c
    ops/tfl/strided_slice/region.c
    ops/tfl/sub/adapter.c
    ops/tfl/sub/broadcast.c
    ops/tfl/sub/f32_${bare_f32_variant}.c
    ops/tfl/sub/integer.c
    ops/tfl/sub/quantized_${BARE_VARIANT}.c
    ops/vector/extractelement/adapter.c
    ops/vector/extractelement/kernel.c)
if(NOT BARE_VARIANT STREQUAL portable)
  list(APPEND BARE_SOURCES ops/tfl/strided_slice/row_${BARE_VARIANT}.c)
endif()
list(TRANSFORM BARE_SOURCES PREPEND "${CMAKE_CURRENT_LIST_DIR}/")

string(TOUPPER "-DBARE_${BARE_VARIANT}" BARE_OPTIONS)
if(BARE_VARIANT STREQUAL helium AND NOT CMAKE_C_COMPILER_ID MATCHES Clang)
  # gcc 12 takes a predicated store for a whole one, and drops earlier stores to that address.
  list(APPEND BARE_OPTIONS -fno-dse)
endif()
