assay_library(assay_suite FOLDERS . LINKS assay_generators assay_format)
assay_unit_tests(suite FOLDERS . LINKS assay_suite)
