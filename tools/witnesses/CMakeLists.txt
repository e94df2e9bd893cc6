if(ASSAY_FULL)
  assay_program(assay_witnesses tools/assay-witnesses FOLDERS . LINKS assay_generators)
  add_test(NAME stored_witnesses_are_fresh
           COMMAND sh -c "\"$0\" | diff \"$1\" -" $<TARGET_FILE:assay_witnesses>
                   ${PROJECT_SOURCE_DIR}/vectors/derived/elementwise/witnesses.txt)
  set_tests_properties(stored_witnesses_are_fresh PROPERTIES LABELS slow)
endif()
