list(TRANSFORM ASSAY_OP_FOLDERS PREPEND simd/ OUTPUT_VARIABLE simd_ops)
assay_library(assay_simd_kernels FOLDERS ${simd_ops} LINKS assay_kit dep::highway)
target_compile_definitions(assay_simd_kernels PUBLIC HWY_COMPILE_ALL_ATTAINABLE HWY_DISABLED_TARGETS=HWY_AVX3_DL)
set_target_properties(assay_simd_kernels PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
assay_program(assay_backend_simd libexec/assay/simd FOLDERS simd LINKS assay_simd_kernels)
set_target_properties(assay_backend_simd PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)

assay_program(assay_backend_mlir_simplify libexec/assay/mlir-simplify FOLDERS mlir/simplify LINKS assay_kit)

# mlir:flatten is built when a run asks for it, against the MLIR that the run names.
foreach(file IN ITEMS backends/mlir/attribute_text.h backends/mlir/flatten/CMakeLists.txt
                      backends/mlir/flatten/main.cpp kit/include/assay/kit.h kit/include/assay/host.h)
  configure_file(../${file} ${PROJECT_BINARY_DIR}/share/assay/conformance/${file} COPYONLY)
endforeach()

if(ASSAY_FULL)
  assay_program(assay_backend_eigen libexec/assay/eigen FOLDERS eigen LINKS assay_kit assay_opinions)
  assay_program(assay_benchmarks bin/assay-benchmarks FOLDERS simd/benchmarks
                LINKS assay_simd_kernels dep::benchmark dep::eigen dep::xnnpack dep::pthreadpool Threads::Threads)
  # The peer Eigen gets every instruction that our kernels may use.
  set_source_files_properties(simd/benchmarks/strided_slice.cpp PROPERTIES COMPILE_OPTIONS "-O3;-march=native;-DNDEBUG")
  set_target_properties(assay_benchmarks PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
endif()
