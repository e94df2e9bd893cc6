assay_library(assay_reports FOLDERS . LINKS assay_format)
# Each runs once, and is slow to optimize.
set_source_files_properties(explanation.cpp text_report.cpp PROPERTIES COMPILE_OPTIONS -O0 SKIP_PRECOMPILE_HEADERS ON)
