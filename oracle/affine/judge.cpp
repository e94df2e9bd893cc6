#include "oracle/affine/judge.h"

#include <algorithm>

#include "oracle/affine/prover.h"
#include "oracle/affine/question.h"
#include "oracle/affine/spelled_rows.h"
#include "reference/affine/parse.h"
#include "reference/affine/print.h"

namespace assay::affine {
namespace {

constexpr std::size_t kLongestShown = 400;

Failure wrong(std::string cause, const std::string& detail) {
  return {FailureKind::mismatch, std::move(cause), detail};
}

std::optional<Failure> compare(const Map& given, const Map& answer) {
  if (!is_within_limits(answer))
    return Failure{FailureKind::unknown, "the answer, written out, is past the limits"};
  const auto got = [&] { return "got " + to_text(answer).substr(0, kLongestShown); };
  if (const auto why = mismatch_of_form(given, answer))
    return wrong("wrong form", text(got(), ": ", *why));
  const Decision decision = Prover().decide(given, answer);
  if (decision.verdict == Proof::unknown)
    return Failure{FailureKind::unknown, "neither proved nor refuted", got()};
  if (const auto& at = decision.witness) {
    return wrong("not equivalent",
                 text(got(), "; at ", describe_point(given, at->point), " expected ",
                      describe_values(given, at->lhs), ", got ", describe_values(given, at->rhs)));
  }
  // An answer that divides by zero agrees with anything, for want of a point at which to differ.
  const bool loses_domain =
      decision.vacuous ? !Prover().decide(given, given).vacuous
                       : !sample_for_domain(given, answer) && sample_for_domain(given, given);
  if (loses_domain) {
    return wrong("undefined where its input has values", got());
  }
  return std::nullopt;
}

// After the results' rows there may be one for each local: empty for an opaque one, and else its
// divisor and then its dividend.
std::optional<Failure> compare_rows(const Map& given, const Map& locals,
                                    const std::vector<Row>& rows) {
  const std::size_t results = given.results.size();
  const std::size_t count = locals.results.size();
  const auto is_whole = [&](const Row& row) { return row.size() == given.variables() + count + 1; };
  if (locals.is_set || locals.dims != given.dims || locals.symbols != given.symbols ||
      (rows.size() != results && rows.size() != results + count) ||
      !std::ranges::all_of(std::span(rows).first(results), is_whole)) {
    return wrong("wrong form", "the rows do not fit the results and the locals");
  }
  const auto spelled = [&](const std::vector<Expr>& meanings) {
    Map map = given.with({});
    for (std::size_t i = 0; i < results; ++i)
      map.results.push_back(spell_row(rows[i], given, meanings));
    return map;
  };
  if (auto failure = compare(given, spelled(locals.results))) return failure;

  // One at a time, or a local without values would excuse all the others.
  for (std::size_t i = 0; results + i < rows.size(); ++i) {
    const Row& row = rows[results + i];
    if (row.empty()) continue;
    if (row.size() != given.variables() + i + 2)
      return wrong("wrong form", text("the definition of local ", i, " has the wrong length"));
    const Expr defined(Kind::floordiv,
                       spell_row({row.begin() + 1, row.end()}, given, locals.results), row[0]);
    if (std::optional<Failure> failure =
            compare(locals.with({locals.results[i]}), locals.with({defined}))) {
      failure->cause = "a local's bounds and its text: " + failure->cause;
      return failure;
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<Failure> find_inequivalence(const EquivalentTo& expected, const Computed& computed) {
  const Map given = parse_or_throw(expected.text, "equivalent_to");
  if (!computed.map) return wrong("no map in the answer", "");
  const auto answer = parse(*computed.map);
  if (const auto* error = std::get_if<ParseError>(&answer)) {
    const bool too_large = error->cause == ParseError::Cause::past_limit;
    return Failure{too_large ? FailureKind::unknown : FailureKind::mismatch,
                   "the answer cannot be read",
                   text(error->describe(*computed.map, false), " in ",
                        computed.map->substr(0, kLongestShown))};
  }
  const Map& map = std::get<Parsed>(answer).map;
  return computed.rows.empty() ? compare(given, map) : compare_rows(given, map, computed.rows);
}

}  // namespace assay::affine
