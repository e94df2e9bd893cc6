// Phrases that more than one rendering uses.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "reports/report.h"

namespace assay {

std::string with_commas(std::uint64_t number);
std::string counted(std::uint64_t number, std::string_view noun);  // "1 case", "1,200 cases"

// Control characters become escapes, so that a backend or an id cannot drive the terminal.
std::string printable(std::string_view text);

std::string shell_quoted(std::string_view word);

std::string attribute_text(const AttributeValue& value);

std::string full_cause(const Failure& failure);

// The cause, with what all its cases share: "always off by 1, only when aligned".
std::string headline(const FailureGroup& group);

// Empty for results from a file, which cannot be run again from here.
std::string replay_command(const RunContext& context, const FailureGroup::Example& example);
std::string explain_command(const RunContext& context, const FailureGroup::Example& example);

}  // namespace assay
