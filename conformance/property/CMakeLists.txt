# For a user's own tests. It exposes only include/, and finds the built-in backends in this build.
add_library(assay_property STATIC subject.cpp)
add_library(assay::property ALIAS assay_property)
target_include_directories(assay_property PUBLIC include)
target_compile_features(assay_property INTERFACE cxx_std_17)
target_compile_definitions(assay_property PRIVATE ASSAY_PREFIX="${PROJECT_BINARY_DIR}")
target_link_libraries(assay_property PRIVATE assay_campaign)
add_dependencies(assay_property assay_backend_fault assay_backend_simd)

if(ASSAY_FULL)
  add_executable(property_example ../examples/property_test.cpp)
  target_link_libraries(property_example PRIVATE assay::property dep::rapidcheck dep::gtest Threads::Threads)
  target_compile_options(property_example PRIVATE -O0)
  set_target_properties(property_example PROPERTIES CXX_STANDARD 17
                                                    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
endif()
