// A failure group in words. None of it is escaped.
#pragma once

#include <string>
#include <vector>

#include "reports/record/report.h"

namespace assay {

// "OP TYPE: 212 of 1,840 cases, always off by 1"
std::string title_of(const Report& report, const Report::Group& entry);

std::vector<std::string> telling_traits(const Report& report, const Report::Group& entry);

// A line without a label stands alone; one with the label " " goes on from the line above.
struct LabelledLine {
  std::string label;
  std::string text;
  bool is_command = false;
};
std::vector<LabelledLine> findings_of(const Report& report, const Report::Group& entry);

// The same, aligned.
std::vector<std::string> lines_of(const Report& report, const Report::Group& entry);

}  // namespace assay
