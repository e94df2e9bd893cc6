#include <fmt/format.h>

#include "conformance/cli/proofs.h"
#include "oracle/theorems/theorems.h"
#include "reference/affine/parse.h"
#include "reference/affine/print.h"
#include "reference/core/error.h"
#include "reference/core/spelling.h"
#include "reports/wording.h"

namespace assay::cli {
namespace {

using namespace affine;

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
    write_integers(out.key("rhs"), witness->rhs);
  }
  out.member("method", decision.method)
      .member("certified", decision.certified)
      .member("vacuous", decision.vacuous);
  return out.end_object().text();
}

std::string as_text(const Map& lhs, const Decision& decision) {
  if (const auto& at = decision.witness) {
    return fmt::format("refuted at {}: lhs is {}, rhs is {}", describe_point(lhs, at->point),
                       describe_values(lhs, at->lhs), describe_values(lhs, at->rhs));
  }
  if (decision.verdict == Proof::unknown)
    return "unknown: no witness was found, and no proof within --budget";
  if (decision.vacuous) return "proved, but only because a divisor is never positive";
  return fmt::format("proved by {}, wherever every divisor is positive{}", decision.method,
                     decision.certified ? "; Z3 checked every step" : "");
}

Proof prove_pair(Prover& prover, const std::string& id, const Map& lhs, const Map& rhs,
                 const ProofOptions& options) {
  const Decision decision = prover.decide(lhs, rhs);
  // So that each pair has one query that rests on nothing of ours.
  if (!options.smt.empty()) prover.ask_plain_z3(lhs, rhs);
  const std::string label = options.pairs.empty() ? "" : printable(id) + ": ";
  fmt::print("{}\n", options.json ? as_json(id, lhs, decision) : label + as_text(lhs, decision));
  return decision.verdict;
}

Proof prove_pairs(Prover& prover, const ProofOptions& options) {
  std::optional<Proof> overall;
  JsonReader reader(options.pairs);
  while (const std::optional<Json> json = reader.next()) {
    const auto side = [&](const char* key) {
      return parse_or_throw(json->at(key).string(key), text(json->at(key).place(), ": ", key));
    };
    const Map lhs = side("lhs");
    const Map rhs = side("rhs");
    if (const auto why = mismatch_of_form(lhs, rhs))
      json->fail("the two cannot be compared: " + *why);
    const auto id = json->find("id");
    const Proof verdict = prove_pair(prover, id ? std::string(id->string("\"id\"")) : json->place(),
                                     lhs, rhs, options);
    overall = worse(overall.value_or(Proof::proved), verdict);
  }
  if (!overall) throw Error(options.pairs + ": has no pairs");
  return *overall;
}

std::vector<TheoremResult> prove_chosen(const ProofOptions& options, const QueryLog& log) {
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

Proof prove_lemmas(const ProofOptions& options, const QueryLog& log) {
  Proof overall = Proof::proved;
  for (const TheoremResult& result : prove_chosen(options, log)) {
    JsonWriter out;
    out.begin_object()
        .member("id", result.id)
        .member("verdict", name_of(result.verdict))
        .member("statement", result.statement);
    fmt::print("{}\n", options.json ? out.end_object().text()
                                    : fmt::format("{:<4} {:<8} {}", result.id,
                                                  name_of(result.verdict), result.statement));
    overall = worse(overall, result.verdict);
  }
  return overall;
}

Proof prove_arguments(Prover& prover, const ProofOptions& options) {
  if (options.maps.size() != 2)
    throw Error("prove takes two maps, or --pairs FILE, --lemmas or --subf TYPE");
  const Map lhs = read_map_argument(options.maps[0], "lhs");
  const Map rhs = read_map_argument(options.maps[1], "rhs");
  if (const auto why = mismatch_of_form(lhs, rhs))
    throw Error("the two cannot be compared: " + *why);
  return prove_pair(prover, "pair", lhs, rhs, options);
}

}  // namespace

int prove(const ProofOptions& options) {
  QueryFiles queries(options.smt);
  Prover prover(prover_options(options, queries));
  const auto prove_maps = options.pairs.empty() ? prove_arguments : prove_pairs;
  const Proof verdict = options.lemmas || !options.subf.empty()
                            ? prove_lemmas(options, queries.log())
                            : prove_maps(prover, options);
  queries.commit();
  return exit_status(verdict);
}

}  // namespace assay::cli
