#include "conformance/proof/subject_prover.h"

#include <algorithm>

#include "conformance/kit/src/protocol.h"
#include "conformance/link/interrupt.h"
#include "conformance/link/placement.h"
#include "conformance/proof/symbolic_call.h"
#include "oracle/layer/scope.h"

namespace assay {
namespace {

using exact::Term;
using machine::Breach;
using Finding = ProofFinding::Kind;

constexpr std::size_t kMostRuns = 64;
constexpr std::uint64_t kStepsOfTheKit = 4'000'000;
constexpr std::uint64_t kStepsOfATerm = 1000;
constexpr int kMostUnknownShapes = 3;

struct BreachWords {
  Finding kind;
  std::string_view usual;
};

BreachWords words_for(Breach breach) {
  switch (breach) {
    case Breach::bounds:
    case Breach::read_only: return {Finding::bounds, ""};
    case Breach::unset: return {Finding::unset, ""};
    case Breach::overflow: return {Finding::overflow, "overflows a signed integer"};
    case Breach::shift:
      return {Finding::shift, "shifts by a negative count, or by the width or more"};
    case Breach::division: return {Finding::undefined, "divides by zero"};
    case Breach::undefined: break;
  }
  return {Finding::undefined, ""};
}

class SubjectProver {
 public:
  SubjectProver(const ProofSetting& setting, std::set<int> dirty)
      : dirty_globals(std::move(dirty)), setting_(setting) {
    result.reached.resize(setting.program.module.places.size());
  }

  bool wants_more() const { return !has_wrong_values_ && unknown_shapes_ < kMostUnknownShapes; }

  void prove(const ShapeToProve& shape) {
    shape_ = &shape;
    is_open_ = false;
    was_taken_ = was_declined_ = false;
    try {
      if (!layer::holds_for_its_own_case(shape.golden->test, shape.admission.profile, limits()))
        give_up({}, "has parameters here that proofs do not cover");
      prove_placed(std::nullopt);
      for (const std::size_t input : shape.admission.in_place ? overwritable_inputs(*shape.golden)
                                                              : std::vector<std::size_t>())
        prove_placed(input);
    } catch (const exact::TooLarge&) {
      give_up({}, text("needs terms past the limits of ", exact::Graph::kMostNodes,
                       " nodes and 127 bits"));
    }
    result.has_right_values = result.has_right_values && !is_open_;
    unknown_shapes_ += is_open_ && !has_wrong_values_ ? 1 : 0;
    const std::string words = layer::shape_in_words(shape.golden->test);
    if (was_taken_ && !is_open_) result.shapes.push_back(words);
    if (was_declined_ && !was_taken_) result.declined.push_back(words);
    result.declines_some_values = result.declines_some_values || (was_declined_ && was_taken_);
  }

  SubjectResult result;
  std::set<int> dirty_globals;

 private:
  layer::ParameterLimits limits() const {
    const FeatureLimits own(setting_.backend.entries[shape_->admission.entry].limits,
                            *shape_->golden->test.op);
    return {own.range_of("activation").high > 0,
            {own.range_of("least_ratio").low, own.range_of("greatest_ratio").high}};
  }

  void prove_placed(std::optional<std::size_t> overwritten) {
    const Case& test = shape_->golden->test;
    exact::Graph graph;
    std::vector<layer::Unknowns> waiting =
        layer::Unknowns(graph, test, shape_->admission.profile, limits()).alternatives();
    std::optional<machine::Site> first_split;
    const auto addresses = std::make_shared<machine::State::Addresses>();
    for (std::size_t runs = 0; !waiting.empty() && !is_open_; ++runs) {
      const layer::Unknowns unknowns = std::move(waiting.back());
      waiting.pop_back();
      layer::LayerProver prover(graph, unknowns, setting_.decider);
      if (prover.is_vacuous()) continue;
      machine::State state(graph, setting_.program.module.pointer_bits, unknowns.assumptions,
                           excused_);
      state.addresses = addresses;
      try {
        run(state, unknowns, prover, overwritten);
      } catch (const machine::Split& split) {
        if (!first_split) first_split = state.site;
        if (runs >= kMostRuns)
          give_up(*first_split,
                  text("has over ", kMostRuns, " ways through it that cannot be merged"));
        waiting.emplace_back(unknowns).assume(!split.truth);
        waiting.emplace_back(unknowns).assume(split.truth);
      } catch (const machine::Unmodelled& unmodelled) {
        check_obligations(state, unknowns, prover);
        give_up(state.site, unmodelled.what);
      }
    }
  }

  // A test of one parameter that all channels share, as for a fast path.
  static bool is_on_a_shared_parameter(const layer::Unknowns& unknowns, const Term& truth) {
    const exact::Graph& graph = *truth.graph();
    std::set<exact::Id> shared;
    for (const auto& [name, terms] : unknowns.parameters) {
      if (terms.front().is(terms.back()) && !name.ends_with('s')) shared.insert(terms[0].id());
    }
    return std::ranges::all_of(graph.variables_in(truth),
                               [&](exact::Id id) { return shared.contains(id); });
  }

  void run(machine::State& state, const layer::Unknowns& unknowns, layer::LayerProver& prover,
           std::optional<std::size_t> overwritten) {
    const SymbolicCall call(state, unknowns, *shape_, setting_.backend, overwritten);
    machine::Machine machine(
        setting_.program, state,
        {kStepsOfTheKit + kStepsOfATerm * shape_->work, call.hooks(), dirty_globals,
         std::bind_front(is_on_a_shared_parameter, std::cref(unknowns))});
    const auto status = state.the_value_of(machine.run(call.arguments()).as_signed(), "a status");
    dirty_globals.merge(machine.written_globals());
    const bool may_decline =
        status == ASSAY_STATUS_UNSUPPORTED && shape_->golden->level != Level::core;
    if (status == ASSAY_STATUS_EXCLUDED || may_decline) {
      was_declined_ = true;
      check_obligations(state, unknowns, prover);
      return;
    }
    for (std::size_t place = 0; place < result.reached.size(); ++place)
      result.reached[place] = result.reached[place] || machine.reached()[place];
    was_taken_ = true;
    std::vector<std::pair<Term, std::optional<Term>>> goals;
    for (std::size_t output = 0;
         status == ASSAY_STATUS_OK && output < prover.specification().outputs.size(); ++output) {
      const std::vector<Term>& expected = prover.specification().outputs[output];
      const ElementType type =
          std::get<ExpectedOutputs>(shape_->golden->expected)[output].tensor().type();
      for (std::size_t lane = 0; lane < expected.size(); ++lane)
        goals.emplace_back(agrees(call.element(output, lane), expected[lane], type),
                           expected[lane]);
    }
    if (status != ASSAY_STATUS_OK) goals.emplace_back(0, std::nullopt);
    for (const auto& [goal, expected] : goals) {
      if (!is_open_) check_value(state, unknowns, prover, goal, expected);
    }
    check_obligations(state, unknowns, prover);
  }

  static Term agrees(const machine::Bits& got, const Term& expected, ElementType type) {
    if (got.has_unset_bits()) return 0;
    if (got.width() != type.width())
      return equal(got.as_unsigned(), low_bits(expected, type.width()));
    return equal(type.is_signed() && !type.is_float() ? got.as_signed() : got.as_unsigned(),
                 expected);
  }

  void check_value(machine::State& state, const layer::Unknowns& unknowns,
                   layer::LayerProver& prover, const Term& goal,
                   const std::optional<Term>& expected) {
    const bool has_a_result = expected.has_value();
    throw_if_interrupted();
    const layer::Outcome outcome = prover.decide(goal, expected);
    if (outcome.verdict == Proof::proved) return;
    if (outcome.verdict == Proof::unknown) {
      give_up({},
              "computes an element in a way that was neither proved nor refuted within the budget");
      return;
    }
    is_open_ = has_wrong_values_ = true;
    ProofFinding finding{
        Finding::value, "",
        has_a_result ? "gives a wrong value" : "refuses a valid case, or gives a wrong shape"};
    if (goal.is(0) && has_a_result) finding.what = "leaves an element wrong or unwritten";
    for (const exact::Id id : state.graph.cone(goal)) {
      if (const auto unset = state.unset_values.find(id); unset != state.unset_values.end())
        finding = {Finding::unset, setting_.program.describe(unset->second),
                   "computes its result from a value that is not set"};
    }
    note(std::move(finding),
         witness_of(state.graph, unknowns, prover, goal, outcome.counterexample));
  }

  void check_obligations(machine::State& state, const layer::Unknowns& unknowns,
                         layer::LayerProver& prover) {
    for (const machine::Obligation& one : state.obligations) {
      throw_if_interrupted();
      if (excused_.contains({one.breach, one.site})) continue;
      const layer::Outcome outcome = prover.decide(one.holds);
      if (outcome.verdict == Proof::proved) continue;
      // What follows a wrong value is often hard, and would tell nothing more.
      if (outcome.verdict == Proof::unknown && has_wrong_values_) return;
      const auto [kind, usual] = words_for(one.breach);
      const std::string what = one.detail.empty() ? std::string(usual) : one.detail;
      const std::string place = setting_.program.describe(one.site);
      excused_.emplace(one.breach, one.site);
      if (outcome.verdict == Proof::refuted) {
        note({kind, place, what},
             witness_of(state.graph, unknowns, prover, one.holds, outcome.counterexample));
      } else {
        note_unknown(place, text("perhaps ", what,
                                 ", which was neither proved nor refuted within the budget"));
      }
    }
  }

  void give_up(const machine::Site& site, const std::string& what) {
    is_open_ = true;
    note_unknown(site.place < 0 ? "" : setting_.program.describe(site), what);
  }

  void note_unknown(const std::string& place, const std::string& what) {
    if (noted_.emplace(place, what).second)
      result.unknowns.push_back(
          {Finding::unknown, place, what, layer::shape_in_words(shape_->golden->test)});
  }

  void note(ProofFinding finding, layer::Witness witness) {
    if (!noted_.emplace(finding.place, finding.what).second) return;
    finding.shape = layer::shape_in_words(shape_->golden->test);
    result.suspicions.push_back({std::move(finding), std::move(witness), shape_->admission.entry});
  }

  const ProofSetting& setting_;
  const ShapeToProve* shape_ = nullptr;
  machine::Excused excused_;
  std::set<std::pair<std::string, std::string>> noted_;
  bool is_open_ = false;  // the values of the present shape are not proved
  bool was_taken_ = false;
  bool was_declined_ = false;
  bool has_wrong_values_ = false;
  int unknown_shapes_ = 0;
};

}  // namespace

// A variable that one call changes may hold anything at the next, so finding one starts it all
// again.
SubjectResult prove_subject(const ProofSetting& setting, const ProofSubject& subject) {
  std::set<int> dirty;
  std::optional<SubjectProver> prover(std::in_place, setting, dirty);
  for (std::size_t next = 0, told = 0; next < subject.shapes.size();) {
    if (prover->wants_more()) prover->prove(subject.shapes[next]);
    if (next++ == told) setting.on_progress(subject.shapes[told++].work);
    if (prover->dirty_globals == dirty || !prover->wants_more()) continue;
    dirty = prover->dirty_globals;
    prover.emplace(setting, dirty);
    next = 0;
  }
  return std::move(prover->result);
}

}  // namespace assay
