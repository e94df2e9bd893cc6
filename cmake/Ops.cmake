# Each line DIALECT/OP of the manifest names a folder under reference/ops, vectors/ops and oracle/ops.

set(manifest ${PROJECT_SOURCE_DIR}/reference/ops/manifest.txt)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${manifest})
file(STRINGS ${manifest} ops)
list(TRANSFORM ops PREPEND ops/ OUTPUT_VARIABLE ASSAY_OP_FOLDERS)

list(TRANSFORM ops REPLACE "(.+)/(.+)" "X(\\1, \\2)" OUTPUT_VARIABLE calls)
list(JOIN calls " " calls)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/op_manifest.h
     CONTENT "#pragma once\n#define ASSAY_EACH_OP(X) ${calls}\n")
