#include "oracle/affine/prover.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "oracle/affine/form_certificate.h"
#include "oracle/affine/form_query.h"
#include "oracle/affine/row_certificate.h"
#include "reference/core/text.h"

namespace assay::affine {
namespace {

// A point that fails this is a fault in a solver or in us, and must not pass for a refutation.
Decision refutation(const Map& lhs, const Map& rhs, const Point& point, std::string_view method) {
  const auto left = evaluate(lhs, point);
  const auto right = evaluate(rhs, point);
  if (!left || left == right) return {Proof::unknown, method};
  return {Proof::refuted, method,
          Witness{point, *left, right.value_or(std::vector<Integer>{}),
                  first_bad_division(rhs, point)}};
}

Decision ask(smt::Solver& solver, const z3::expr& claim, const z3::expr_vector& variables,
             const Map& lhs, const Map& rhs, std::string_view name) {
  const Proof proof = solver.prove(claim, name);
  if (proof != Proof::refuted) return {proof, "Z3", std::nullopt, proof == Proof::proved};
  Point point;
  for (const z3::expr& variable : variables) point.push_back(solver.value_of(variable));
  return refutation(lhs, rhs, point, "Z3");
}

z3::expr_vector encode_results(const Map& map, const z3::expr_vector& variables,
                               z3::expr& defined) {
  z3::expr_vector results(variables.ctx());
  for (const Expr& result : map.results) results.push_back(encode(result, map, variables, defined));
  return results;
}

z3::expr refinement(const Map& lhs, const Map& rhs, const z3::expr_vector& variables) {
  z3::expr left_defined = variables.ctx().bool_val(true);
  z3::expr right_defined = left_defined;
  const z3::expr_vector left = encode_results(lhs, variables, left_defined);
  const z3::expr_vector right = encode_results(rhs, variables, right_defined);
  return z3::implies(left_defined, right_defined && agree(lhs, left, rhs, right));
}

z3::expr has_value_at(z3::context& context, const Map& map, const Point& point) {
  z3::expr_vector coordinates(context);
  for (const Integer& coordinate : point) coordinates.push_back(smt::number(context, coordinate));
  z3::expr defined = context.bool_val(true);
  encode_results(map, coordinates, defined);
  return defined;
}

// Each nonlinear query gets a context of its own, so that no earlier one can sway its outcome.
Decision ask_directly(const Map& lhs, const Map& rhs, unsigned work, const QueryLog& log) {
  z3::context context;
  smt::Solver solver(context, work, log);
  const z3::expr_vector variables = variables_of(context, lhs);
  return ask(solver, refinement(lhs, rhs, variables), variables, lhs, rhs, "direct");
}

Decision ask_about_forms(const Question& question, Hints hints, unsigned work,
                         const QueryLog& log) {
  z3::context context;
  smt::Solver solver(context, work, log);
  const FormEncoding encoding(context, question.form, question.lhs);
  return ask(solver, pose(question, encoding, hints, solver), encoding.variables(), question.lhs,
             question.rhs, "forms");
}

Decision decide_open(const Question& question, unsigned work, const QueryLog& log, bool certify) {
  const Map& lhs = question.lhs;
  const Map& rhs = question.rhs;
  if (const auto point = sample_for_difference(lhs, rhs))
    return refutation(lhs, rhs, *point, "evaluation");
  const IslAnswer isl = question.is_pure()
                            ? decide_with_isl(question, std::max(work, ProverOptions::kDefaultWork))
                            : IslAnswer{};
  if (isl.difference) return refutation(lhs, rhs, *isl.difference, "isl");
  if (isl.is_decided && !certify) return {Proof::proved, "isl"};
  // What few hints can prove, they prove at once.
  Decision decision = ask_about_forms(question, Hints::few, work / 20 + 1, log);
  if (decision.verdict == Proof::unknown)
    decision = ask_about_forms(question, Hints::many, work, log);
  if (decision.verdict == Proof::unknown) decision = ask_directly(lhs, rhs, work, log);
  return decision.verdict == Proof::unknown && isl.is_decided ? Decision{Proof::proved, "isl"}
                                                              : decision;
}

}  // namespace

std::optional<std::string> mismatch_of_form(const Map& lhs, const Map& rhs) {
  if (lhs.is_set != rhs.is_set) return "one is a map and the other a set";
  if (lhs.dims != rhs.dims || lhs.symbols != rhs.symbols) {
    return text("one has ", lhs.dims, " dims and ", lhs.symbols, " symbols, the other ", rhs.dims,
                " and ", rhs.symbols);
  }
  if (!lhs.is_set && lhs.results.size() != rhs.results.size()) {
    return text("one has ", lhs.results.size(), " results, the other ", rhs.results.size());
  }
  return std::nullopt;
}

struct Prover::Z3 {
  explicit Z3(const ProverOptions& options) : solver(context, options.work, options.log) {}

  z3::context context;
  smt::Solver solver;
};

Prover::Prover(ProverOptions options) : options_(std::move(options)) {}
Prover::~Prover() = default;

Prover::Z3& Prover::z3() {
  if (!z3_) z3_ = std::make_unique<Z3>(options_);
  return *z3_;
}

Decision Prover::ask_plain_z3(const Map& lhs, const Map& rhs) {
  const z3::expr_vector variables = variables_of(z3().context, lhs);
  const Point point = find_domain(lhs).point.value_or(Point(lhs.variables(), 1));
  return ask(z3().solver, has_value_at(z3().context, lhs, point) && refinement(lhs, rhs, variables),
             variables, lhs, rhs, "whole");
}

Domain Prover::find_domain(const Map& map) {
  const std::vector<Expr> divisors = doubtful_divisors(map);
  Point ones(map.variables(), 1);
  if (divisors.empty() || evaluate(map, ones)) return {std::move(ones)};
  // A point is checked by evaluation, so the search for one is no part of a proof.
  const Map nowhere = where_positive(domain_of(map, {}), 0);
  const Decision same = compare_values(domain_of(map, divisors), nowhere, false, {});
  if (same.witness) return {same.witness->point};
  return {.is_empty = same.verdict == Proof::proved};
}

Decision Prover::decide(const Map& lhs, const Map& rhs) {
  return decide(lhs, rhs, options_.certify);
}

Decision Prover::decide(const Map& lhs, const Map& rhs, bool certify) {
  const Domain domain = find_domain(lhs);
  if (domain.is_empty) return {.verdict = Proof::unknown, .method = "domain", .vacuous = true};
  if (domain.point && first_bad_division(rhs, *domain.point))
    return refutation(lhs, rhs, *domain.point, "evaluation");
  Decision values = compare_values(lhs, rhs, certify, options_.log);
  if (values.verdict == Proof::refuted) return values;
  Decision domains = compare_domains(lhs, rhs, certify);
  if (domains.verdict != Proof::proved) return domains;
  if (!domain.point) return {Proof::unknown, "domain"};
  values.certified = values.certified && domains.certified;
  return values;
}

// A divisor is compared where those inside it are positive, which the earlier turns have shown.
Decision Prover::compare_domains(const Map& lhs, const Map& rhs, bool certify) {
  Decision all{Proof::proved, "normal form", std::nullopt, true};
  const std::vector<Expr> given = doubtful_divisors(lhs);
  for (const Expr& divisor : doubtful_divisors(rhs)) {
    if (std::ranges::count(given, divisor) > 0) continue;
    const Map domain = domain_of(lhs, given);
    const Decision one =
        compare_values(domain, where_positive(domain, divisor), certify, options_.log);
    if (one.witness) return refutation(lhs, rhs, one.witness->point, one.method);
    if (one.verdict != Proof::proved) all = one;
    all.certified = all.certified && one.certified;
  }
  return all;
}

Decision Prover::compare_values(const Map& lhs, const Map& rhs, bool certify, const QueryLog& log) {
  try {
    const Question question(lhs, rhs, certify);
    if (question.has_empty_domain()) return {Proof::proved, "normal form"};
    Decision decision = question.is_closed()
                            ? Decision{Proof::proved, "normal form", std::nullopt, true}
                            : decide_open(question, options_.work, log, certify);
    if (decision.verdict != Proof::proved) return decision;
    const Proof forms =
        certify ? certify_forms(question, z3().context, z3().solver) : Proof::unknown;
    if (forms == Proof::refuted)
      throw std::logic_error("Z3 refutes the normal form of " + to_text(lhs) + " or " +
                             to_text(rhs));
    decision.certified = decision.certified && forms == Proof::proved;
    return decision;
  } catch (const NormalForm::TooLarge&) {
    if (const auto point = sample_for_difference(lhs, rhs))
      return refutation(lhs, rhs, *point, "evaluation");
    // Z3 would multiply it out too, and that work is not counted against its budget.
    return {lhs == rhs ? Proof::proved : Proof::unknown, "normal form"};
  }
}

Certificate Prover::certify(const Map& map, const Flattening& flattening) {
  if (!find_domain(map).point)
    return {Proof::unknown, 0, "finding a point where the map has a value"};
  return certify_rows(
      map, flattening, z3().context, z3().solver, [&](const Map& lhs, const Map& rhs) {
        const Decision decision = decide(lhs, rhs, true);
        return decision.verdict == Proof::proved && !decision.certified ? Proof::unknown
                                                                        : decision.verdict;
      });
}

}  // namespace assay::affine
