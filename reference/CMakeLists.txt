assay_library(assay_numeric FOLDERS numeric)
assay_library(assay_core FOLDERS core LINKS assay_numeric)
assay_library(assay_affine FOLDERS affine LINKS assay_core dep::gmp)
assay_library(assay_frame FOLDERS lane frame patterns profiles interpreter LINKS assay_affine)
# At -O2, GCC vectorizes only loops whose count it knows.
target_compile_options(assay_frame PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fvect-cost-model=dynamic>)
assay_library(assay_ops FOLDERS ${ASSAY_DIALECT_FOLDERS} ${ASSAY_OP_FOLDERS} LINKS assay_frame)
assay_library(assay_reference FOLDERS registry LINKS assay_ops)

assay_unit_tests(reference FOLDERS numeric affine interpreter LINKS assay_reference dep::mpfr)
