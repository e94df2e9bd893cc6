#include "oracle/affine/refinement.h"

#include <algorithm>
#include <span>

#include "oracle/affine/prover.h"
#include "oracle/affine/question.h"
#include "oracle/affine/spelled_rows.h"
#include "reference/affine/parse.h"
#include "reference/affine/print.h"
#include "reference/core/text.h"

namespace assay::affine {
namespace {

constexpr std::size_t kLongestShown = 400;

Objection wrong(std::string cause, const std::string& detail) {
  return {Proof::refuted, std::move(cause), detail};
}

std::optional<Objection> objection_in(const Decision& decision, const Map& answer) {
  if (decision.verdict == Proof::proved) return std::nullopt;
  const std::string got = "got " + to_text(answer).substr(0, kLongestShown);
  if (decision.vacuous)
    return Objection{Proof::unknown, "the input never has a value, so nothing is proved", got};
  const std::optional<Witness>& at = decision.witness;
  if (!at) return Objection{Proof::unknown, "neither proved nor refuted", got};
  const std::string place = text(got, "; at ", describe_point(answer, at->point));
  if (at->undefined)
    return wrong("undefined where its input has values",
                 text(place, " ", at->undefined->describe()));
  return wrong("not equivalent", text(place, " expected ", describe_values(answer, at->lhs),
                                      ", got ", describe_values(answer, at->rhs)));
}

std::optional<Objection> compare(const Map& given, const Map& answer) {
  if (!is_within_limits(answer))
    return Objection{Proof::unknown, "the answer, written out, is past the limits"};
  if (const auto why = mismatch_of_form(given, answer))
    return wrong("wrong form", text("got ", to_text(answer).substr(0, kLongestShown), ": ", *why));
  return objection_in(Prover().decide(given, answer), answer);
}

// The same value, but only where the divisors are positive. The sum is balanced to stay shallow.
Expr guarded(const Expr& value, std::span<const Expr> divisors) {
  if (divisors.empty()) return value;
  if (divisors.size() == 1) return {Kind::add, value, Expr(Kind::mod, 0, divisors[0])};
  const std::size_t half = divisors.size() / 2;
  return {Kind::add, guarded(value, divisors.first(half)), guarded(0, divisors.subspan(half))};
}

// After the results' rows there may be one for each local: empty for an opaque one, and else its
// divisor and then its dividend.
std::optional<Objection> compare_rows(const Map& given, const Map& locals,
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
  if (auto objection = compare(given, spelled(locals.results))) return objection;

  // Whoever uses the rows computes every local, even one whose column is all zero.
  const std::vector<Expr> divisors = doubtful_divisors(given);
  const Map zero = locals.with({guarded(0, divisors)});
  const Map all_locals = locals.with({guarded(0, doubtful_divisors(locals))});
  if (auto objection = objection_in(Prover().decide(zero, all_locals), locals)) return objection;

  for (std::size_t i = 0; results + i < rows.size(); ++i) {
    const Row& row = rows[results + i];
    if (row.empty()) continue;
    if (row.size() != given.variables() + i + 2)
      return wrong("wrong form", text("the definition of local ", i, " has the wrong length"));
    const Expr defined(Kind::floordiv,
                       spell_row({row.begin() + 1, row.end()}, given, locals.results), row[0]);
    if (std::optional<Objection> objection =
            compare(locals.with({guarded(locals.results[i], divisors)}), locals.with({defined}))) {
      objection->cause = "a local's bounds and its text: " + objection->cause;
      return objection;
    }
  }
  return std::nullopt;
}

std::optional<Objection> compare_answer(const Map& given, const MapAnswer& computed) {
  if (!computed.map) return wrong("no map in the answer", "");
  const auto answer = parse(*computed.map);
  if (const auto* error = std::get_if<ParseError>(&answer)) {
    const bool too_large = error->cause == ParseError::Cause::past_limit;
    return Objection{too_large ? Proof::unknown : Proof::refuted, "the answer cannot be read",
                     text(error->describe(*computed.map, false), " in ",
                          computed.map->substr(0, kLongestShown))};
  }
  const Map& map = std::get<Parsed>(answer).map;
  return computed.rows.empty() ? compare(given, map) : compare_rows(given, map, computed.rows);
}

// No proof tells two maps without values apart, so their normal forms must.
bool is_same_without_values(const Map& predicted, const Map& answer) {
  try {
    return !mismatch_of_form(predicted, answer) && Prover().find_domain(answer).is_empty &&
           Question(predicted, answer, false).is_closed();
  } catch (const NormalForm::TooLarge&) {
    return false;
  }
}

}  // namespace

std::optional<Objection> object_to(const EquivalentTo& expected, const MapAnswer& computed) {
  return compare_answer(parse_or_throw(expected.text, "equivalent_to"), computed);
}

bool never_has_a_value(const EquivalentTo& expected) {
  const auto given = parse(expected.text);
  const auto* parsed = std::get_if<Parsed>(&given);
  return parsed && Prover().find_domain(parsed->map).is_empty;
}

bool amounts_to(const MapAnswer& computed, const Map& predicted) {
  if (!Prover().find_domain(predicted).is_empty) return !compare_answer(predicted, computed);
  if (!computed.map || !computed.rows.empty()) return false;
  const auto answer = parse(*computed.map);
  const auto* parsed = std::get_if<Parsed>(&answer);
  return parsed && is_same_without_values(predicted, parsed->map);
}

}  // namespace assay::affine
