assay_library(assay_reports FOLDERS record render render/html store LINKS assay_format assay_frame)
