# One function for each kind of target. A folder's sources are its *.cpp; its tests are in tests/.

# The build folder is laid out as an installed tree. The expression keeps a generator with several
# configurations from adding folders.
set(ASSAY_TREE $<1:${PROJECT_BINARY_DIR}>)

add_library(assay_base INTERFACE)
target_include_directories(assay_base INTERFACE ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR}/generated)
target_compile_definitions(assay_base INTERFACE ASSAY_VERSION="${PROJECT_VERSION}")

# A precompiled header for other targets to reuse.
function(assay_precompile name)
  set(source ${PROJECT_BINARY_DIR}/generated/${name}.cpp)
  file(CONFIGURE OUTPUT ${source} CONTENT "")
  add_library(${name} OBJECT EXCLUDE_FROM_ALL ${source})
  target_link_libraries(${name} PRIVATE assay_base dep::fmt)
  target_precompile_headers(${name} PRIVATE ${ARGN})
endfunction()

set(standard_headers <algorithm> <array> <chrono> <filesystem> <functional> <map> <memory> <optional>
                     <span> <sstream> <string> <variant> <vector>)
assay_precompile(assay_pch ${standard_headers})
assay_precompile(assay_cli_pch ${standard_headers} <fmt/format.h>)
# The commands are thin, and optimizing CLI11 and fmt in them would take a minute for nothing.
target_compile_options(assay_cli_pch PRIVATE -O0)
if(ASSAY_FULL)
  assay_precompile(assay_test_pch ${standard_headers} <gmock/gmock.h> <gtest/gtest.h> <rapidcheck.h>)
  # Tests are mostly templates of these frameworks, and optimizing those takes minutes.
  target_compile_options(assay_test_pch PRIVATE -O0)
  add_custom_target(assay_unit_tests)
endif()

function(assay_sources result)
  list(TRANSFORM ARGN APPEND /*.cpp OUTPUT_VARIABLE patterns)
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  # Most of a file's time goes to the standard library's templates, so a folder is compiled as one
  # unit. So are the ops of a dialect, a batch at a time, which keeps the rebuild of one op short.
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
    string(REGEX REPLACE "(/ops/[^/]+)/.*" "\\1" group ${folder})
    string(MAKE_C_IDENTIFIER ${group} group)
    cmake_path(GET source STEM stem)
    if("${folder}/${stem}" MATCHES "/ops/([^/]+/[^/]+)")
      list(APPEND ops_of_${group} ${CMAKE_MATCH_1})
      list(REMOVE_DUPLICATES ops_of_${group})
      list(FIND ops_of_${group} ${CMAKE_MATCH_1} position)
      math(EXPR batch "${position} / 8")
      string(APPEND group _${batch})
    endif()
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
  set(${result} ${sources} PARENT_SCOPE)
endfunction()

# Makes NAME.txt a string literal, for #include "NAME.inc".
function(assay_embed file)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  file(READ ${file} lines)
  cmake_path(GET file STEM name)
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/${name}.inc CONTENT "R\"(${lines})\"\n")
endfunction()

function(assay_speed_up name header)
  target_precompile_headers(${name} REUSE_FROM ${header})
  set_target_properties(${name} PROPERTIES UNITY_BUILD ${ASSAY_UNITY} UNITY_BUILD_MODE GROUP)
endfunction()

# assay_library(NAME FOLDERS ... LINKS ...)
function(assay_library name)
  cmake_parse_arguments(arg "" "" "FOLDERS;LINKS" ${ARGN})
  assay_sources(sources ${arg_FOLDERS})
  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} PUBLIC assay_base ${arg_LINKS})
  assay_speed_up(${name} assay_pch)
endfunction()

# assay_program(NAME PATH FOLDERS ... LINKS ...) leaves the program at PATH in the build folder.
function(assay_program name path)
  cmake_parse_arguments(arg "" "" "FOLDERS;LINKS" ${ARGN})
  assay_sources(sources ${arg_FOLDERS})
  add_executable(${name} ${sources})
  target_link_libraries(${name} PRIVATE assay_base ${arg_LINKS})
  assay_speed_up(${name} assay_pch)
  cmake_path(GET path PARENT_PATH folder)
  cmake_path(GET path FILENAME file)
  set_target_properties(${name} PROPERTIES OUTPUT_NAME ${file} RUNTIME_OUTPUT_DIRECTORY ${ASSAY_TREE}/${folder})
endfunction()

# assay_public_library(TARGET NAME LINKS ...) makes assay::NAME from this folder. It is shared and shows only
# include/, so its users need none of our dependencies' headers, and none of our names can clash with theirs.
function(assay_public_library target name)
  cmake_parse_arguments(arg "" "" "LINKS" ${ARGN})
  assay_sources(sources .)
  add_library(${target} SHARED ${sources})
  add_library(assay::${name} ALIAS ${target})
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
  target_compile_features(${target} INTERFACE cxx_std_17)
  target_link_libraries(${target} PRIVATE ${arg_LINKS})
  target_link_options(${target} PRIVATE LINKER:--exclude-libs,ALL)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME assay_${name} EXPORT_NAME ${name}
                        SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR} LIBRARY_OUTPUT_DIRECTORY ${ASSAY_TREE}/lib)
endfunction()

# assay_unit_tests(NAME FOLDERS ... LINKS ...): GoogleTest and RapidCheck, seeded. A folder stands for
# its tests/, unless it lies in tests/ itself.
function(assay_unit_tests name)
  cmake_parse_arguments(arg "" "" "FOLDERS;LINKS" ${ARGN})
  list(TRANSFORM arg_FOLDERS APPEND /tests)
  list(TRANSFORM arg_FOLDERS REPLACE "^(tests/.*)/tests$" "\\1")
  assay_sources(sources ${arg_FOLDERS})
  if(NOT ASSAY_FULL OR NOT sources)
    return()
  endif()
  add_executable(${name}_test ${sources})
  target_link_libraries(${name}_test PRIVATE assay_base ${arg_LINKS} dep::gmock dep::gtest dep::rapidcheck
                                             Threads::Threads)
  assay_speed_up(${name}_test assay_test_pch)
  set_target_properties(${name}_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  target_compile_options(${name}_test PRIVATE -O0)
  add_dependencies(assay_unit_tests ${name}_test)
  add_test(NAME ${name} COMMAND ${name}_test WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES LABELS unit ENVIRONMENT_MODIFICATION "RC_PARAMS=string_prepend:seed=1 ")
endfunction()
