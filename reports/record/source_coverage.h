// Which lines and branches of a kernel's source the judged cases reached.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace assay {

struct LineCoverage {
  bool is_whole() const;

  std::uint64_t runs = 0;
  std::vector<std::uint64_t> branches = {};  // how often each was taken
  std::string source = {};
};

using FileCoverage = std::map<std::uint64_t, LineCoverage>;  // by line, from 1
using SourceCoverage = std::map<std::string, FileCoverage>;  // by path

void add(SourceCoverage& whole, const SourceCoverage& part);

struct CoverageSum {
  void add(const FileCoverage& file);
  // "12 of 14 lines and 3 of 4 branches"
  std::string in_words() const;

  std::uint64_t lines = 0;
  std::uint64_t lines_reached = 0;
  std::uint64_t branches = 0;
  std::uint64_t branches_taken = 0;
};

CoverageSum sum_of(const SourceCoverage& coverage);

// "never runs", or "1 of 2 branches is never taken".
std::string what_is_missed(const LineCoverage& line);

std::string to_lcov(const SourceCoverage& coverage);

}  // namespace assay
