# The backends mcu:* and simd:rvv. `assay run` builds this for ASSAY_TARGET and BARE_VARIANT.
cmake_minimum_required(VERSION 3.25)
include(../../kit/cmake/targets.cmake)
project(bare C)

include(sources.cmake)
assay_add_backend(backend main.c ${BARE_SOURCES})
target_include_directories(backend PRIVATE .)
target_compile_definitions(backend PRIVATE BARE_NAME="${ASSAY_TARGET}, ${BARE_VARIANT} kernels")
target_compile_options(backend PRIVATE ${BARE_OPTIONS} -std=c99 -Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion)
