assay_library(assay_prover FOLDERS smt affine theorems LINKS assay_reference assay_reports dep::isl dep::z3)
assay_unit_tests(prover FOLDERS affine theorems LINKS assay_prover assay_generators)

if(ASSAY_FULL)
  assay_program(assay_prover_benchmarks bin/assay-prover-benchmarks FOLDERS affine/benchmarks
                LINKS assay_prover assay_generators dep::benchmark Threads::Threads)
  assay_library(assay_opinions FOLDERS ${ASSAY_OP_FOLDERS} LINKS dep::eigen dep::gemmlowp dep::mpfr dep::gmp)
  assay_unit_tests(opinions FOLDERS opinion LINKS assay_opinions assay_suite)
endif()
