assay_library(assay_reports FOLDERS . html LINKS assay_format assay_families)
# Each runs once, and is slow to optimize.
set_source_files_properties(explanation.cpp group_text.cpp html/page.cpp junit.cpp markdown.cpp merge.cpp
                            stored_report.cpp text_report.cpp PROPERTIES COMPILE_OPTIONS -O0 SKIP_PRECOMPILE_HEADERS ON)
