assay_library(assay_runner FOLDERS . LINKS assay_prover assay_faults assay_model assay_shrink dep::zlib Threads::Threads)
assay_unit_tests(runner FOLDERS . LINKS assay_runner assay_kit assay_generators)
