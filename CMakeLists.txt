cmake_minimum_required(VERSION 3.25)
project(assay VERSION 0.1.0 LANGUAGES C CXX)

set(ASSAY_TESTS AUTO CACHE STRING
    "Build the tests, the benchmarks and the backend eigen: ON, OFF, or AUTO if their packages are there")
option(ASSAY_SANITIZE "Build with ASan and UBSan" OFF)
option(ASSAY_WERROR "Treat warnings as errors" OFF)

include(cmake/Flags.cmake)
include(cmake/Packages.cmake)
include(cmake/Targets.cmake)
include(cmake/Ops.cmake)

# In the order of their rows: each links only to those above it.
add_subdirectory(conformance/kit)
add_subdirectory(reference)
add_subdirectory(vectors/format)
add_subdirectory(reports)
add_subdirectory(fuzz)
add_subdirectory(vectors/model)
add_subdirectory(oracle)
add_subdirectory(conformance/runner)
add_subdirectory(conformance/backends)
add_subdirectory(vectors/suite)
add_subdirectory(vectors/export)
add_subdirectory(fuzz/campaign)
add_subdirectory(conformance/cli)
add_subdirectory(conformance/property)
add_subdirectory(conformance/tests)
