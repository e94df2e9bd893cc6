# XNNPACK has no version number, and its API keeps changing. ASSAY_XNNPACK_API becomes the folder of
# conformance/backends/xnnpack whose calls compile and link against the one that was found, or empty.

function(assay_choose_xnnpack_api)
  file(GLOB sources ${PROJECT_SOURCE_DIR}/conformance/backends/xnnpack/api_*/library.cpp)
  set(header ${ASSAY_xnnpack_INCLUDE_DIR}/xnnpack.h)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
  # Trying takes seconds, so a match is kept until the library changes.
  file(SHA256 ${header} hash)
  if(ASSAY_XNNPACK_API AND ASSAY_XNNPACK_TRIED STREQUAL "${hash} ${ASSAY_XNNPACK_LIBRARY}")
    return()
  endif()
  set(ASSAY_XNNPACK_TRIED "${hash} ${ASSAY_XNNPACK_LIBRARY}" CACHE INTERNAL "")
  set(ASSAY_XNNPACK_API "" CACHE INTERNAL "")
  foreach(source IN LISTS sources)
    try_compile(fits SOURCES ${source} SOURCE_FROM_CONTENT main.cpp "int main() {}\n" NO_CACHE CXX_STANDARD 20
                CMAKE_FLAGS "-DINCLUDE_DIRECTORIES=${PROJECT_SOURCE_DIR};${PROJECT_SOURCE_DIR}/conformance/kit/include"
                LINK_LIBRARIES dep::xnnpack dep::pthreadpool)
    if(fits)
      string(REGEX REPLACE ".*/(api_[^/]*)/library.cpp$" "\\1" api ${source})
      set(ASSAY_XNNPACK_API ${api} CACHE INTERNAL "")
      return()
    endif()
  endforeach()
  message(WARNING "${header} has an API that assay does not know, so the backend xnnpack and the benchmarks are "
                  "left out. It knows the packages of Debian 12 and 13.")
endfunction()

if(TARGET dep::xnnpack AND TARGET dep::pthreadpool)
  assay_choose_xnnpack_api()
else()
  set(ASSAY_XNNPACK_API "" CACHE INTERNAL "")
endif()
