#include "conformance/link/sanitizer_watch.h"

#include <algorithm>
#include <cctype>
#include <sstream>

#include "reference/core/text.h"

namespace assay {
namespace {

constexpr std::size_t kLongestLoggedLine = 1000;
constexpr int kMostLinesOfAReport = 7;
constexpr auto kNowhere = std::string_view::npos;

// The words before any colon or place, with # for each number.
std::string kind_of_finding(std::string_view finding) {
  for (const std::string_view end : {":", " on ", " in ", " by 0x", " for type", " (", " of size"})
    finding = finding.substr(0, finding.find(end));
  std::string kind;
  std::istringstream words{std::string(finding)};
  for (std::string word; words >> word;)
    kind +=
        text(kind.empty() ? "" : " ", word.find_first_of("0123456789") == kNowhere ? word : "#");
  return kind;
}

// FILE:LINE:COLUMN, (MODULE+OFFSET) or <unknown> stands before it, which no ordinary log has.
std::optional<SanitizerReport> undefined_behaviour_in(std::string_view line) {
  constexpr std::string_view kLead = ": runtime error: ";
  constexpr std::string_view kMinimalLead = "ubsan: ";
  if (line.starts_with(kMinimalLead))
    return {{"UBSan: " + kind_of_finding(line.substr(kMinimalLead.size())), "", true}};
  const std::size_t lead = line.find(kLead);
  if (lead == kNowhere) return std::nullopt;
  const std::string_view place = line.substr(0, lead);
  const std::size_t last_word = place.find_last_not_of("0123456789");
  const bool has_a_line = last_word != kNowhere && last_word + 1 < lead && place[last_word] == ':';
  if (!has_a_line && !place.ends_with("<unknown>") && place.find("+0x") == kNowhere)
    return std::nullopt;
  return {{text("UBSan: ", kind_of_finding(line.substr(lead + kLead.size())),
                has_a_line ? text(" at ", place.substr(place.find_last_of("/ ") + 1)) : ""),
           "", true}};
}

// "==12==ERROR: AddressSanitizer: heap-buffer-overflow on address ..."
std::optional<SanitizerReport> finding_of_a_tool_in(std::string_view line) {
  constexpr std::string_view kSuffix = "Sanitizer: ";
  const std::size_t suffix = line.find(kSuffix);
  if (suffix == kNowhere) return std::nullopt;
  const std::size_t start = line.rfind(' ', suffix) + 1;
  const std::string_view before = line.substr(0, start);
  const std::string_view tool = line.substr(start, suffix + kSuffix.size() - start);
  // ASan's warnings are about itself, but MSan and TSan report with one.
  const bool is_asan = tool.starts_with("Address");
  if (!before.ends_with("ERROR: ") && (is_asan || !before.ends_with("WARNING: ")))
    return std::nullopt;
  return {{text(tool, kind_of_finding(line.substr(suffix + kSuffix.size()))), "", !is_asan}};
}

// "==12== Invalid read of size 4"
std::optional<SanitizerReport> finding_of_valgrind_in(std::string_view line) {
  const std::size_t lead = line.starts_with("==") ? line.find("== ", 2) : kNowhere;
  if (lead == kNowhere) return std::nullopt;
  const std::string_view finding = line.substr(lead + 3);
  if (finding.find(" are definitely lost in ") != kNowhere) return {{"Valgrind: a leak", "", true}};
  for (const std::string_view start :
       {"Invalid read", "Invalid write", "Invalid free", "Mismatched free", "Use of uninitialised",
        "Conditional jump or move", "Source and destination overlap"}) {
    if (finding.starts_with(start)) return {{"Valgrind: " + kind_of_finding(finding), "", true}};
  }
  return std::nullopt;
}

// A sanitizer that is told to use colour does so on a pipe too.
void drop_colours(std::string& line) {
  for (std::size_t start = 0; (start = line.find("\033[", start)) != kNowhere;)
    line.erase(start, std::min(line.find('m', start), line.size()) - start + 1);
}

}  // namespace

void SanitizerWatch::read(std::string_view logged) {
  while (!logged.empty()) {
    const std::size_t end = logged.find('\n');
    line_ += logged.substr(0, end);
    // A report may follow much text that had no line end.
    if (line_.size() > kLongestLoggedLine) line_.erase(0, line_.size() - kLongestLoggedLine);
    if (end == kNowhere) return;
    end_line();
    line_.clear();
    logged.remove_prefix(end + 1);
  }
}

void SanitizerWatch::end_line() {
  drop_colours(line_);
  for (const auto find : {undefined_behaviour_in, finding_of_a_tool_in, finding_of_valgrind_in}) {
    if (report_) break;
    report_ = find(line_);
    lines_kept_ = 0;
  }
  const bool is_wanted = lines_kept_ < kMostLinesOfAReport ||
                         (lines_kept_ == kMostLinesOfAReport && line_.starts_with("SUMMARY: "));
  if (!report_ || line_.empty() || !is_wanted) return;
  report_->excerpt += text(lines_kept_++ == 0 ? "" : "\n", line_);
}

}  // namespace assay
