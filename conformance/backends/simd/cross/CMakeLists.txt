# The backend `simd` as a static program for another processor, left at FOLDER/backend:
#   cmake -S . -B FOLDER -DASSAY_ISA=neon|sve && cmake --build FOLDER
# It is built from a copy of conformance/kit and conformance/backends, so it may use nothing else.
cmake_minimum_required(VERSION 3.25)

if(ASSAY_ISA STREQUAL "neon")
  set(architecture armv8-a)
elseif(ASSAY_ISA STREQUAL "sve")
  set(architecture armv8.2-a+sve)
else()
  message(FATAL_ERROR "Give -DASSAY_ISA=neon or -DASSAY_ISA=sve")
endif()

find_program(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)
find_program(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)
if(NOT CMAKE_C_COMPILER OR NOT CMAKE_CXX_COMPILER)
  message(FATAL_ERROR "Missing packages. On Debian:\n  sudo apt-get install g++-aarch64-linux-gnu\n")
endif()
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
project(assay_simd_cross LANGUAGES C CXX)

find_path(highway_folder hwy/highway.h)
find_path(xxhash_folder xxhash.h)
if(NOT highway_folder OR NOT xxhash_folder)
  message(FATAL_ERROR "Missing packages. On Debian:\n  sudo apt-get install libhwy-dev libxxhash-dev\n")
endif()

# These two lie among the host's other headers, which would hide the target's.
set(borrowed ${PROJECT_BINARY_DIR}/borrowed)
file(MAKE_DIRECTORY ${borrowed})
file(CREATE_LINK ${highway_folder}/hwy ${borrowed}/hwy SYMBOLIC)
file(CREATE_LINK ${xxhash_folder}/xxhash.h ${borrowed}/xxhash.h SYMBOLIC)

include(../ops.cmake)

set(kit ../../../kit)
file(GLOB sources CONFIGURE_DEPENDS ${kit}/src/*.c ${kit}/src/ops/*.c ${kit}/host/stdio_port.c)
add_executable(backend main.cpp ../digest/digest.cpp ${simd_sources} ${sources})
set_target_properties(backend PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF CXX_STANDARD 20 UNITY_BUILD ON
                                         UNITY_BUILD_MODE GROUP)
target_include_directories(backend PRIVATE ${kit}/include ../../../.. ${PROJECT_BINARY_DIR}/generated)
target_include_directories(backend SYSTEM PRIVATE ${borrowed})
target_compile_definitions(backend PRIVATE HWY_COMPILE_ONLY_STATIC ASSAY_DIGEST_NAME=digest_baseline)
# A fused multiply-add would change the parameters that are derived from scales.
target_compile_options(backend PRIVATE -march=${architecture} -O2 -ffp-contract=off)
set_source_files_properties(../digest/digest.cpp PROPERTIES COMPILE_OPTIONS -O3)
target_link_options(backend PRIVATE -static)
