# A project of its own, since assay builds it against whichever MLIR a run asks for.
cmake_minimum_required(VERSION 3.20)
project(assay_mlir_flatten LANGUAGES C CXX)

find_package(MLIR REQUIRED CONFIG NO_DEFAULT_PATH PATHS ${MLIR_TREE}/lib/cmake/mlir)
cmake_path(SET root NORMALIZE ${CMAKE_CURRENT_SOURCE_DIR}/../../../..)
add_executable(mlir-flatten main.cpp)
target_compile_features(mlir-flatten PRIVATE cxx_std_20)
target_compile_options(mlir-flatten PRIVATE -O1 $<$<NOT:$<BOOL:${LLVM_ENABLE_RTTI}>>:-fno-rtti>)
target_include_directories(mlir-flatten PRIVATE ${root} ${root}/conformance/kit/include)
target_include_directories(mlir-flatten SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS} ${MLIR_INCLUDE_DIRS})
target_link_libraries(mlir-flatten PRIVATE ${ASSAY_KIT} MLIRAsmParser MLIRIR MLIRSupport)
