#include "vectors/factors/constraint.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <regex>

#include "reference/core/spelling.h"
#include "vectors/cases/generators.h"

namespace assay {
namespace {

struct Wording {
  Constraint::Relation relation;
  std::string_view sign;  // that of a multiple compares the remainder with 0
  std::string_view words;
};

constexpr std::array kWordings{Wording{Constraint::equal, "=", " "},
                               Wording{Constraint::at_least, ">=", " at least "},
                               Wording{Constraint::at_most, "<=", " at most "},
                               Wording{Constraint::unequal, "!=", " other than "},
                               Wording{Constraint::multiple, "=0", " a multiple of "},
                               Wording{Constraint::no_multiple, "!=0", " not a multiple of "}};

const Wording& wording_of(const Constraint& constraint) {
  return *std::ranges::find(kWordings, constraint.relation, &Wording::relation);
}

bool is_about_multiples(const Constraint& constraint) {
  return constraint.relation == Constraint::multiple ||
         constraint.relation == Constraint::no_multiple;
}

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
  const std::string_view name = factors.all[constraint.factor].name;
  const std::string_view sign = wording_of(constraint).sign;
  return is_about_multiples(constraint) ? text(name, "%", constraint.bound, sign)
                                        : text(name, sign, constraint.bound);
}

std::string in_words(const Constraint& constraint, const Factors& factors) {
  const Factor& factor = factors.all[constraint.factor];
  const std::int64_t bound = constraint.bound;
  if (factor.kind == Factor::choice)
    return std::string(constraint.relation == Constraint::equal ? factor.choices[bound]
                                                                : factor.noun);
  if (bound == 2 && is_about_multiples(constraint))
    return text(factor.noun, constraint.relation == Constraint::multiple ? " even" : " odd");
  return fmt::format("{}{}{}{}", factor.noun, wording_of(constraint).words, bound < 0 ? "-" : "",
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
      const Wording& wording = *std::ranges::find(kWordings, match.str(4), &Wording::sign);
      all.push_back({factor, wording.relation, std::stoll(match[5])});
    }
  }
  return all;
}

}  // namespace assay
