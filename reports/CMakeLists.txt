assay_library(assay_reports FOLDERS . LINKS assay_format)
