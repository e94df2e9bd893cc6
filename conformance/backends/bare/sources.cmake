# Given BARE_VARIANT (portable, dsp, helium or rvv), sets BARE_SOURCES and BARE_OPTIONS.
# NAME_VARIANT.c is built only for that variant, and there takes the place of NAME_portable.c.

if(NOT BARE_VARIANT MATCHES "^(portable|dsp|helium|rvv)$")
  message(FATAL_ERROR "BARE_VARIANT is '${BARE_VARIANT}', not portable, dsp, helium or rvv")
endif()

set(bare ${CMAKE_CURRENT_LIST_DIR})
file(GLOB bare_files RELATIVE ${bare} CONFIGURE_DEPENDS ${bare}/routines/*.c ${bare}/ops/*/*/*.c)
set(BARE_SOURCES ${bare_files})
list(FILTER BARE_SOURCES EXCLUDE REGEX "(/adapter|_dsp|_helium|_rvv)[.]c$")
foreach(file IN LISTS bare_files)
  if(file MATCHES "(.*)_${BARE_VARIANT}[.]c$")
    list(REMOVE_ITEM BARE_SOURCES ${CMAKE_MATCH_1}_portable.c)
    list(APPEND BARE_SOURCES ${file})
  endif()
endforeach()
list(TRANSFORM BARE_SOURCES PREPEND ${bare}/)

# The adapters are tiny, so they are compiled with the list of ops. Their static names must differ.
set(bare_adapters ${bare_files})
list(FILTER bare_adapters INCLUDE REGEX "/adapter[.]c$")
foreach(adapter IN LISTS bare_adapters)
  string(REGEX REPLACE "ops/(.*)/(.*)/adapter[.]c" "BARE_\\1_\\2_ENTRIES" entries ${adapter})
  string(TOUPPER ${entries} entries)
  string(APPEND bare_includes "#include \"${adapter}\"\n")
  string(APPEND bare_entries "    ${entries}\n")
endforeach()
configure_file(${bare}/ops.c.in ops.c @ONLY)
list(APPEND BARE_SOURCES ${CMAKE_CURRENT_BINARY_DIR}/ops.c)

string(TOUPPER "-DBARE_${BARE_VARIANT}" BARE_OPTIONS)
if(BARE_VARIANT STREQUAL helium AND NOT CMAKE_C_COMPILER_ID MATCHES Clang)
  # gcc 12 takes a predicated store for a whole one, and drops earlier stores to that address.
  list(APPEND BARE_OPTIONS -fno-dse)
endif()
