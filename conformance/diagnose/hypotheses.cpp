#include "conformance/diagnose/hypotheses.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <utility>
#include <vector>

#include "reference/core/spelling.h"
#include "reference/profiles/profiles.h"
#include "reference/registry/registry.h"

namespace assay {
namespace {

Hypothesis hypothesis_of(const Profile& profile) {
  std::string summaries;
  for (const NamedProfile& part : all_profiles()) {
    if (text("+", profile.name, "+").find(text("+", part.name, "+")) != std::string::npos)
      summaries += text(summaries.empty() ? "" : "; ", part.summary);
  }
  return {"profile:" + profile.name, text("profile ", profile.name, " (", summaries, ")"), profile};
}

// Each runtime's profile and the op's own choices, then its mixes, the smaller first.
std::vector<Hypothesis> profiles_of(const OpDescriptor& op) {
  std::vector<std::string> names;
  for (const NamedProfile& one : all_profiles()) {
    if (one.kind == NamedProfile::Kind::implementation ||
        std::ranges::count(op.profile_mixes, one.name) > 0)
      names.emplace_back(one.name);
  }
  for (std::size_t joins = 1; joins < all_profiles().size(); ++joins) {
    std::ranges::copy_if(op.profile_mixes, std::back_inserter(names), [&](const std::string& mix) {
      return std::cmp_equal(std::ranges::count(mix, '+'), joins);
    });
  }
  std::vector<Hypothesis> hypotheses;
  for (const std::string& name : names) hypotheses.push_back(hypothesis_of(find_profile(name)));
  return hypotheses;
}

// Which NaN a wrong kernel computes is no part of its fault.
ExpectedTensor with_any_nans(Tensor output, const OpDescriptor& op) {
  ExpectedTensor freed(std::move(output));
  const Tensor& y = freed.tensor();
  for (std::size_t lane = 0; op.is_elementwise && y.type().is_float() && lane < y.size(); ++lane) {
    if (y.type().format().is_nan(y.bits(lane))) freed.allow({lane, Freedom::Kind::any_nan});
  }
  return freed;
}

bool have_one_form(const Tensor& a, const Tensor& b) {
  return a.type() == b.type() && a.shape() == b.shape();
}

}  // namespace

std::optional<ExpectedOutputs> Hypothesis::predict(const Case& test, Trace* trace) const {
  if (test.sweep || !test.op->has_answer(test)) return std::nullopt;
  if (std::optional<FaultEffect> effect = fault ? fault->run(test, trace) : std::nullopt) {
    if (effect->computed.outputs.empty() || !effect->unwritten.empty()) return std::nullopt;
    ExpectedOutputs outputs;
    for (Tensor& y : effect->computed.outputs)
      outputs.push_back(with_any_nans(std::move(y), *test.op));
    return outputs;
  }
  Expectation own = test.op->evaluate(test, profile, trace);
  auto* outputs = std::get_if<ExpectedOutputs>(&own);
  return outputs ? std::optional(std::move(*outputs)) : std::nullopt;
}

std::optional<Match> Hypothesis::match(const Verdict::Evidence& evidence) const {
  const auto& [golden, failure] = evidence;
  const auto* expected = std::get_if<ExpectedOutputs>(&golden.expected);
  const Computed* computed = computed_in(failure);
  const bool is_other_occasion =
      fault && fault->when != WrongWhen::always && fault->when != failure.when;
  if (failure.kind != FailureKind::mismatch || !expected || !computed ||
      computed->outputs.size() != expected->size() || is_other_occasion) {
    return std::nullopt;
  }
  const std::optional<ExpectedOutputs> predicted = predict(golden.test);
  if (!predicted || predicted->size() != expected->size()) return std::nullopt;
  Match found{name, description};
  for (std::size_t i = 0; i < expected->size(); ++i) {
    const Tensor& got = computed->outputs[i];
    const ExpectedTensor& own = (*predicted)[i];
    const ExpectedTensor& right = (*expected)[i];
    const bool is_comparable = have_one_form(right.tensor(), got);
    if (!have_one_form(own.tensor(), got) ||
        (i == failure.output && is_comparable && !failure.errors))
      return std::nullopt;
    for (std::size_t lane = 0; lane < got.size(); ++lane) {
      if (own.allows(lane, got.bits(lane))) continue;
      if (!is_comparable || !right.allows(lane, got.bits(lane))) return std::nullopt;
      if (right.allows(lane, own.tensor().bits(lane))) continue;
      if (fault) return std::nullopt;
      found.is_partial = true;
    }
  }
  return found;
}

std::span<const Hypothesis> hypotheses_of(const OpDescriptor& op) {
  static const std::map<const OpDescriptor*, std::vector<Hypothesis>> hypotheses = [] {
    std::map<const OpDescriptor*, std::vector<Hypothesis>> all;
    for (const OpDescriptor* each : all_ops()) {
      std::vector<Hypothesis>& own = all[each] = profiles_of(*each);
      for (const Fault& fault : faults_of(*each)) {
        own.push_back({"fault:" + fault.name, text("fault ", fault.name, " (", fault.summary, ")"),
                       kDefaultProfile, &fault});
      }
    }
    return all;
  }();
  return hypotheses.at(&op);
}

Hypothesis find_hypothesis(const OpDescriptor& op, std::string_view name) {
  const std::string_view own_name = name.substr(name.find(':') + 1);
  const auto has_it = [&](const NamedProfile& one) { return same_letters(one.name, own_name); };
  if (name.find('+') != std::string_view::npos ||
      (!name.starts_with("fault:") && std::ranges::any_of(all_profiles(), has_it)))
    return hypothesis_of(find_profile(own_name));
  std::vector<std::string_view> known;
  for (const Hypothesis& hypothesis : hypotheses_of(op)) {
    const std::string_view bare =
        std::string_view(hypothesis.name).substr(hypothesis.name.find(':') + 1);
    if (same_letters(hypothesis.name, name) || same_letters(bare, name)) return hypothesis;
    known.push_back(name.find(':') == std::string_view::npos ? bare : hypothesis.name);
  }
  throw Error(unknown_name(text("profile or fault of ", op.name), name, known));
}

}  // namespace assay
