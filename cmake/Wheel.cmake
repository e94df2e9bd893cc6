# What a wheel has besides the installed tree.
install(PROGRAMS conformance/python/assay-python DESTINATION ${SKBUILD_SCRIPTS_DIR})
# A wheel cannot hold a link, so the manual lies beside the folder conformance that it names.
install(DIRECTORY docs DESTINATION share/assay)
install(FILES README.md CHANGELOG.md DESTINATION share/assay)

# Only dpkg can tell us a library's licence. Elsewhere the wheel uses the libraries where they are.
find_program(DPKG_QUERY dpkg-query)
if(DPKG_QUERY AND ASSAY_z3_LIBRARY MATCHES "^/usr/lib/")
  install(SCRIPT cmake/bundle_libraries.cmake)
endif()
