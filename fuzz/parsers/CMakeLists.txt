if(NOT ASSAY_FULL)
  return()
endif()

assay_library(assay_parsers FOLDERS . LINKS assay_diagnose assay_export assay_kit assay_model assay_proof)
assay_unit_tests(parsers FOLDERS . LINKS assay_parsers)

if(ASSAY_SANITIZE AND CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  assay_program(assay_fuzz_parser bin/assay-fuzz-parser FOLDERS libfuzzer LINKS assay_parsers)
  target_link_options(assay_fuzz_parser PRIVATE -fsanitize=fuzzer)
else()
  # Compiled only to be warned about and linted.
  assay_library(assay_fuzz_parser FOLDERS libfuzzer)
endif()
