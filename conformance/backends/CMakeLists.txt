# `assay prove` runs mlir-opt through it too.
assay_library(assay_mlir_tools FOLDERS mlir/tools mlir/passes LINKS assay_kit)

if(NOT ASSAY_BACKENDS)
  return()
endif()

add_subdirectory(simd)

assay_program(assay_backend_fault libexec/assay/fault FOLDERS fault LINKS assay_faults assay_kit)

assay_program(assay_backend_mlir_opt libexec/assay/mlir-opt-passes FOLDERS mlir/opt LINKS assay_mlir_tools)
assay_program(assay_backend_mlir_simplify libexec/assay/mlir-simplify FOLDERS mlir/simplify LINKS assay_mlir_tools)
assay_program(assay_backend_mlir_tensors libexec/assay/mlir-tensors FOLDERS mlir/tensors
              LINKS assay_mlir_tools assay_mlir_text)

if(TARGET assay_opinions)
  assay_program(assay_backend_eigen libexec/assay/eigen FOLDERS eigen LINKS assay_kit assay_opinions)
endif()
if(ASSAY_XNNPACK_API)
  assay_library(assay_xnnpack FOLDERS xnnpack/${ASSAY_XNNPACK_API} LINKS assay_kit dep::xnnpack dep::pthreadpool)
  assay_program(assay_backend_xnnpack libexec/assay/xnnpack FOLDERS xnnpack LINKS assay_xnnpack)
endif()

if(ASSAY_FIRMWARE)
  include(firmware.cmake)
endif()
