#include "reports/store/inventory.h"

#include <sstream>

#include "reference/core/error.h"
#include "reports/store/requirements.h"
#include "reports/store/stored_report.h"
#include "vectors/format/files.h"

namespace assay {
namespace {

namespace fs = std::filesystem;

// A line is "SHA-256  NAME" or "NAME".
Inventory listed_in(const fs::path& list) {
  Inventory files;
  const auto input = open_for_reading(list);
  for (std::string line; std::getline(*input, line);) {
    std::string sha256;
    std::string name;
    std::istringstream(line) >> sha256 >> name;
    if (name.empty()) name.swap(sha256);
    files[name] = sha256;
  }
  return files;
}

// The first release did not list them under "files".
void add_files_of_failures(Json report, const fs::path& folder, Inventory& files) {
  const auto add = [&](Json holder) {
    const auto file = holder.find("file");
    const std::string name(file ? file->string("file") : "");
    if (!name.ends_with(".jsonl")) return;
    files.try_emplace(name);
    for (const char* extension : kReproducerExtensions) {
      const std::string reproducer = fs::path(name).replace_extension(extension);
      if (fs::exists(folder / reproducer)) files.try_emplace(reproducer);
    }
  };
  report.at("failures").for_each("failures", add);
  report.at("groups").for_each("groups", [&](Json group) { add(group.at("smallest")); });
  files[kRequirementsName] = sha256_of_bytes(pinned_requirements(StoredReport(folder).read()));
}

Inventory named_by_the_report(const fs::path& folder) {
  JsonReader reader(folder / kReportName, kMaxReportBytes);
  const std::optional<Json> report = reader.next(kMaxReportBytes);
  if (!report || !report->find("report_version") || !report->find("assay")) return {};
  Inventory files{{kReportName, ""}};
  if (const auto listed = report->find("files")) {
    for (const auto& [name, sha256] : listed->members())
      files[std::string(name)] = sha256.string("files");
  } else if (!report->find("reports")) {
    add_files_of_failures(*report, folder, files);
  }
  for (const auto& [page, mark] : {std::pair{"junit.xml", R"( package="assay" )"},
                                   {"summary.md", "# assay: "},
                                   {"index.html", "<title>assay: "}}) {
    if (fs::is_regular_file(folder / page) &&
        read_file(folder / page).find(mark) != std::string::npos)
      files[page] = "";
  }
  return files;
}

}  // namespace

Inventory read_inventory(const fs::path& folder) {
  Inventory files;
  if (fs::exists(folder / kInventoryName)) {
    files = listed_in(folder / kInventoryName);
  } else if (fs::is_regular_file(folder / kReportName)) {
    try {
      files = named_by_the_report(folder);
    } catch (const Error&) {
      return {};  // some other program's, which is then not replaced
    }
  }
  std::erase_if(files,
                [](const auto& file) { return file.first.empty() || !stays_inside(file.first); });
  return files;
}

Words folders_under_overview(const fs::path& folder) {
  Words folders;
  // A report that has a list of requirements is no overview, and may be large.
  const Inventory files = read_inventory(folder);
  if (!files.contains(kReportName) || files.contains(kRequirementsName) ||
      !fs::exists(folder / kReportName))
    return folders;
  JsonReader reader(folder / kReportName, kMaxReportBytes);
  const std::optional<Json> report = reader.next(kMaxReportBytes);
  if (const auto listed = report ? report->find("reports") : std::nullopt)
    listed->for_each("reports", [&](Json name) { folders.emplace_back(name.string("reports")); });
  std::erase_if(folders, [&](const std::string& name) {
    return name.empty() || !stays_inside(name) || !fs::is_directory(folder / name);
  });
  return folders;
}

std::string inventory_lines(const Inventory& files) {
  std::string lines;
  for (const auto& [name, sha256] : files) lines += text(sha256, "  ", name, "\n");
  return lines;
}

bool stays_inside(const std::string& name) {
  return !name.starts_with('/') && name.find("..") == std::string::npos;
}

}  // namespace assay
