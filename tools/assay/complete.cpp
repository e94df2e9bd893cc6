// Prints the words that may stand where the user is typing. If none, the shell offers files.
#include <fmt/format.h>

#include <algorithm>

#include "conformance/compile/adapters.h"
#include "conformance/launch/backends.h"
#include "conformance/starter/project.h"
#include "reference/core/spelling.h"
#include "reference/numeric/rounding.h"
#include "reference/profiles/profiles.h"
#include "reference/registry/registry.h"
#include "tools/assay/commands.h"
#include "tools/assay/formats.h"
#include "tools/assay/selection.h"
#include "vectors/faults/fault.h"
#include "vectors/suite/suite.h"

namespace assay::cli {
namespace {

Words backends_starting(const std::string& typed) {
  Words names = backend_names();
  // They would drown the others.
  if (!typed.starts_with("fault")) return names;
  for (const Fault& fault : all_faults()) names.push_back("fault:" + fault.name);
  return names;
}

Words values_of(const std::string& flag, const std::string& typed) {
  if (flag == "--backend") return backends_starting(typed);
  if (flag == "--adapter") return names_of(kAdapters);
  if (flag == "--suite") return names_of(kSuites);
  if (flag == "--profile") return names_of(all_profiles());
  if (flag == "--format") return names_of(kExportFormats);
  if (flag == "--subf") return names_of(kFloatFormats);
  if (flag == "--target") return starter_targets();
  if (flag == "--gate") return gate_levels();
  if (flag == "--rounding") return {kRoundingNames.begin(), kRoundingNames.end()};
  Words names;
  if (flag == "--type") {
    for (const std::string_view type : usual_types()) names.emplace_back(type);
  }
  if (flag == "--against") {
    names = names_of(all_profiles());
    for (const Fault& fault : all_faults()) names.push_back(fault.name);
  }
  if (flag == "--op") {
    for (const OpDescriptor* op : all_ops()) names.emplace_back(op->name);
  }
  return names;
}

Words words_that_fit(const std::vector<CommandWords>& commands, const Words& words) {
  const std::string& typed = words.back();
  if (words.size() == 1)
    return typed.starts_with('-') ? Words{"--help", "--version"} : names_of(commands);
  const auto command = std::ranges::find(commands, words[0], &CommandWords::name);
  if (command == commands.end()) return {};
  const std::string& before = words[words.size() - 2];
  if (std::ranges::count(command->flags_with_values, before) > 0) return values_of(before, typed);
  if (const std::size_t equals = typed.find('='); equals != std::string::npos) {
    Words values = values_of(typed.substr(0, equals), typed.substr(equals + 1));
    for (std::string& value : values) value.insert(0, typed, 0, equals + 1);
    return values;
  }
  if (typed.starts_with('-')) return command->flags;
  return command->name == "list" ? list_topics() : Words{};
}

}  // namespace

int complete(const std::vector<CommandWords>& commands, const std::vector<std::string>& words) {
  for (const std::string& word : words_that_fit(commands, words)) {
    if (word.starts_with(words.back())) fmt::print("{}\n", word);
  }
  return 0;
}

}  // namespace assay::cli
