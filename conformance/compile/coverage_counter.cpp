#include "conformance/compile/coverage_counter.h"

#include <regex>
#include <sstream>

#include "conformance/launch/installation.h"
#include "reports/record/wording.h"

namespace assay {
namespace {

namespace fs = std::filesystem;

// Each version of gcc has its own, named as the compiler is.
std::string gcov_of(const Toolchain& toolchain) {
  if (toolchain.is_clang) return toolchain.companion("llvm-cov") + " gcov";
  const std::string version = output_of(toolchain.linker + " -dumpversion");
  const std::string own = "gcov-" + version.substr(0, version.find_first_of(".\n"));
  return find_program(own).empty() ? toolchain.companion("gcov") : own;
}

bool is_the_users(const std::string& path) {
  return !path.starts_with("/usr/include/") && !path.starts_with("/usr/lib/") &&
         !path.starts_with(shared_source("").string());
}

// The text of gcov -b -c. It repeats the lines of a template for each instance, after their sum.
SourceCoverage read_gcov(const std::string& listing) {
  static const std::regex kLine(R"( *([0-9]+|#+|=+|-)\*?: *([0-9]+):\s*)");
  static const std::regex kBranch(R"(branch +[0-9]+ (?:taken ([0-9]+)|never executed).*)");
  SourceCoverage coverage;
  std::string path;
  LineCoverage* line = nullptr;
  std::istringstream rows(listing);
  for (std::string row; std::getline(rows, row);) {
    std::smatch parts;
    if (line && !row.ends_with("(throw)") && std::regex_match(row, parts, kBranch))
      line->branches.push_back(parts[1].matched ? std::stoull(parts[1]) : 0);
    if (!std::regex_search(row, parts, kLine, std::regex_constants::match_continuous)) continue;
    std::string source = parts.suffix();
    source.erase(source.find_last_not_of(" \t\r") + 1);
    if (parts[2] == "0" && source.starts_with("Source:"))
      path = fs::path(source.substr(7)).lexically_normal();
    line = nullptr;
    if (parts[1] == "-" || !is_the_users(path)) continue;
    line = &coverage[path][std::stoull(parts[2])];
    line->runs =
        std::max<std::uint64_t>(line->runs, std::strtoull(parts.str(1).c_str(), nullptr, 10));
    line->source = std::move(source);
  }
  return coverage;
}

}  // namespace

CoverageCounter::CoverageCounter(const KernelBuild& build)
    : gcov_(gcov_of(build.toolchain())), counter_(build.counter()) {
  output_of(gcov_ + " --version");  // rather than fail after the run
}

std::vector<std::string> CoverageCounter::arguments() const {
  return {find_program("env"), "GCOV_PREFIX=" + counts_.path().string(), "GCOV_PREFIX_STRIP=999",
          counter_.program};
}

SourceCoverage CoverageCounter::read() const {
  SourceCoverage coverage;
  for (fs::path notes : counter_.objects) {
    if (!fs::exists(notes.replace_extension(".gcno"))) continue;  // assembly
    fs::copy(notes, counts_.path(), fs::copy_options::overwrite_existing);
    add(coverage, read_gcov(output_of(
                      text("LC_ALL=C ", gcov_, " -b -c -t ", counts_.quoted(notes.filename())))));
  }
  return coverage;
}

}  // namespace assay
