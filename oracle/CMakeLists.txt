assay_library(assay_prover FOLDERS smt affine terms refinement lane theorems LINKS assay_reference dep::fmt dep::isl dep::z3)
assay_library(assay_layer_prover FOLDERS exact layer LINKS assay_prover)
assay_unit_tests(theorems FOLDERS terms lane theorems LINKS assay_prover)
assay_unit_tests(exact FOLDERS exact LINKS assay_layer_prover)

if(TARGET dep::eigen AND TARGET dep::gemmlowp)
  # The ops of the manifest that have a second opinion. Those judged by proof have none.
  assay_list_ops_with_sources(opinion_manifest.h ASSAY_EACH_OPINION ${ASSAY_OP_FOLDERS})

  assay_library(assay_opinions FOLDERS opinion formulas ${ASSAY_OP_FOLDERS}
                LINKS dep::eigen dep::gemmlowp dep::mpfr dep::gmp)
endif()
