#include "fuzz/parsers/parsers.h"

#include <array>
#include <map>

#include "reference/core/error.h"
#include "vectors/format/case_json.h"
#include "vectors/suite/suite.h"

namespace assay::parsers {

std::span<const Parser> all() {
  static const std::array parsers{
      cases(),  results(), known_failures(), requirements(), manifests(), reports(),  maps(),
      models(), npy(),     host_frames(),    kit_frames(),   functions(), assembly(), npz()};
  return parsers;
}

bool accepts(const Parser& parser, const std::string& input) {
  try {
    parser.read(input);
    return true;
  } catch (const Error&) {
    return false;
  }
}

const std::vector<Golden>& samples() {
  static const std::vector<Golden> chosen = [] {
    constexpr int kForEachOpAndType = 3;
    constexpr std::size_t kLongestLine = 1500;
    std::vector<Golden> goldens;
    std::map<std::string, int> taken;
    SuiteCases smoke(find_suite("smoke"), {}, 0, kDefaultProfile);
    while (const std::optional<PendingCase> pending = smoke.next()) {
      int& count = taken[text(pending->op->name, pending->type)];
      if (count == kForEachOpAndType) continue;
      Golden golden = pending->build();
      if (to_line(golden).size() > kLongestLine) continue;
      goldens.push_back(std::move(golden));
      ++count;
    }
    return goldens;
  }();
  return chosen;
}

}  // namespace assay::parsers
