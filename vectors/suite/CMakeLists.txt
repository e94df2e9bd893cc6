assay_embed(digests.txt)
assay_embed(smoke.txt)

assay_library(assay_suite FOLDERS . LINKS assay_model)
assay_unit_tests(suite FOLDERS . LINKS assay_suite)
