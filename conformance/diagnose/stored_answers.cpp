#include "conformance/diagnose/stored_answers.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "conformance/diagnose/hypotheses.h"
#include "conformance/judge/judge.h"
#include "reference/core/error.h"
#include "reports/record/wording.h"
#include "vectors/format/digest.h"
#include "vectors/suite/digests.h"
#include "vectors/suite/suite.h"

namespace assay {
namespace {

using Dispute = std::optional<std::string>;

std::string contrast(const std::string& stored, const std::string& own) {
  return text("the file has ", stored, ", but the reference gives ", own);
}

std::string in_short(const Expectation& expected) {
  if (const auto* rejection = std::get_if<Reject>(&expected))
    return text("a rejection (", rejection->reason, ")");
  if (const auto* open = std::get_if<Unspecified>(&expected))
    return text("no answer (", open->reason, ")");
  if (const auto* form = std::get_if<EquivalentTo>(&expected)) return form->text;
  if (const auto* original = std::get_if<RefinedBy>(&expected)) return original->function;
  if (const auto* digest = std::get_if<Digest>(&expected)) return "the digest " + to_text(*digest);
  return counted(std::get<ExpectedOutputs>(expected).size(), "output");
}

bool allows_no_more(const ExpectedTensor& stored, const ExpectedTensor& own, std::size_t lane) {
  const Freedom* given = stored.freedom_of(lane);
  if (!given) return own.allows(lane, stored.tensor().bits(lane));
  const auto is_allowed = [&](Bits bits) { return own.allows(lane, bits); };
  if (!std::ranges::all_of(given->choices, is_allowed)) return false;
  if (given->kind == Freedom::Kind::one_of) return true;
  const Freedom* granted = own.freedom_of(lane);
  return granted && (granted->kind == given->kind || granted->kind == Freedom::Kind::anything);
}

// An axis says nothing where there is one scale.
bool is_same(Quantization stored, const Quantization& own) {
  if (stored.scales.size() == 1) stored.axis = own.axis;
  return stored == own;
}

Dispute dispute_of(const ExpectedTensor& stored, const ExpectedTensor& own) {
  const Tensor& x = stored.tensor();
  const Tensor& y = own.tensor();
  if (x.type() != y.type() || x.shape() != y.shape())
    return contrast(x.describe_type(), y.describe_type());
  if (x.quantization && y.quantization && !is_same(*x.quantization, *y.quantization))
    return contrast(x.quantization->describe(), y.quantization->describe());
  for (std::size_t lane = 0; lane < x.size(); ++lane) {
    if (!allows_no_more(stored, own, lane))
      return text("at element ", lane, " ",
                  contrast(stored.describe_lane(lane), own.describe_lane(lane)));
  }
  return std::nullopt;
}

bool allows_anything(const ExpectedTensor& output) {
  return std::cmp_equal(
      std::ranges::count(output.freedoms(), Freedom::Kind::anything, &Freedom::kind),
      output.tensor().size());
}

// Ids are never reused, so a gap among an op's constraints is one that has been lifted.
bool cites_a_retired_rule(const Expectation& stored, const OpDescriptor& op) {
  const auto* rejection = std::get_if<Reject>(&stored);
  if (!rejection) return false;
  const std::string prefix = text(op.name, ".C");
  int last = 0;
  for (const Rule& rule : op.rules) {
    if (!rule.id.starts_with(prefix)) continue;
    const int number = std::stoi(std::string(rule.id.substr(prefix.size())));
    while (++last < number) {
      if (rejection->reason.starts_with(text(prefix, last, ":"))) return true;
    }
  }
  return false;
}

Dispute dispute_of(const Expectation& stored, const Golden& own) {
  if (stored == own.expected || std::holds_alternative<Unspecified>(stored) ||
      cites_a_retired_rule(stored, *own.test.op))
    return std::nullopt;
  const auto* outputs = std::get_if<ExpectedOutputs>(&stored);
  if (outputs && std::holds_alternative<Unspecified>(own.expected) &&
      std::ranges::all_of(*outputs, allows_anything))
    return std::nullopt;
  if (stored.index() == own.expected.index()) {
    if (std::holds_alternative<Reject>(stored)) return std::nullopt;
    if (const auto* form = std::get_if<EquivalentTo>(&stored);
        form && !find_fault(own, {.map = form->text}))
      return std::nullopt;
    const auto* right = std::get_if<ExpectedOutputs>(&own.expected);
    if (right && right->size() == outputs->size()) {
      Dispute dispute;
      for (std::size_t i = 0; i < right->size() && !dispute; ++i)
        dispute = dispute_of((*outputs)[i], (*right)[i]);
      return dispute;
    }
  }
  return contrast(in_short(stored), in_short(own.expected));
}

// The runtimes that give it, or else the simplest mix of choices that does.
Words profiles_that_give(const Expectation& stored, const Case& test) {
  Words names;
  for (const Hypothesis& hypothesis :
       test.sweep ? std::span<const Hypothesis>() : hypotheses_of(*test.op)) {
    if (hypothesis.fault ||
        (hypothesis.profile.name.find('+') != std::string::npos && !names.empty()))
      continue;
    if (!dispute_of(stored, make_golden(test, hypothesis.profile)))
      names.push_back(hypothesis.profile.name);
  }
  return names;
}

// The reference takes minutes over the sweeps of a suite, whose digests are checked in.
std::optional<Golden> sweep_of_a_suite(const StoredCase& stored, const Profile& profile) {
  if (!stored.test.sweep || !checked_in_digest(stored.test.id)) return std::nullopt;
  std::optional<Golden> golden = suite_case(stored.test.id, 0, profile);
  if (!golden || golden->test != stored.test) return std::nullopt;
  golden->level = stored.level.value_or(golden->level);
  return golden;
}

}  // namespace

Golden verified(StoredCase stored, const Profile& profile) {
  const std::string place = stored.place;
  const std::optional<Expectation> given = stored.expected;
  std::optional<Golden> own = sweep_of_a_suite(stored, profile);
  if (!own) own = reevaluate(std::move(stored), profile);
  const Dispute dispute = given ? dispute_of(*given, *own) : std::nullopt;
  if (!dispute) return std::move(*own);

  const Words givers = profiles_that_give(*given, own->test);
  throw Error(text(
      printable(text(place, ": the stored answer of ", own->test.id, " is wrong under the profile ",
                     profile.name, ": ", *dispute)),
      givers.empty() ? "\n  No profile gives the stored answer."
                     : fmt::format("\n  The stored answer is right under --profile {}.",
                                   fmt::join(givers, " or ")),
      "\n  `assay eval` prints the cases with the reference's answers. To judge a backend by the "
      "file's answers on purpose, pass --own-answers."));
}

}  // namespace assay
