#include "conformance/starter/templates.h"

#include <algorithm>
#include <sstream>

#include "conformance/launch/installation.h"
#include "reference/core/text.h"
#include "vectors/format/files.h"

namespace assay {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> if_in_kit(std::string_view folder, std::string_view op,
                                   std::string_view extension) {
  std::string stem(op);
  std::ranges::replace(stem, '.', '_');
  const std::string name = text(folder, stem, extension);
  return fs::exists(shared_source("kit") / name) ? std::vector{name} : std::vector<std::string>{};
}

// Empty unless the line includes a header of the kit.
fs::path included_by(const std::string& line, const fs::path& file) {
  const std::string_view directive = "#include ";
  if (!line.starts_with(directive)) return {};
  const std::string name = line.substr(directive.size() + 1, line.size() - directive.size() - 2);
  if (name.starts_with("assay/")) return shared_source("kit/include") / name;
  return line.ends_with('"') ? file.parent_path() / name : fs::path();
}

}  // namespace

std::string fill_template(const std::string& name,
                          const std::map<std::string, std::string>& values) {
  std::istringstream parts(read_file(shared_source("templates") / name));
  std::string filled;
  bool is_name = false;
  for (std::string part; std::getline(parts, part, '@'); is_name = !is_name)
    filled += is_name ? values.at(part) : part;
  return filled;
}

std::string Amalgam::of(const fs::path& file) {
  if (!included_.insert(file.lexically_normal()).second) return "";
  std::istringstream lines(read_file(file));
  std::string joined;
  for (std::string line; std::getline(lines, line);) {
    const fs::path header = included_by(line, file);
    joined += header.empty() ? line + '\n' : of(header);
  }
  return joined;
}

std::string Amalgam::of_kit(const std::vector<std::string>& names) {
  std::string joined;
  for (const std::string& name : names) joined += of(shared_source("kit") / name);
  return joined;
}

std::vector<std::string> decoder_source(std::string_view op) {
  return if_in_kit("src/ops/", op, ".c");
}
std::vector<std::string> decoder_header(std::string_view op) {
  return if_in_kit("include/assay/", op, ".h");
}

}  // namespace assay
