assay_program(assay bin/assay FOLDERS . LINKS assay_campaign assay_proof assay_prove assay_starter dep::cli11)
add_executable(assay::assay ALIAS assay)
if(ASSAY_BACKENDS)
  add_dependencies(assay assay_backend_fault assay_backend_simd assay_backend_mlir_opt assay_backend_mlir_simplify
                   assay_backend_mlir_tensors)
endif()
target_compile_options(assay PRIVATE -O0)
# The linker keeps the first copy of a template. Were that one of ours, unoptimized, reading vectors
# would take twice as long.
target_link_options(assay PRIVATE LINKER:--whole-archive $<TARGET_FILE:assay_format> LINKER:--no-whole-archive)
set_target_properties(assay PROPERTIES PRECOMPILE_HEADERS_REUSE_FROM assay_cli_pch)
