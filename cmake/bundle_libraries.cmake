# Runs after the rest is installed. It copies the libraries that the programs load to lib/assay, and
# the licences of all that the tree has of other projects to share/assay/licences.
cmake_policy(VERSION 3.25)

set(tree $ENV{DESTDIR}${CMAKE_INSTALL_PREFIX})
set(licences ${tree}/share/assay/licences)
file(MAKE_DIRECTORY ${tree}/lib/assay ${licences})

file(GLOB programs ${tree}/bin/assay ${tree}/libexec/assay/*)
file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${programs} RESOLVED_DEPENDENCIES_VAR libraries
     PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|pthread|rt|gcc_s|stdc[+][+])[.]so")

# These are compiled in.
set(packages libcli11-dev libflatbuffers-dev libxxhash-dev nlohmann-json3-dev)
if(EXISTS ${tree}/libexec/assay/eigen)
  list(APPEND packages libeigen3-dev libgemmlowp-dev)
endif()
if(EXISTS ${tree}/share/assay/firmware/cortex-m0-portable.elf)
  list(APPEND packages gcc-arm-none-eabi picolibc-arm-none-eabi)
endif()
if(EXISTS ${tree}/share/assay/firmware/rv32-portable.elf)
  list(APPEND packages gcc-riscv64-unknown-elf picolibc-riscv64-unknown-elf)
endif()

foreach(library IN LISTS libraries)
  cmake_path(GET library FILENAME name)
  file(COPY_FILE ${library} ${tree}/lib/assay/${name})
  execute_process(COMMAND patchelf --set-rpath $ORIGIN ${tree}/lib/assay/${name} COMMAND_ERROR_IS_FATAL ANY)
  execute_process(COMMAND dpkg-query --search */${name} OUTPUT_VARIABLE owner COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCH "^[^:]+" owner "${owner}")
  list(APPEND packages ${owner})
endforeach()

foreach(package IN LISTS packages)
  file(COPY_FILE /usr/share/doc/${package}/copyright ${licences}/${package})
endforeach()
# Those files refer to these for the whole texts.
file(GLOB texts /usr/share/common-licenses/*)
file(MAKE_DIRECTORY ${licences}/common-licenses)
foreach(text IN LISTS texts)
  cmake_path(GET text FILENAME name)
  file(COPY_FILE ${text} ${licences}/common-licenses/${name})
endforeach()
execute_process(COMMAND dpkg-query --show [[--showformat=${Package}: source package ${source:Package} ${source:Version}\n]]
                        ${packages} OUTPUT_FILE ${licences}/SOURCES COMMAND_ERROR_IS_FATAL ANY)
