assay_program(assay bin/assay FOLDERS . LINKS assay_runner assay_suite dep::cli11)
add_dependencies(assay assay_backend_simd assay_backend_mlir_simplify)
# These files are thin, and optimizing CLI11 and fmt in them would take a minute for nothing.
target_compile_options(assay PRIVATE -O0)
set_target_properties(assay PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
