assay_public_library(assay_property property LINKS assay_campaign assay_launch ${CMAKE_DL_LIBS})
if(ASSAY_BACKENDS)
  add_dependencies(assay_property assay_backend_fault assay_backend_simd)
endif()

if(ASSAY_FULL)
  add_executable(property_example ${PROJECT_SOURCE_DIR}/conformance/examples/property_test.cpp)
  target_link_libraries(property_example PRIVATE assay::property dep::rapidcheck dep::gtest Threads::Threads)
  target_compile_options(property_example PRIVATE -O0)
  set_target_properties(property_example PROPERTIES CXX_STANDARD 17
                                                    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
endif()
