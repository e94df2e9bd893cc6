assay_library(assay_numeric FOLDERS numeric LINKS dep::mpfr dep::gmp)
assay_library(assay_core FOLDERS core LINKS assay_numeric)
assay_library(assay_affine FOLDERS affine LINKS assay_core dep::gmp)
assay_library(assay_terms FOLDERS terms LINKS assay_numeric dep::gmp)
assay_library(assay_frame FOLDERS lane frame patterns profiles interpreter LINKS assay_affine)
# At -O2, GCC vectorizes only loops whose count it knows.
foreach(library IN ITEMS assay_terms assay_frame)
  target_compile_options(${library} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fvect-cost-model=dynamic>)
endforeach()
# tfl.model runs the other ops, so the ops and their list are one library.
assay_library(assay_reference FOLDERS ${ASSAY_DIALECT_FOLDERS} ${ASSAY_OP_FOLDERS} ir registry model
              LINKS assay_frame assay_terms dep::flatbuffers)
assay_unit_tests(reference FOLDERS numeric affine terms ir interpreter LINKS assay_reference dep::mpfr)

if(ASSAY_SANITIZE)
  # Every test spends its time here, and unoptimized it would take ten times as long.
  foreach(library IN ITEMS assay_numeric assay_core assay_terms assay_frame)
    target_compile_options(${library} PRIVATE -O1)
    set_target_properties(${library} PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
  endforeach()
endif()
