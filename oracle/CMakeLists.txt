assay_library(assay_prover FOLDERS smt affine lane theorems LINKS assay_reference dep::fmt dep::isl dep::z3)
assay_unit_tests(theorems FOLDERS lane theorems LINKS assay_prover)

if(TARGET dep::eigen AND TARGET dep::gemmlowp)
  # The ops of the manifest that have a second opinion. Those judged by proof have none.
  set(calls "")
  foreach(folder IN LISTS ASSAY_OP_FOLDERS)
    assay_sources(sources ${folder})
    if(sources)
      string(REGEX REPLACE "ops/(.+)/(.+)" " X(\\1, \\2)" call ${folder})
      string(APPEND calls "${call}")
    endif()
  endforeach()
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/opinion_manifest.h
       CONTENT "#pragma once\n#define ASSAY_EACH_OPINION(X)${calls}\n")

  assay_library(assay_opinions FOLDERS opinion formulas ${ASSAY_OP_FOLDERS}
                LINKS dep::eigen dep::gemmlowp dep::mpfr dep::gmp)
endif()
