include(ops.cmake)

add_library(assay_simd_kernels STATIC ${simd_sources})
target_link_libraries(assay_simd_kernels PUBLIC assay_base assay_kit dep::highway)
target_compile_definitions(assay_simd_kernels PUBLIC HWY_COMPILE_ALL_ATTAINABLE HWY_DISABLED_TARGETS=HWY_AVX3_DL)
# Weights are packed by plain loops. At -O2, GCC vectorizes only those whose count it knows.
target_compile_options(assay_simd_kernels PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fvect-cost-model=dynamic>)
set_target_properties(assay_simd_kernels PROPERTIES UNITY_BUILD ${ASSAY_UNITY} UNITY_BUILD_MODE GROUP)

# assay_simd_digest(NAME FLAG...) builds the function digest_NAME.
function(assay_simd_digest name)
  add_library(assay_simd_digest_${name} OBJECT digest/digest.cpp)
  target_link_libraries(assay_simd_digest_${name} PRIVATE assay_base assay_kit dep::xxhash)
  target_compile_definitions(assay_simd_digest_${name} PRIVATE ASSAY_DIGEST_NAME=digest_${name})
  target_compile_options(assay_simd_digest_${name} PRIVATE -O3 -funroll-loops ${ARGN})
  target_sources(assay_simd_kernels PRIVATE $<TARGET_OBJECTS:assay_simd_digest_${name}>)
endfunction()

assay_simd_digest(baseline)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|amd64")
  assay_simd_digest(avx2 -mavx2)
  # gcc 12 gives false warnings in its own AVX-512 headers.
  assay_simd_digest(avx3 -mavx512bw -mavx512vl -mprefer-vector-width=512 -Wno-uninitialized -Wno-array-bounds
                    $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
endif()

add_executable(assay_backend_simd main.cpp)
target_link_libraries(assay_backend_simd PRIVATE assay_simd_kernels)
set_target_properties(assay_backend_simd PROPERTIES OUTPUT_NAME simd
                                                    RUNTIME_OUTPUT_DIRECTORY ${ASSAY_TREE}/libexec/assay)

if(ASSAY_FULL AND ASSAY_XNNPACK_API)
  assay_program(assay_benchmarks bin/assay-benchmarks FOLDERS benchmarks
                LINKS assay_simd_kernels assay_launch assay_xnnpack dep::benchmark dep::eigen dep::mpfr
                      Threads::Threads)
  target_compile_definitions(assay_benchmarks PRIVATE ASSAY_PEER_PYTHON="${ASSAY_TREE}/runtimes/bin/python"
                             ASSAY_PEER_SCRIPT="${CMAKE_CURRENT_SOURCE_DIR}/benchmarks/litert_peer.py")
  # The peer Eigen gets every instruction that our kernels may use. gcc 12 warns of its own AVX-512 headers.
  set(eigen_options -O3 -march=native -DNDEBUG $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
  set_source_files_properties(benchmarks/strided_slice.cpp PROPERTIES COMPILE_OPTIONS "${eigen_options}")
  set_target_properties(assay_benchmarks PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
endif()
