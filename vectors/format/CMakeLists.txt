assay_library(assay_format FOLDERS . LINKS assay_core dep::crypto dep::fmt dep::xxhash dep::json dep::mpfr dep::gmp)
assay_unit_tests(format FOLDERS . LINKS assay_format assay_generators)
