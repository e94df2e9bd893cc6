assay_library(assay_campaign FOLDERS . LINKS assay_runner)
assay_unit_tests(campaign FOLDERS . LINKS assay_campaign)
