# Copies to share/assay what is built on demand, against the MLIR or for the target that a run names,
# and what `assay init` writes.
set(patterns kit/* templates/* adapters/* backends/adapter/* backends/bare/* backends/simd/* backends/mlir/flatten/*
             backends/runtimes/* llvm/* known/* examples/* library/include/*)
list(TRANSFORM patterns PREPEND ${PROJECT_SOURCE_DIR}/conformance/)
file(GLOB_RECURSE shared RELATIVE ${PROJECT_SOURCE_DIR}/conformance CONFIGURE_DEPENDS ${patterns})
list(FILTER shared EXCLUDE REGEX "/benchmarks/|/[.]|/__pycache__/|[.]egg-info/|/python/build/|^kit/CMakeLists.txt")
list(APPEND shared backends/mlir/attribute_text.h)
set(copies ${PROJECT_BINARY_DIR}/share/assay/conformance)
# Those builds take every source that they find, so the copy of one that is gone must go too.
file(GLOB_RECURSE stale RELATIVE ${copies} ${copies}/*)
list(REMOVE_ITEM stale ${shared})
foreach(file IN LISTS stale)
  file(REMOVE ${copies}/${file})
endforeach()
foreach(file IN LISTS shared)
  configure_file(conformance/${file} ${copies}/${file} COPYONLY)
endforeach()
