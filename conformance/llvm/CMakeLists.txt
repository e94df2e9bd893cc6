# A project of its own, which assay builds when a proof first needs it.
cmake_minimum_required(VERSION 3.20)
project(assay_llvm_reader LANGUAGES CXX)

cmake_path(SET root NORMALIZE ${CMAKE_CURRENT_SOURCE_DIR}/../..)
find_library(llvm LLVM PATHS ${LLVM_TREE}/lib NO_DEFAULT_PATH REQUIRED)
add_executable(read-ir main.cpp function_reader.cpp module_reader.cpp)
set_target_properties(read-ir PROPERTIES UNITY_BUILD ON)
target_compile_features(read-ir PRIVATE cxx_std_20)
target_include_directories(read-ir PRIVATE ${root})
target_include_directories(read-ir SYSTEM PRIVATE ${LLVM_TREE}/include)
target_link_libraries(read-ir PRIVATE ${llvm})
