// The values of --format.
#pragma once

#include <array>
#include <memory>
#include <string_view>

#include "conformance/starter/c_arrays.h"
#include "vectors/export/exporter.h"

namespace assay::cli {

struct ExportFormat {
  std::string_view name;
  std::unique_ptr<Exporter> (*make)();
};

inline constexpr std::array kExportFormats{
    ExportFormat{"jsonl", jsonl_exporter},  ExportFormat{"c", c_exporter},
    ExportFormat{"mlir", mlir_exporter},    ExportFormat{"testfloat", testfloat_exporter},
    ExportFormat{"npy", npy_exporter},      ExportFormat{"tflite", tflite_exporter},
    ExportFormat{"circle", circle_exporter}};

}  // namespace assay::cli
