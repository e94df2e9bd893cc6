if(ASSAY_FULL)
  assay_library(assay_opinions FOLDERS ${ASSAY_OP_FOLDERS} LINKS dep::eigen dep::gemmlowp)
  assay_unit_tests(opinions FOLDERS opinion LINKS assay_opinions assay_suite)
endif()
