# Generated while configuring, so that the linter, which builds nothing, finds the header too.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS model.fbs)
set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
execute_process(COMMAND ${FLATC} --cpp -o ${generated}/new ${CMAKE_CURRENT_SOURCE_DIR}/model.fbs
                COMMAND_ERROR_IS_FATAL ANY)
file(COPY_FILE ${generated}/new/model_generated.h ${generated}/model_generated.h ONLY_IF_DIFFERENT)

assay_library(assay_graphs FOLDERS . LINKS assay_reference dep::flatbuffers)
target_include_directories(assay_graphs SYSTEM PRIVATE ${generated})
