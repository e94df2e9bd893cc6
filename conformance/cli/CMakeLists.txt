assay_program(assay bin/assay FOLDERS . LINKS assay_runner assay_suite assay_export dep::cli11)
add_dependencies(assay assay_backend_simd assay_backend_mlir_simplify assay_backend_mlir_tensors)
target_compile_options(assay PRIVATE -O0)
set_target_properties(assay PROPERTIES PRECOMPILE_HEADERS_REUSE_FROM assay_cli_pch)
