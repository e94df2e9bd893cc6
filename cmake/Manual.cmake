# Installs the manual, except in a wheel.
install(DIRECTORY docs DESTINATION share/doc/assay)
# The manual links to these headers, and to files under conformance/.
install(DIRECTORY fuzz/property/include DESTINATION share/doc/assay/fuzz/property)
set(link ${PROJECT_BINARY_DIR}/links/conformance)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/links)
file(CREATE_LINK ../../assay/conformance ${link} SYMBOLIC)
install(FILES README.md CHANGELOG.md CONTRIBUTING.md LICENSE ${link} DESTINATION share/doc/assay)
install(FILES LICENSE DESTINATION share/doc/assay RENAME copyright)
