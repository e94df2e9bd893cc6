add_subdirectory(format)
add_subdirectory(graphs)

assay_library(assay_mlir_text FOLDERS mlir LINKS dep::fmt)

list(TRANSFORM ASSAY_OP_FOLDERS APPEND /faults OUTPUT_VARIABLE fault_folders)
assay_list_ops_with_sources(generator_manifest.h ASSAY_EACH_OP_WITH_GENERATORS ${ASSAY_OP_FOLDERS})
assay_list_ops_with_sources(fault_manifest.h ASSAY_EACH_OP_WITH_FAULTS ${fault_folders})

assay_embed(derived/elementwise/witnesses.txt)
assay_library(assay_generators
              FOLDERS cases cases/affine cases/int8 factors runtimes functions derived derived/elementwise derived/layers
                      derived/factors ${ASSAY_OP_FOLDERS}
              LINKS assay_graphs assay_format assay_mlir_text assay_prover)
assay_library(assay_shrink FOLDERS shrink LINKS assay_generators)
assay_library(assay_faults FOLDERS derived/faults cases/affine/faults cases/int8/faults ${fault_folders} LINKS assay_generators)

assay_library(assay_model FOLDERS model LINKS assay_generators dep::zip)
assay_unit_tests(model FOLDERS model LINKS assay_model dep::crypto)
add_subdirectory(suite)
assay_library(assay_export FOLDERS export LINKS assay_model)

assay_unit_tests(generators FOLDERS ${ASSAY_OP_FOLDERS} derived LINKS assay_suite assay_faults)
# The floors below, on generated cases.
assay_unit_tests(reference_on_cases FOLDERS tests/reference LINKS assay_generators dep::mpfr)
if(TARGET assay_opinions)
  assay_unit_tests(opinions FOLDERS tests/opinions LINKS assay_opinions assay_suite)
endif()
