# The archive has a member for each op and one for the POSIX port, so a backend links only its own.
file(GLOB sources CONFIGURE_DEPENDS src/*.c src/ops/*.c host/*.c)
add_library(assay_kit STATIC ${sources})
target_include_directories(assay_kit PUBLIC include)
target_compile_options(assay_kit PRIVATE -pedantic)
set_target_properties(assay_kit PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
                                           POSITION_INDEPENDENT_CODE ON)
