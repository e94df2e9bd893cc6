# Each line DIALECT/OP of the manifest is an op. As a rule, a file in reference/ops/DIALECT declares it.
# One that fits no pattern has a folder there, and fills in its descriptor by hand.

set(manifest ${PROJECT_SOURCE_DIR}/reference/ops/manifest.txt)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${manifest})
file(STRINGS ${manifest} ops)
list(TRANSFORM ops PREPEND ops/ OUTPUT_VARIABLE ASSAY_OP_FOLDERS)
list(TRANSFORM ASSAY_OP_FOLDERS REPLACE "/[^/]+$" "" OUTPUT_VARIABLE ASSAY_DIALECT_FOLDERS)
list(REMOVE_DUPLICATES ASSAY_DIALECT_FOLDERS)

set(all "")
set(declared "")
foreach(op IN LISTS ops)
  string(REPLACE "/" ", " arguments ${op})
  string(APPEND all " X(${arguments})")
  if(NOT EXISTS ${PROJECT_SOURCE_DIR}/reference/ops/${op}/descriptor.cpp)
    string(APPEND declared " X(${arguments})")
  endif()
endforeach()
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/op_manifest.h
     CONTENT "#pragma once\n#define ASSAY_EACH_OP(X)${all}\n#define ASSAY_EACH_DECLARED_OP(X)${declared}\n")

# Writes a header whose MACRO(X) calls X(DIALECT, OP) for each of these folders that has sources.
function(assay_list_ops_with_sources header macro)
  set(calls "")
  foreach(folder IN LISTS ARGN)
    assay_sources(sources ${folder})
    if(sources)
      string(REGEX REPLACE "ops/([^/]+)/([^/]+).*" " X(\\1, \\2)" call ${folder})
      string(APPEND calls "${call}")
    endif()
  endforeach()
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/${header} CONTENT "#pragma once\n#define ${macro}(X)${calls}\n")
endfunction()
