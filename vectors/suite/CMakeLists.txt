set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS digests.txt)
file(READ digests.txt digests)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/digests.inc CONTENT "R\"(${digests})\"\n")

assay_library(assay_suite FOLDERS . LINKS assay_generators assay_format)
assay_unit_tests(suite FOLDERS . LINKS assay_suite)
