add_subdirectory(format)

assay_library(assay_mlir_text FOLDERS mlir LINKS dep::fmt)
assay_library(assay_generators FOLDERS cases cases/affine cases/int8 runtimes ${ASSAY_OP_FOLDERS}
              LINKS assay_reference assay_format assay_mlir_text assay_prover)
assay_library(assay_shrink FOLDERS shrink LINKS assay_generators)
list(TRANSFORM ASSAY_OP_FOLDERS APPEND /faults OUTPUT_VARIABLE fault_folders)
assay_library(assay_faults FOLDERS faults cases/affine/faults cases/int8/faults ${fault_folders} LINKS assay_generators)

add_subdirectory(model)
add_subdirectory(suite)
assay_library(assay_export FOLDERS export LINKS assay_model)

assay_unit_tests(generators FOLDERS ${ASSAY_OP_FOLDERS} cases/int8 LINKS assay_suite)
# The floors below, on generated cases.
assay_unit_tests(reference_on_cases FOLDERS tests/reference LINKS assay_generators dep::mpfr)
if(TARGET assay_opinions)
  assay_unit_tests(opinions FOLDERS tests/opinions LINKS assay_opinions assay_suite)
endif()
