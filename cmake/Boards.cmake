# Writes boards.inc, which tells `assay run --kernel` how the kit's cmake/targets.cmake builds for each
# board. So the two agree, and users of --kernel need no CMake.
set(targets ${CMAKE_CURRENT_LIST_DIR}/../conformance/kit/cmake/targets.cmake)

# That file picks a compiler, so each board is read in a CMake process of its own.
if(CMAKE_SCRIPT_MODE_FILE)
  cmake_minimum_required(VERSION 3.25)
  include(${targets})
  set(usual_stack_size ${ASSAY_STACK_SIZE})
  set(ASSAY_STACK_SIZE "{0}" CACHE STRING "For fmt to fill in" FORCE)
  include(${targets})
  list(TRANSFORM assay_definitions PREPEND -D)
  list(TRANSFORM assay_memory PREPEND -Wl,--defsym=)
  foreach(words IN ITEMS flags definitions memory)
    list(JOIN assay_${words} " " ${words})
  endforeach()
  list(JOIN assay_parts [[", "]] parts)
  string(CONFIGURE [[
{"@ASSAY_TARGET@", "@CMAKE_C_COMPILER@", @usual_stack_size@, "@flags@", "@definitions@", "@memory@", {"@parts@"}},]] row @ONLY)
  message("${row}")
  return()
endif()

set(rows "")
foreach(board IN ITEMS cortex-m0 cortex-m4 cortex-m55 rv32)
  execute_process(COMMAND ${CMAKE_COMMAND} -DASSAY_TARGET=${board} -P ${CMAKE_CURRENT_LIST_FILE} ERROR_VARIABLE row
                  COMMAND_ERROR_IS_FATAL ANY)
  string(APPEND rows "${row}")
endforeach()
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/boards.inc CONTENT "@rows@" @ONLY)
