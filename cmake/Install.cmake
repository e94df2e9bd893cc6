# The program finds everything from its own place, so the tree has one layout and may be moved.
include(CMakePackageConfigHelpers)

install(TARGETS assay assay_kit assay_public_reference assay_property assay_gtest EXPORT assay
        RUNTIME DESTINATION bin LIBRARY DESTINATION lib ARCHIVE DESTINATION lib INCLUDES DESTINATION include)
foreach(backend IN ITEMS simd fault eigen xnnpack mlir_opt mlir_simplify mlir_tensors)
  if(TARGET assay_backend_${backend})
    install(TARGETS assay_backend_${backend} RUNTIME DESTINATION libexec/assay)
  endif()
endforeach()
install(DIRECTORY conformance/kit/include conformance/library/include fuzz/property/include DESTINATION .)

install(DIRECTORY ${PROJECT_BINARY_DIR}/share/assay/conformance DESTINATION share/assay)
install(DIRECTORY vectors/smoke DESTINATION share/assay/vectors)
install(PROGRAMS tools/slurm DESTINATION bin RENAME assay-slurm)
install(FILES tools/assay/completion/assay.bash DESTINATION share/bash-completion/completions RENAME assay)
install(FILES tools/assay/completion/assay.zsh DESTINATION share/zsh/vendor-completions RENAME _assay)

install(EXPORT assay NAMESPACE assay:: DESTINATION lib/cmake/assay FILE assayTargets.cmake)
write_basic_package_version_file(assayConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/assayConfig.cmake conformance/kit/cmake/test.cmake ${PROJECT_BINARY_DIR}/assayConfigVersion.cmake
        DESTINATION lib/cmake/assay)
