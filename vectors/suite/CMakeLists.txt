foreach(name IN ITEMS digests smoke)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${name}.txt)
  file(READ ${name}.txt lines)
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/${name}.inc CONTENT "R\"(${lines})\"\n")
endforeach()

assay_library(assay_suite FOLDERS . LINKS assay_model)
assay_unit_tests(suite FOLDERS . LINKS assay_suite)
