#include "conformance/proof/subjects.h"

#include <algorithm>
#include <set>

#include "conformance/link/interrupt.h"
#include "oracle/layer/scope.h"
#include "vectors/format/layer_summary.h"

namespace assay {
namespace {

constexpr std::uint64_t kLargestChosenShape = 400'000;

class Collector {
 public:
  Collector(const Capabilities& capabilities, bool takes_all, const Selection& selection)
      : capabilities_(capabilities), takes_all_(takes_all), selection_(selection) {}

  void add(const PendingCase& pending) {
    if (const auto number = takes_all_ ? layer_in_id(pending.id) : std::nullopt)
      layers_[*number] = pending.op->name;
    if (!capabilities_.declares(*pending.op, pending.type) ||
        out_of_scope_.contains({pending.op, pending.type}))
      return;
    const auto golden = std::make_shared<const Golden>(pending.build());
    if (golden->level > Level::extended ||
        !std::holds_alternative<ExpectedOutputs>(golden->expected) || golden->test.sweep ||
        golden->test.type_name() != pending.type)
      return;
    const auto why_not = layer::why_out_of_scope(golden->test, golden->profile);
    const bool is_admitted = capabilities_.admits(golden->test);
    if (is_admitted) selection_.cross_off(idle_, pending.op->name, pending.type, golden->test.id);
    if (why_not && !takes_all_) out_of_scope_.emplace(pending.op, pending.type);
    for (const std::size_t function : capabilities_.functions_for(golden->test)) {
      ProofSubject& subject = subjects_
                                  .try_emplace({pending.op->name, pending.type, function},
                                               ProofSubject{pending.op, pending.type,
                                                            capabilities_.functions()[function]})
                                  .first->second;
      if (why_not) subject.why_out_of_scope = *why_not;
      const bool is_taken = why_not ? is_admitted : offer(subject, golden, function);
      if (const auto number = layer_in_id(golden->test.id); number && is_taken)
        taken_layers_.insert(*number);
    }
  }

  ProofPlan done() && {
    ProofPlan plan{.idle = std::move(idle_)};
    for (const auto& [number, op] : layers_) {
      if (!taken_layers_.contains(number))
        plan.left_out.push_back(text("layer ", number, " (", op, ")"));
    }
    for (auto& [key, subject] : subjects_) {
      std::ranges::stable_sort(subject.shapes, {}, &ShapeToProve::work);
      plan.subjects.push_back(std::move(subject));
    }
    return plan;
  }

 private:
  // False if the function does not take the case.
  bool offer(ProofSubject& subject, const std::shared_ptr<const Golden>& golden,
             std::size_t function) {
    const Case& test = golden->test;
    const std::uint64_t work = layer::work_of(test);
    if (work > kLargestChosenShape && !takes_all_) return false;
    auto admitted = capabilities_.admit(test, golden->profile, function);
    Admission* admission = std::get_if<Admission>(&admitted);
    if (!admission) return false;
    const Profile& profile = admission->profile;
    if (test.op->declared && frame::find_broken_rule(test, profile)) return false;
    const auto why_not =
        admission->model ? "it takes each case as a model" : layer::why_out_of_scope(test, profile);
    if (why_not) {
      subject.why_out_of_scope = *why_not;
    } else if (keys_
                   .insert(text(test.op->name, " ", admission->entry, " ",
                                layer::shape_key(test, profile)))
                   .second) {
      subject.shapes.push_back({golden, std::move(*admission), work});
    }
    return true;
  }

  const Capabilities& capabilities_;
  bool takes_all_;
  const Selection& selection_;
  std::set<std::string> idle_ = selection_.terms();
  std::set<std::pair<const OpDescriptor*, std::string>> out_of_scope_;
  std::map<std::size_t, std::string_view> layers_;
  std::set<std::size_t> taken_layers_;
  std::set<std::string> keys_;
  std::map<std::tuple<std::string_view, std::string, std::size_t>, ProofSubject> subjects_;
};

}  // namespace

std::uint64_t work_of(const std::vector<ShapeToProve>& shapes) {
  std::uint64_t work = 0;
  for (const ShapeToProve& shape : shapes) work += shape.work;
  return work;
}

ProofPlan plan_proofs(CaseSource& cases, const Capabilities& capabilities, bool takes_all,
                      const Selection& selection) {
  Collector collector(capabilities, takes_all, selection);
  while (const std::optional<PendingCase> pending = cases.next()) {
    throw_if_interrupted();
    collector.add(*pending);
  }
  return std::move(collector).done();
}

}  // namespace assay
