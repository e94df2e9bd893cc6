// Phrases that more than one rendering uses.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "reports/record/report.h"
#include "vectors/format/printable.h"

namespace assay {

std::string with_commas(std::uint64_t number);
std::string counted(std::uint64_t number, std::string_view noun);  // "1 case", "1,200 cases"

using Ranking = std::vector<std::pair<std::string, std::uint64_t>>;
Ranking commonest_first(const Counts& counts);

std::string shell_quoted(std::string_view word);

// "the new state", after the input that the output replaces. Empty if it replaces none.
std::string new_state_name(const OpDescriptor& op, std::size_t output);

std::string full_cause(const Failure& failure);

// The cause, with what all its cases share: "always off by 1, only when aligned".
std::string headline(const GroupKey& key, const FailureGroup& group);

// "suite standard", "shard 1/4 of a campaign with seed 7"
std::string what_ran(const RunContext& context);
Words what_is_not_checked(const Report& report);
inline constexpr std::array<std::string_view, 5> kConclusionNames{"pass", "fail", "nothing checked",
                                                                  "unknown", "partial"};
constexpr std::string_view name_of(Conclusion conclusion) {
  return kConclusionNames.at(static_cast<std::size_t>(conclusion));
}
// Versions, suite hash and profile, each with its label.
std::vector<std::pair<std::string, std::string>> facts_of(const Report& report);
// Why the run fails, besides its groups.
std::vector<std::string> other_complaints(const Report& report);
// Why a run that does not fail is no pass either. Empty for any other.
std::string why_no_pass(const Report& report);
// The backends' names, made to differ where they are the same.
std::vector<std::string> titles_of(std::span<const Report> reports);

// "12 values", or "12 values (9 exact, 3 bounded)".
std::string values_in(const Tally& tally);

}  // namespace assay
