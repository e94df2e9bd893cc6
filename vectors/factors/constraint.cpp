#include "vectors/factors/constraint.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <regex>

#include "reference/core/spelling.h"
#include "vectors/cases/generators.h"

namespace assay {
namespace {

constexpr std::array<std::string_view, 4> kSigns{"=", ">=", "<=", "!="};

}  // namespace

bool Constraint::allows(std::int64_t value) const {
  switch (relation) {
    case equal: return value == bound;
    case at_least: return value >= bound;
    case at_most: return value <= bound;
    case unequal: return value != bound;
    case multiple: return value % bound == 0;
    case no_multiple: break;
  }
  return value % bound != 0;
}

bool all_allow(const std::vector<Constraint>& constraints, const Integers& values) {
  return std::ranges::all_of(constraints,
                             [&](const Constraint& one) { return one.allows(values[one.factor]); });
}

std::string to_text(const Constraint& constraint, const Factors& factors) {
  const auto [factor, relation, bound] = constraint;
  const std::string_view name = factors.all[factor].name;
  if (relation < Constraint::multiple) return text(name, kSigns.at(relation), bound);
  return text(name, "%", bound, relation == Constraint::multiple ? "=0" : "!=0");
}

std::string in_words(const Constraint& constraint, const Factors& factors) {
  const Factor& factor = factors.all[constraint.factor];
  const std::int64_t bound = constraint.bound;
  if (factor.kind == Factor::choice)
    return std::string(constraint.relation == Constraint::equal ? factor.choices[bound]
                                                                : factor.noun);
  if (bound == 2 && constraint.relation >= Constraint::multiple)
    return text(factor.noun, constraint.relation == Constraint::multiple ? " even" : " odd");
  constexpr std::array kWords{
      " ", " at least ", " at most ", " other than ", " a multiple of ", " not a multiple of "};
  return fmt::format("{}{}{}{}", factor.noun, kWords.at(constraint.relation), bound < 0 ? "-" : "",
                     fmt::group_digits(std::abs(bound)));
}

std::vector<Constraint> parse_constraints(std::string_view words, const OpDescriptor& op) {
  constexpr std::size_t kLongest = 1000;
  static const std::regex one(
      R"([\s,]*(\w+)\s*(?:%\s*([1-9]\d{0,8})\s*(!?)==?\s*0|([<>!]?=)=?\s*(-?\d{1,18}))\b[\s,]*)");
  const Factors* factors = generators_of(op).factors.get();
  if (!factors) throw Error(text(op.name, " has no factors"));
  if (words.size() > kLongest) throw Error("the factors are past the limit of 1,000 characters");
  std::vector<Constraint> all;
  std::string rest(words);
  for (std::smatch match; !rest.empty(); rest = match.suffix()) {
    if (!std::regex_search(rest, match, one, std::regex_constants::match_continuous)) {
      throw Error(text("cannot read the factors \"", words,
                       "\"; write input_height=1, stride_w>=2, input_channels%4!=0"));
    }
    const std::size_t factor =
        &find_named("factor", factors->all, match.str(1)) - factors->all.data();
    if (match[2].matched) {
      all.push_back({factor, match.length(3) > 0 ? Constraint::no_multiple : Constraint::multiple,
                     std::stoll(match[2])});
    } else {
      const auto sign = std::ranges::find(kSigns, match.str(4)) - kSigns.begin();
      all.push_back({factor, static_cast<Constraint::Relation>(sign), std::stoll(match[5])});
    }
  }
  return all;
}

}  // namespace assay
