assay_library(assay_mlir_text FOLDERS mlir LINKS dep::fmt)
assay_library(assay_generators FOLDERS family affine ${ASSAY_OP_FOLDERS} registry LINKS assay_reference assay_mlir_text)
assay_unit_tests(generators FOLDERS ${ASSAY_OP_FOLDERS} LINKS assay_generators assay_suite)
