if(ASSAY_FULL)
  assay_program(assay_prover_benchmarks bin/assay-prover-benchmarks FOLDERS .
                LINKS assay_prover assay_generators dep::benchmark Threads::Threads)
endif()
