add_subdirectory(simd)

assay_library(assay_mlir_tools FOLDERS mlir/tools LINKS assay_kit)
assay_program(assay_backend_mlir_simplify libexec/assay/mlir-simplify FOLDERS mlir/simplify LINKS assay_mlir_tools)
assay_program(assay_backend_mlir_tensors libexec/assay/mlir-tensors FOLDERS mlir/tensors
              LINKS assay_mlir_tools assay_mlir_text)

# mlir:flatten is built when a run asks for it, against the MLIR that the run names.
foreach(file IN ITEMS backends/mlir/attribute_text.h backends/mlir/flatten/CMakeLists.txt
                      backends/mlir/flatten/main.cpp kit/include/assay/kit.h kit/include/assay/host.h)
  configure_file(../${file} ${PROJECT_BINARY_DIR}/share/assay/conformance/${file} COPYONLY)
endforeach()

if(ASSAY_FULL)
  assay_program(assay_backend_eigen libexec/assay/eigen FOLDERS eigen LINKS assay_kit assay_opinions)
endif()
