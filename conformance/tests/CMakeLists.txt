if(NOT ASSAY_FULL)
  return()
endif()

foreach(name IN ITEMS floats misbehaving miscomputing slipping_conv testfloat_lines uncatalogued)
  add_executable(${name} backends/${name}.c)
  target_link_libraries(${name} PRIVATE assay_kit dep::xxhash m)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
endforeach()

file(GLOB held_back RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/held_back CONFIGURE_DEPENDS held_back/[0-9]*)
foreach(number IN LISTS held_back)
  file(GLOB sources held_back/${number}/*.c)
  add_executable(held_back_${number} ${sources})
  target_link_libraries(held_back_${number} PRIVATE assay_kit m)
  set_target_properties(held_back_${number} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
endforeach()

add_library(sabotage MODULE backends/sabotage.c)
set_target_properties(sabotage PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

# Built here only to be warned about and linted. Tests build them as the manual says.
file(GLOB_RECURSE templates CONFIGURE_DEPENDS ../templates/*.c)
add_library(examples OBJECT ../examples/my_sub.c backends/clobbering.c backends/ending.c backends/faulting.c backends/splitting.c proofs/dense.c
            backends/trespassing.c ../kit/host/trace.c ../kit/main/main.c ${templates})
target_link_libraries(examples PRIVATE assay_kit)
foreach(name IN ITEMS cmsis_nn esp_nn tflite_micro)
  file(GLOB sources CONFIGURE_DEPENDS ../adapters/${name}/*.c* stand_ins/${name}/*.c*)
  add_library(${name}_adapter OBJECT ${sources})
  target_link_libraries(${name}_adapter PRIVATE assay_kit)
  target_include_directories(${name}_adapter PRIVATE stand_ins/${name} ../adapters/${name})
  target_compile_definitions(${name}_adapter PRIVATE ARM_NN_ENABLE_F32=1)
  target_compile_options(${name}_adapter PRIVATE -O0)
endforeach()
add_library(embedding_examples OBJECT ../examples/embed/ask.cpp ../examples/embed/kernels_test.cpp)
target_link_libraries(embedding_examples PRIVATE assay::reference assay::gtest)
target_compile_definitions(embedding_examples PRIVATE MY_SUB="my_sub")
target_compile_options(embedding_examples PRIVATE -O0)
set_target_properties(embedding_examples PROPERTIES CXX_STANDARD 17)

# It needs clang, LLVM and QEMU, so it is no unit test.
add_executable(instructions_test instructions/instructions_test.cpp)
target_link_libraries(instructions_test PRIVATE assay_proof dep::gtest)
target_compile_definitions(instructions_test PRIVATE ASSAY_BUILD_TREE="${PROJECT_BINARY_DIR}")
target_compile_options(instructions_test PRIVATE -O0)
set_target_properties(instructions_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
add_test(NAME instructions COMMAND instructions_test WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
set_tests_properties(instructions PROPERTIES LABELS end-to-end ENVIRONMENT XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/cache)

file(GLOB modules CONFIGURE_DEPENDS test_*.py)
foreach(module IN LISTS modules)
  cmake_path(GET module STEM name)
  add_test(NAME ${name} COMMAND ${PYTEST} -q -p no:cacheprovider ${module})
  set_tests_properties(${name} PROPERTIES LABELS end-to-end
                       ENVIRONMENT "ASSAY_BUILD=${PROJECT_BINARY_DIR};XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/cache")
endforeach()
# Under tools/test --full it builds all of assay again, so it should not be the last to start.
set_tests_properties(test_embedding PROPERTIES COST 1000)
