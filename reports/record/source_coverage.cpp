#include "reports/record/source_coverage.h"

#include <algorithm>

#include "reference/core/text.h"
#include "reports/record/wording.h"

namespace assay {
namespace {

std::uint64_t missed_branches(const LineCoverage& line) {
  return std::ranges::count(line.branches, 0);
}

}  // namespace

bool LineCoverage::is_whole() const { return runs > 0 && missed_branches(*this) == 0; }

void add(SourceCoverage& whole, const SourceCoverage& part) {
  for (const auto& [path, lines] : part) {
    for (const auto& [number, more] : lines) {
      LineCoverage& line = whole[path][number];
      line.runs += more.runs;
      line.branches.resize(std::max(line.branches.size(), more.branches.size()));
      for (std::size_t i = 0; i < more.branches.size(); ++i) line.branches[i] += more.branches[i];
      if (line.source.empty()) line.source = more.source;
    }
  }
}

void CoverageSum::add(const FileCoverage& file) {
  for (const auto& [number, line] : file) {
    ++lines;
    lines_reached += line.runs > 0 ? 1 : 0;
    branches += line.branches.size();
    branches_taken += line.branches.size() - missed_branches(line);
  }
}

std::string CoverageSum::in_words() const {
  std::string of_lines = text(with_commas(lines_reached), " of ", counted(lines, "line"));
  if (branches == 0) return of_lines;
  return text(of_lines, " and ", with_commas(branches_taken), " of ", with_commas(branches),
              branches == 1 ? " branch" : " branches");
}

CoverageSum sum_of(const SourceCoverage& coverage) {
  CoverageSum sum;
  for (const auto& [path, file] : coverage) sum.add(file);
  return sum;
}

std::string what_is_missed(const LineCoverage& line) {
  if (line.runs == 0) return "never runs";
  const std::uint64_t missed = missed_branches(line);
  return text(missed, " of ", line.branches.size(), " branches ", missed == 1 ? "is" : "are",
              " never taken");
}

std::string to_lcov(const SourceCoverage& coverage) {
  std::string records;
  for (const auto& [path, file] : coverage) {
    records += text("TN:\nSF:", printable(path), "\n");
    for (const auto& [number, line] : file) {
      records += text("DA:", number, ",", line.runs, "\n");
      for (std::size_t i = 0; i < line.branches.size(); ++i)
        records += text("BRDA:", number, ",0,", i, ",",
                        line.runs > 0 ? text(line.branches[i]) : "-", "\n");
    }
    CoverageSum sum;
    sum.add(file);
    records += text("BRF:", sum.branches, "\nBRH:", sum.branches_taken, "\nLF:", sum.lines,
                    "\nLH:", sum.lines_reached, "\nend_of_record\n");
  }
  return records;
}

}  // namespace assay
