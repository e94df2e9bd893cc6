assay_library(assay_mlir_text FOLDERS mlir LINKS dep::fmt)
assay_library(assay_generators FOLDERS family affine int8 runtimes ${ASSAY_OP_FOLDERS} mutate registry
              LINKS assay_reference assay_mlir_text assay_prover)
assay_library(assay_shrink FOLDERS shrink LINKS assay_generators assay_format)
list(TRANSFORM ASSAY_OP_FOLDERS APPEND /faults OUTPUT_VARIABLE fault_folders)
assay_library(assay_faults FOLDERS faults affine/faults int8/faults ${fault_folders} LINKS assay_generators assay_format)

assay_unit_tests(generators FOLDERS ${ASSAY_OP_FOLDERS} int8 shrink LINKS assay_shrink assay_suite)
