if(ASSAY_FULL)
  assay_program(assay_prover_benchmarks bin/assay-prover-benchmarks FOLDERS prover
                LINKS assay_prover assay_generators dep::benchmark Threads::Threads)
  assay_program(assay_model_benchmark bin/assay-model-benchmark FOLDERS model LINKS assay_model)
endif()
