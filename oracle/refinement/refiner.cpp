#include "oracle/refinement/refiner.h"

#include <algorithm>
#include <set>
#include <utility>

#include "oracle/terms/as_affine.h"
#include "oracle/terms/points.h"
#include "reference/ir/print.h"

namespace assay::ir {
namespace {

using Verdict = Refinement::Verdict;

constexpr std::string_view kByMaps = "the affine prover";

Term exact_value(const Element& x) { return x.exact.is_bare() ? x.bits : x.exact; }

// Where a failure would rest on each choice.
std::map<OpenPoint, Term> disputes_over(const Comparison& both, const Obligation& broken) {
  std::map<OpenPoint, Term> disputes = both.after().effects.open_points;
  if (broken.symptom != Symptom::wrong_value) return disputes;
  const Type& type = both.before().events[broken.event].op->operands[broken.operand].type;
  if (const FloatFormat* format = type.element.format;
      format && format->width() == broken.result.bits.width()) {
    const Term was_nan = unpack(broken.original.bits, *format).is_nan;
    disputes[OpenPoint::nan_bits] = was_nan && unpack(broken.result.bits, *format).is_nan;
  }
  return disputes;
}

Words assumptions_of(const Comparison& both) {
  const Execution& run = both.before();
  Words assumptions;
  std::set<std::string> opaque;
  bool has_index = false;
  bool has_maps = false;
  for (const Definition& one : run.values) {
    has_index = has_index || (one.value->type.container != Type::Container::other &&
                              one.value->type.element.is_index());
    has_maps = has_maps || (!one.is_free && one.op && one.op->name.starts_with("affine."));
  }
  for (const Event& event : run.events) {
    if (event.kind == Event::Kind::operation && !returns(event)) opaque.insert(event.op->name);
  }
  if (run.effects.is_undefined.is_all_ones())
    assumptions.emplace_back("the original always has undefined behaviour");
  if (has_index) assumptions.push_back(text("index has ", both.index_bits(), " bits"));
  if (has_maps) assumptions.emplace_back("no affine op of the original overflows");
  for (const auto& [point, holds] : run.effects.open_points) {
    if (point != OpenPoint::poison_divisor) assumptions.emplace_back(statement_of(point));
  }
  if (!opaque.empty()) assumptions.push_back("opaque: " + listed(opaque, std::identity()));
  return assumptions;
}

// It has an index, but no constant that needs more, and no op of the dialect index, whose documents
// hold it to both widths.
bool may_be_for_32_bits(const Operation& function) {
  const auto is_an_index = [](const Value& one) {
    return one.type.container != Type::Container::other && one.type.element.is_index();
  };
  bool has_index = false;
  bool needs_64_bits = false;
  walk(function, [&](const Operation& op) {
    has_index = has_index || std::ranges::any_of(op.operands, is_an_index);
    needs_64_bits = needs_64_bits || op.name.starts_with("index.");
    const std::string* value = op.property("value");
    if (!value || std::ranges::none_of(op.results, is_an_index)) return;
    for (const terms::Number& one :
         read_constant(*value, Scalar::index()).value_or(std::vector<terms::Number>{}))
      needs_64_bits = needs_64_bits || !terms::as_signed(one, 64).fits_sint_p();
  });
  return has_index && !needs_64_bits;
}

Refinement proof_of(const Comparison& both, std::set<std::string_view> methods) {
  methods.erase(terms::kBySimplifying);
  return {Verdict::proved,
          methods.empty() ? std::string(terms::kBySimplifying) : listed(methods, std::identity()),
          std::nullopt, assumptions_of(both)};
}

}  // namespace

Refiner::Refiner(RefinerOptions options)
    : options_(std::move(options)),
      decider_(options_.work, options_.log),
      maps_({.work = std::min(options_.work / 16 + 1, affine::ProverOptions::kDefaultWork),
             .log = options_.log}) {}

Refinement Refiner::decide(const Operation& original, const Operation& result) {
  const bool has_one_element = are_uniform(original, result);
  for (const Operation* function : {&original, &result}) {
    if (auto why = why_too_large(*function, has_one_element))
      return {Verdict::too_large, std::move(*why)};
  }
  try {
    Refinement found = decide(original, result, options_.index_bits.value_or(64));
    if (found.verdict == Verdict::refuted && !options_.index_bits && may_be_for_32_bits(original) &&
        decide(original, result, 32).verdict == Verdict::proved)
      return {Verdict::disputed, "index has 64 bits, and right if it has 32", found.counterexample};
    return found;
  } catch (Unmodelled& unmodelled) {
    return {Verdict::unknown, std::move(unmodelled.why)};
  } catch (const terms::Graph::TooLarge&) {
    return {Verdict::too_large, text("its formula is past the limit of ", terms::Graph::kMostNodes,
                                     " terms of ", terms::Graph::kMostBits, " bits")};
  }
}

Refinement Refiner::decide(const Operation& original, const Operation& result, int index_bits) {
  using terms::Effort;
  const Comparison both(original, result, index_bits);
  std::optional<Refinement> found = decide(both, Effort::evaluation);
  if (found && found->verdict != Verdict::unknown) return *found;

  if (both.could_contract()) {
    if (auto other = decide(Comparison(original, result, index_bits, true), Effort::light);
        other && other->verdict == Verdict::proved)
      return *other;
  }
  Comparison merged(original, result, index_bits);
  std::set<std::string_view> methods;
  const auto is_proved = [&](const terms::Answer& answer) {
    if (answer.verdict == Proof::proved) methods.insert(answer.method);
    return answer.verdict == Proof::proved;
  };
  merged.merge([&](const terms::Claim& claim, std::span<const Term> shared) {
    return is_proved(decider_.decide(claim, shared, Effort::light));
  });
  const std::vector<Term> shared = merged.shared_terms();
  for (const Obligation& one : merged.obligations()) {
    const terms::Answer answer = settle(one, shared, Effort::full);
    if (is_proved(answer)) continue;
    if (!found)
      found = decide(both, answer.verdict == Proof::refuted ? Effort::full : Effort::light);
    return found.value_or(Refinement{
        Verdict::unknown, "no counterexample was found, and no proof within the budget"});
  }
  return proof_of(both, methods);
}

terms::Answer Refiner::settle(const Obligation& one, std::span<const Term> shared,
                              terms::Effort effort) {
  const bool has_maps = one.symptom == Symptom::wrong_value &&
                        !(one.original.exact.is_bare() && one.result.exact.is_bare());
  const auto holds_for_maps = [&](Term excuse) {
    return has_maps &&
           are_equal_as_maps(maps_, exact_value(one.original), exact_value(one.result), excuse);
  };
  // Lowered maps are only symbols to it.
  const bool is_lowered =
      has_maps && one.result.exact.is_bare() && one.result.bits.kind() > terms::Kind::variable;
  if (!is_lowered && holds_for_maps(0)) return {Proof::proved, kByMaps};
  terms::Answer answer = decider_.decide(one.claim, shared, effort);
  if (answer.verdict == Proof::unknown && effort == terms::Effort::full &&
      holds_for_maps(one.claim.excuse))
    return {Proof::proved, kByMaps};
  return answer;
}

std::optional<Refinement> Refiner::decide(const Comparison& both, terms::Effort effort) {
  const std::vector<Term> shared =
      both.obligations().empty() ? std::vector<Term>{} : both.shared_terms();
  std::optional<Refinement> doubt;
  std::set<std::string_view> methods;
  bool is_open = false;
  std::size_t last_event = SIZE_MAX;
  for (const Obligation& one : both.obligations()) {
    // An op whose operands may differ need not give both sides the same results.
    if (one.event > last_event) break;
    // Once no proof can come of it, only a refutation is worth looking for.
    terms::Answer answer = settle(one, shared, is_open ? terms::Effort::evaluation : effort);
    methods.insert(answer.method);
    if (answer.verdict == Proof::proved) continue;
    last_event = one.event;
    is_open = is_open || answer.verdict == Proof::unknown;
    if (answer.verdict == Proof::unknown) continue;
    Refinement found = refute(both, one, std::move(answer.point));
    if (found.verdict == Verdict::refuted) return found;
    if (!doubt || found.verdict > doubt->verdict) doubt = std::move(found);
  }
  if (is_open) return std::nullopt;
  return doubt ? *doubt : proof_of(both, methods);
}

// The claim fails at the point, but the original might have chosen otherwise there, or the failure
// may rest on an open point. So this looks for a point without either doubt.
Refinement Refiner::refute(const Comparison& both, const Obligation& broken,
                           terms::Assignment point) {
  terms::Claim sure = broken.claim;
  sure.excuse = sure.excuse || both.before().effects.may_be_undefined || broken.original.is_loose ||
                both.after().effects.is_unvouched;
  terms::Claim undisputed = sure;
  const std::map<OpenPoint, Term> disputes = disputes_over(both, broken);
  for (const auto& [open, holds] : disputes) undisputed.excuse = undisputed.excuse || holds;

  const auto finds_a_point = [&](const terms::Claim& claim) {
    if (terms::Valuation(point).holds(claim.whole())) {
      terms::Answer answer = decider_.decide(claim);
      if (answer.verdict != Proof::refuted) return false;
      point = std::move(answer.point);
    }
    point = plainest(claim.whole(), std::move(point));
    return true;
  };
  const bool is_undisputed = finds_a_point(undisputed);
  if (!is_undisputed && !finds_a_point(sure))
    return {Verdict::unknown,
            broken.symptom == Symptom::undefined_behaviour
                ? "the result has undefined behaviour where the original only may have it, such as "
                  "after a call or in a block that need not run"
                : "the two differ only where the original is free to, as by a fastmath flag or the "
                  "bits of a NaN, or where it may have undefined behaviour later"};

  terms::Valuation at(point);
  const std::unique_ptr<Comparison> replay = both.replayed(at);
  const auto again = std::ranges::find_if(replay->obligations(), [&](const Obligation& one) {
    const bool is_there = one.symptom == Symptom::undefined_behaviour ||
                          std::tie(one.event, one.operand, one.lane) ==
                              std::tie(broken.event, broken.operand, broken.lane);
    return one.symptom == broken.symptom && is_there &&
           !terms::Valuation({}).holds(one.claim.whole());
  });
  if (again == replay->obligations().end())
    return {Verdict::unknown, "a counterexample did not replay, which is a fault in assay"};
  Counterexample example = counterexample_of(*replay, *again);
  if (const std::string doubt =
          why_in_doubt(both, broken, !(is_undisputed ? undisputed : sure).whole(), at);
      !doubt.empty())
    return {Verdict::unknown, text(doubt, "; ", example.summary())};
  if (is_undisputed) return {Verdict::refuted, "", std::move(example)};
  const auto met =
      std::ranges::find_if(disputes, [&](const auto& one) { return at.holds(one.second); });
  if (met == disputes.end()) return {Verdict::refuted, "", std::move(example)};
  return {Verdict::disputed, std::string(statement_of(met->first)), std::move(example)};
}

std::string Refiner::why_in_doubt(const Comparison& both, const Obligation& broken, Term is_wrong,
                                  terms::Valuation& point) {
  const std::vector<Event>& events = both.before().events;
  const Event& event = events[broken.event];
  const auto unknown = [](const Event& one, std::string_view what) {
    return text(one.op->name, " is not modelled, and ", what);
  };
  if (!event.always_happens) {
    const auto holder = std::ranges::find(events, event.block, &Event::block);
    return unknown(*holder, "the two differ in a block of it that may never run so");
  }
  if (broken.symptom != Symptom::undefined_behaviour && !returns(event) &&
      !options_.is_external(*event.op))
    return unknown(event, "its operands differ");
  for (const Event& earlier : std::span(events).first(broken.event)) {
    if (earlier.op->name.ends_with("assert") || earlier.op->name.ends_with("assume"))
      return unknown(earlier, "it may rule out the counterexample");
  }
  if (is_wrong.is_constant()) return "";

  // What is in doubt stays free, and the claim must fail for all of it.
  terms::Graph& graph = is_wrong.graph();
  terms::Replacements fixed;
  const Event* doubtful = nullptr;
  for (const terms::TermId id : graph.cone(is_wrong)) {
    if (graph[id].kind != terms::Kind::variable) continue;
    const Term variable(graph, id);
    const std::size_t from = both.inputs().event_of(id);
    const bool is_arbitrary =
        from == Inputs::kArguments ||
        (events[from].kind == Event::Kind::operation && options_.is_external(*events[from].op));
    if (is_arbitrary) {
      fixed.emplace(id, variable.like(point(variable)));
      continue;
    }
    doubtful = &events[from];
  }
  if (!doubtful || decider_.decide({0, substitute(is_wrong, fixed)}).verdict == Proof::proved)
    return "";
  return unknown(*doubtful, "the two differ for some values that it may never give");
}

}  // namespace assay::ir
