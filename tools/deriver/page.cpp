#include "tools/deriver/page.h"

#include <sstream>

#include "reference/core/error.h"
#include "tools/deriver/tables.h"
#include "tools/deriver/words.h"

namespace assay::derive {
namespace {

constexpr std::string_view kOpening = "<!-- tools/derive: ";
constexpr std::string_view kClosing = "<!-- end -->";

std::string marker_of(const Section& section) { return text(kOpening, section.name, " -->"); }

std::string marked(const Section& section) {
  return text(marker_of(section), "\n", section.body, section.body.empty() ? "" : "\n", kClosing,
              "\n");
}

// Reaching another marker first means that prose would be lost.
bool skip_to_the_closing(std::istream& lines) {
  for (std::string line; std::getline(lines, line) && !line.starts_with(kOpening);) {
    if (line == kClosing) return true;
  }
  return false;
}

}  // namespace

std::string refreshed_page(const OpDescriptor& op, std::string page) {
  if (page.empty()) page = text("# ", op.name, "\n\nThe op gives ", op.summary, ".\n");
  std::vector<Section> left = sections_of(op);
  std::istringstream lines(page);
  std::string fresh;
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with(kOpening)) {
      fresh += line + '\n';
      continue;
    }
    const auto section = std::ranges::find(left, line, marker_of);
    if (section == left.end())
      throw Error(text("the page of ", op.name, " has an unknown or repeated marker: ", line));
    if (!skip_to_the_closing(lines))
      throw Error(text("the page of ", op.name, " has no ", kClosing, " after ", line));
    fresh += marked(*section);
    left.erase(section);
  }
  for (const Section& section : left) {
    if (!section.body.empty()) fresh += text("\n## ", section.heading, "\n\n", marked(section));
  }
  return fresh;
}

}  // namespace assay::derive
