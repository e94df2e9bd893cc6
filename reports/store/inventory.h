// The files that the report in a folder consists of, which the next report may replace.
#pragma once

#include <array>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace assay {

// Of the file that may lie beside that of a failure, for the tool under test.
inline constexpr std::array kReproducerExtensions{".mlir", ".tflite", ".circle"};

inline constexpr const char* kInventoryName = ".assay-files";
inline constexpr const char* kReportName = "report.json";
inline constexpr const char* kRequirementsName = "require.jsonl";
inline constexpr const char* kKnownListName = "known.jsonl";

// By name, each file's SHA-256, or nothing where that was not recorded.
using Inventory = std::map<std::string, std::string>;

// A download often loses hidden files. The report itself then says which files are its own.
Inventory read_inventory(const std::filesystem::path& folder);
// The reports that the folder's overview sets side by side. Empty if it holds no overview.
std::vector<std::string> folders_under_overview(const std::filesystem::path& folder);

std::string inventory_lines(const Inventory& files);

// Whether a name that a report gives leads to a file in its own folder.
bool stays_inside(const std::string& name);

}  // namespace assay
