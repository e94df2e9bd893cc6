#include <fmt/format.h>

#include <cstdio>

#include "oracle/theorems/theorems.h"
#include "reference/affine/parse.h"
#include "reference/affine/print.h"
#include "reference/core/error.h"
#include "reference/core/spelling.h"
#include "reports/record/wording.h"
#include "tools/assay/pairs_file.h"
#include "tools/assay/proofs.h"

namespace assay::cli {
namespace {

using namespace affine;

struct MapOptions : ProofOptions {
  std::optional<Map> assumed = {};
};

// A refutation outranks an unknown.
Proof worse(Proof a, Proof b) { return a == Proof::refuted || b == Proof::proved ? a : b; }

void write_integers(JsonWriter& out, std::span<const Integer> values) {
  out.begin_array();
  for (const Integer& value : values) out.raw(value.decimal());
  out.end_array();
}

std::string as_json(const std::string& id, const Map& lhs, const Decision& decision) {
  JsonWriter out;
  out.begin_object().member("id", id).member("verdict", name_of(decision.verdict));
  if (const auto& witness = decision.witness) {
    write_integers(out.key("witness").begin_object().key("dims"),
                   std::span(witness->point).first(lhs.dims));
    write_integers(out.key("symbols"), std::span(witness->point).subspan(lhs.dims));
    write_integers(out.end_object().key("lhs"), witness->lhs);
    if (const auto& bad = witness->undefined) {
      out.key("rhs").raw("null");
      out.key("undefined").begin_object().member("division", to_text(bad->division));
      out.key("divisor").raw(bad->divisor.decimal());
      out.end_object();
    } else {
      write_integers(out.key("rhs"), witness->rhs);
    }
  }
  out.member("method", decision.method)
      .member("certified", decision.certified)
      .member("vacuous", decision.vacuous);
  return out.end_object().text();
}

std::string as_text(const Map& lhs, const Decision& decision, bool is_assumed) {
  if (const auto& at = decision.witness) {
    return fmt::format("refuted at {}: lhs is {}, rhs {}", describe_point(lhs, at->point),
                       describe_values(lhs, at->lhs),
                       at->undefined ? "has no value, as " + at->undefined->describe()
                                     : "is " + describe_values(lhs, at->rhs));
  }
  if (decision.vacuous && is_assumed)
    return "unknown: lhs has a value at no point of --assume, so nothing is proved";
  if (decision.vacuous) {
    const Point ones(lhs.variables(), 1);
    const std::optional<BadDivision> bad = first_bad_division(lhs, ones);
    return "unknown: lhs never has a value, so nothing is proved" +
           (bad ? text("; at ", describe_point(lhs, ones), " ", bad->describe()) : "");
  }
  if (decision.verdict == Proof::unknown)
    return "unknown: no witness was found, and no proof within --budget";
  return fmt::format("proved by {}, wherever lhs has a value{}{}", decision.method,
                     is_assumed ? " and --assume holds" : "",
                     decision.certified ? "; Z3 checked every step" : "");
}

Map under_the_assumption(const Map& lhs, const MapOptions& options) {
  if (!options.assumed) return lhs;
  const Map& set = *options.assumed;
  if (set.dims != lhs.dims || set.symbols != lhs.symbols)
    throw Error(text("--assume has ", set.dims, " dims and ", set.symbols,
                     " symbols, and the maps have ", lhs.dims, " and ", lhs.symbols));
  return only_within(lhs, set);
}

Proof prove_pair(Prover& prover, const std::string& id, const Map& given, const Map& rhs,
                 const MapOptions& options) {
  const Map lhs = under_the_assumption(given, options);
  const Decision decision = prover.decide(lhs, rhs);
  // So that each pair has one query that rests on nothing of ours.
  if (!options.smt.empty()) prover.ask_plain_z3(lhs, rhs);
  const std::string label = options.pairs.empty() ? "" : printable(id) + ": ";
  fmt::print("{}\n", options.json ? as_json(id, lhs, decision)
                                  : label + as_text(lhs, decision, options.assumed.has_value()));
  return decision.verdict;
}

// Standard output has a line for each pair, whether or not it could be compared.
void report_bad_pair(const BadPair& bad, const MapOptions& options) {
  JsonWriter out;
  out.begin_object().member("id", bad.id).member("verdict", "error").member("error", bad.message);
  fmt::print("{}\n", options.json ? out.end_object().text() : printable(bad.id) + ": not compared");
  std::fflush(stdout);
  fmt::print(stderr, "assay: {}\n", bad.message);
}

struct PairsOutcome {
  Proof verdict = Proof::proved;
  std::size_t pairs = 0;
  std::size_t not_compared = 0;
};

PairsOutcome prove_pairs(Prover& prover, const MapOptions& options) {
  PairsOutcome outcome;
  read_pairs(options.pairs, [&](const std::variant<MapPair, BadPair>& read) {
    ++outcome.pairs;
    if (const auto* pair = std::get_if<MapPair>(&read)) {
      outcome.verdict =
          worse(outcome.verdict, prove_pair(prover, pair->id, pair->lhs, pair->rhs, options));
    } else {
      ++outcome.not_compared;
      report_bad_pair(std::get<BadPair>(read), options);
    }
  });
  if (outcome.pairs == 0) throw Error(options.pairs + ": has no pairs");
  return outcome;
}

std::vector<TheoremResult> prove_chosen(const MapOptions& options, const QueryLog& log) {
  if (options.lemmas) return prove_theorems(false, log);
  const auto is_chosen = [&](std::string_view name) {
    return same_letters(name, options.rounding);
  };
  const auto* rounding = std::ranges::find_if(kRoundingNames, is_chosen);
  if (rounding == kRoundingNames.end())
    throw Error(
        unknown_name("rounding", options.rounding, {kRoundingNames.begin(), kRoundingNames.end()}));
  return {prove_subtraction(find_named("float type", kFloatFormats, options.subf),
                            rounding_named(*rounding), options.without_sticky_bit, log)};
}

Proof prove_lemmas(const MapOptions& options, const QueryLog& log) {
  Proof overall = Proof::proved;
  const std::vector<TheoremResult> results = prove_chosen(options, log);
  std::size_t width = 4;
  for (const TheoremResult& result : results) width = std::max(width, result.id.size());
  for (const TheoremResult& result : results) {
    JsonWriter out;
    out.begin_object()
        .member("id", result.id)
        .member("verdict", name_of(result.verdict))
        .member("statement", result.statement);
    fmt::print("{}\n", options.json ? out.end_object().text()
                                    : fmt::format("{:<{}} {:<8} {}", result.id, width,
                                                  name_of(result.verdict), result.statement));
    overall = worse(overall, result.verdict);
  }
  return overall;
}

Proof prove_arguments(Prover& prover, const MapOptions& options) {
  if (options.maps.size() != 2)
    throw Error(
        "prove takes two maps, two .mlir files, one and --pass, or --pairs FILE, --lemmas or "
        "--subf TYPE");
  const Map lhs = read_map_argument(options.maps[0], "lhs");
  const Map rhs = read_map_argument(options.maps[1], "rhs");
  if (const auto why = mismatch_of_form(lhs, rhs))
    throw Error("the two cannot be compared: " + *why);
  return prove_pair(prover, "pair", lhs, rhs, options);
}

}  // namespace

int prove(const ProofOptions& given) {
  if (asks_about_functions(given)) return prove_functions(given);
  MapOptions options{given};
  if (!given.assumption.empty() &&
      !options.assumed.emplace(read_map_argument(given.assumption, "--assume")).is_set)
    throw Error("--assume takes an integer set, such as '(d0) : (d0 >= 0)'");
  QueryFiles queries(options.smt);
  Prover prover(prover_options(options, queries));
  PairsOutcome outcome;
  if (options.lemmas || !options.subf.empty()) {
    outcome.verdict = prove_lemmas(options, queries.log());
  } else if (options.pairs.empty()) {
    outcome.verdict = prove_arguments(prover, options);
  } else {
    outcome = prove_pairs(prover, options);
  }
  queries.commit();
  if (outcome.not_compared > 0) {
    std::fflush(stdout);
    throw Error(text(options.pairs, ": ", outcome.not_compared, " of ",
                     counted(outcome.pairs, "pair"), " could not be compared"));
  }
  return exit_status(outcome.verdict);
}

}  // namespace assay::cli
