#include "conformance/runner/models.h"

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "reference/core/spelling.h"
#include "reference/registry/registry.h"

namespace assay {
namespace {

Model model_of(const Profile& profile) {
  std::string summaries;
  for (const NamedProfile& part : all_profiles()) {
    if (text("+", profile.name, "+").find(text("+", part.name, "+")) != std::string::npos)
      summaries += text(summaries.empty() ? "" : "; ", part.summary);
  }
  return {"profile:" + profile.name, text("profile ", profile.name, " (", summaries, ")"), profile};
}

// Each profile alone, then the mixes of choices that can meet in one lane, the smaller first.
std::vector<Model> profile_mixes() {
  struct Mix {
    std::string names;
    std::size_t last;
  };
  const std::span<const NamedProfile> parts = all_profiles();
  std::vector<Mix> mixes;
  for (std::size_t i = 0; i < parts.size(); ++i) mixes.push_back({std::string(parts[i].name), i});
  std::vector<Model> models;
  for (std::size_t next = 0; next < mixes.size(); ++next) {
    const Mix mix = mixes[next];
    const NamedProfile::Kind kind = parts[mix.last].kind;
    for (std::size_t i = mix.last + 1; i < parts.size(); ++i) {
      if (parts[i].kind == kind && kind != NamedProfile::Kind::implementation)
        mixes.push_back({text(mix.names, "+", parts[i].name), i});
    }
    const Profile profile = find_profile(mix.names);
    const auto is_same = [&](const Model& one) { return one.profile.choices == profile.choices; };
    if (std::ranges::none_of(models, is_same)) models.push_back(model_of(profile));
  }
  return models;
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

std::optional<ExpectedTensor> Model::predict(const Case& test, Trace* trace) const {
  if (test.sweep || !test.op->has_answer(test)) return std::nullopt;
  if (std::optional<Conduct> conduct = fault ? fault->run(test, trace) : std::nullopt) {
    if (conduct->computed.outputs.empty() || !conduct->unwritten.empty()) return std::nullopt;
    return with_any_nans(std::move(conduct->computed.outputs[0]), *test.op);
  }
  Expectation own = test.op->evaluate(test, profile, trace);
  auto* outputs = std::get_if<ExpectedOutputs>(&own);
  return outputs ? std::optional(std::move(outputs->at(0))) : std::nullopt;
}

std::optional<Match> Model::match(const Verdict::Evidence& evidence) const {
  const auto& [golden, failure] = evidence;
  const auto* expected = std::get_if<ExpectedOutputs>(&golden.expected);
  const Computed* computed = failure.observed ? std::get_if<Computed>(&*failure.observed) : nullptr;
  const bool is_other_occasion =
      fault && fault->when != WrongWhen::always && fault->when != failure.when;
  if (failure.kind != FailureKind::mismatch || !expected || expected->size() != 1 || !computed ||
      computed->outputs.size() != 1 || is_other_occasion) {
    return std::nullopt;
  }
  const Tensor& got = computed->outputs[0];
  const std::optional<ExpectedTensor> own = predict(golden.test);
  if (!own || !have_one_form(own->tensor(), got)) return std::nullopt;
  const ExpectedTensor& right = expected->front();
  const bool is_comparable = have_one_form(right.tensor(), got);
  if (is_comparable && !failure.errors) return std::nullopt;
  Match found{name, description};
  for (std::size_t lane = 0; lane < got.size(); ++lane) {
    if (own->allows(lane, got.bits(lane))) continue;
    if (!is_comparable || !right.allows(lane, got.bits(lane))) return std::nullopt;
    if (right.allows(lane, own->tensor().bits(lane))) continue;
    if (fault) return std::nullopt;
    found.is_partial = true;
  }
  return found;
}

std::span<const Model> models_of(const OpDescriptor& op) {
  static const std::map<const OpDescriptor*, std::vector<Model>> models = [] {
    std::map<const OpDescriptor*, std::vector<Model>> all;
    for (const OpDescriptor* each : all_ops()) {
      std::vector<Model>& own = all[each] = profile_mixes();
      for (const Fault& fault : faults_of(*each)) {
        own.push_back({"fault:" + fault.name, text("fault ", fault.name, " (", fault.summary, ")"),
                       kDefaultProfile, &fault});
      }
    }
    return all;
  }();
  return models.at(&op);
}

Model find_model(const OpDescriptor& op, std::string_view name) {
  if (name.find('+') != std::string_view::npos)
    return model_of(find_profile(name.substr(name.find(':') + 1)));
  std::vector<std::string_view> known;
  for (const Model& model : models_of(op)) {
    const std::string_view bare = std::string_view(model.name).substr(model.name.find(':') + 1);
    if (same_letters(model.name, name) || same_letters(bare, name)) return model;
    known.push_back(name.find(':') == std::string_view::npos ? bare : model.name);
  }
  throw Error(unknown_name(text("profile or fault of ", op.name), name, known));
}

}  // namespace assay
