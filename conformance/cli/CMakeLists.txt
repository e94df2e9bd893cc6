assay_program(assay bin/assay FOLDERS . LINKS assay_runner assay_suite dep::cli11)
add_dependencies(assay assay_backend_simd)
# Optimizing CLI11 takes longer than all the rest of this folder, and gains nothing.
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0 SKIP_PRECOMPILE_HEADERS ON)
