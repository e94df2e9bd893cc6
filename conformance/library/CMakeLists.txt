assay_public_library(assay_public_reference reference LINKS assay_prover assay_format)

add_library(assay_gtest INTERFACE)
add_library(assay::gtest ALIAS assay_gtest)
target_include_directories(assay_gtest INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_compile_features(assay_gtest INTERFACE cxx_std_17)
target_compile_definitions(assay_gtest INTERFACE $<BUILD_INTERFACE:ASSAY_PROGRAM="$<TARGET_FILE:assay>">)
add_dependencies(assay_gtest assay)
set_target_properties(assay_gtest PROPERTIES EXPORT_NAME gtest)

assay_unit_tests(library FOLDERS . LINKS assay::reference)
