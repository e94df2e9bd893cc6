assay_library(assay_mutate FOLDERS mutate LINKS assay_generators)
assay_library(assay_campaign FOLDERS campaign LINKS assay_mutate assay_diagnose)
add_subdirectory(property)
add_subdirectory(parsers)

assay_unit_tests(mutate FOLDERS mutate LINKS assay_mutate assay_diagnose assay_score)
assay_unit_tests(campaign FOLDERS campaign LINKS assay_campaign)
