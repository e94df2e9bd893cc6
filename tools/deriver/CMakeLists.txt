# It needs only the reference, so it builds while the files that it writes are stale.
assay_library(assay_deriver FOLDERS . LINKS assay_reference)
assay_program(assay_derive tools/assay-derive FOLDERS program LINKS assay_deriver)
foreach(target IN ITEMS assay_deriver assay_derive)
  target_compile_options(${target} PRIVATE -O0)
  set_target_properties(${target} PROPERTIES PRECOMPILE_HEADERS_REUSE_FROM assay_cli_pch)
  if(NOT ASSAY_FULL)
    set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
endforeach()

assay_unit_tests(deriver FOLDERS . LINKS assay_deriver)
