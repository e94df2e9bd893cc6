# Each folder ops/DIALECT/OP is an op, and defines `assay_op DIALECT_OP()`. This sets simd_sources,
# and lists the ops in generated/simd_ops.h. It serves the cross build too.
set(simd ${CMAKE_CURRENT_LIST_DIR})
file(GLOB simd_sources CONFIGURE_DEPENDS ${simd}/backend.cpp ${simd}/routines/*.cpp ${simd}/routines/*/*.cpp
     ${simd}/ops/*/*/*.cpp)

# Most sources are short and share their headers, so they are compiled as one unit, and their private
# names must differ. Those that Highway includes again stay apart.
foreach(source IN LISTS simd_sources)
  file(STRINGS ${source} repeats REGEX "hwy/foreach_target.h")
  if(NOT repeats)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP simd)
  endif()
endforeach()

file(GLOB simd_ops RELATIVE ${simd}/ops CONFIGURE_DEPENDS ${simd}/ops/*/*/adapter.cpp)
list(TRANSFORM simd_ops REPLACE "(.+)/(.+)/adapter.cpp" "X(\\1_\\2)")
list(JOIN simd_ops " " simd_ops)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/simd_ops.h
     CONTENT "#pragma once\n#define ASSAY_EACH_SIMD_OP(X) ${simd_ops}\n")
