if(NOT ASSAY_FULL)
  return()
endif()

foreach(name IN ITEMS floats misbehaving miscomputing testfloat_lines uncatalogued)
  add_executable(${name} backends/${name}.c)
  target_link_libraries(${name} PRIVATE assay_kit dep::xxhash m)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
endforeach()

# Built here only to be warned about and linted. Tests build them as the manual says.
file(GLOB templates ../templates/*.c)
add_library(examples OBJECT ../examples/my_sub.c backends/faulting.c ${templates})
target_link_libraries(examples PRIVATE assay_kit)

file(GLOB modules CONFIGURE_DEPENDS test_*.py)
foreach(module IN LISTS modules)
  cmake_path(GET module STEM name)
  add_test(NAME ${name} COMMAND ${PYTEST} -q -p no:cacheprovider ${module})
  set_tests_properties(${name} PROPERTIES LABELS end-to-end 
                       ENVIRONMENT "ASSAY_BUILD=${PROJECT_BINARY_DIR};XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/cache")
endforeach()
