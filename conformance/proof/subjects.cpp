#include "conformance/proof/subjects.h"

#include <algorithm>
#include <set>

#include "conformance/link/interrupt.h"
#include "oracle/layer/scope.h"
#include "vectors/cases/generators.h"
#include "vectors/factors/factor.h"
#include "vectors/format/layer_summary.h"

namespace assay {
namespace {

constexpr std::uint64_t kLargestChosenShape = 60'000;
constexpr std::uint64_t kWorkForClasses = 400'000;
constexpr std::uint64_t kWorkForPairs = 400'000;
constexpr std::size_t kMostShapes = 160;

// Loops take 2, 4, 8 or 16 at a time, and then a tail.
std::int64_t class_of_a_count(std::int64_t count) {
  return count <= 17 ? count : 32 + count % 4 + (count % 16 == 0 ? 4 : 0) + (count > 32 ? 8 : 0);
}

// Each is a class of one property, and unique to that property.
Integers classes_of(const Case& test) {
  Integers values;
  if (const auto& factors = generators_of(*test.op).factors) {
    for (const Factor& factor : factors->all) {
      if (factor.kind == Factor::hidden) continue;
      values.push_back(static_cast<std::int64_t>(factor.band_of(factor.of(test)).value_or(99)));
    }
  }
  for (const Feature& feature : test.op->features) {
    if (!feature.name.ends_with("ratio"))
      values.push_back(std::clamp<std::int64_t>(feature.of(test), 0, 5));
  }
  const Shape result = frame::result_shape(test);
  values.push_back(class_of_a_count(static_cast<std::int64_t>(element_count(result))));
  values.push_back(class_of_a_count(result.empty() ? 1 : result.back()));
  for (std::size_t i = 0; i < 2; ++i) {
    const Tensor* x = test.input(i);
    values.push_back(x && x->rank() > 0 ? class_of_a_count(x->shape().back()) : 1);
  }
  for (std::size_t i = 0; i < values.size(); ++i) values[i] += static_cast<std::int64_t>(i) << 8;
  return values;
}

class Cover {
 public:
  explicit Cover(const std::vector<ShapeToProve>& shapes) : shapes_(shapes) {
    for (const ShapeToProve& shape : shapes) classes_.push_back(classes_of(shape.golden->test));
    add(false, 1, kWorkForClasses);
    // The shapes that bring the most go first, so that the work does not all go to the smallest.
    std::uint64_t left = kWorkForPairs;
    for (std::size_t least_news = 32; least_news > 0; least_news /= 2)
      left = add(true, least_news, left);
  }

  std::vector<ShapeToProve> shapes() const {
    std::vector<ShapeToProve> kept;
    for (const std::size_t i : chosen_) kept.push_back(shapes_[i]);
    return kept;
  }

 private:
  using Pair = std::pair<std::int64_t, std::int64_t>;

  // A class by itself is a pair of two alike.
  std::vector<Pair> news_of(std::size_t shape, bool wants_pairs) const {
    std::vector<Pair> news;
    for (const std::int64_t a : classes_[shape]) {
      for (const std::int64_t b : classes_[shape]) {
        if ((wants_pairs ? a <= b : a == b) && !met_.contains({a, b})) news.emplace_back(a, b);
      }
    }
    return news;
  }

  // Returns the work that is left.
  std::uint64_t add(bool wants_pairs, std::size_t least_news, std::uint64_t work) {
    for (std::size_t i = 0; i < shapes_.size() && chosen_.size() < kMostShapes; ++i) {
      if (shapes_[i].work > work || news_of(i, wants_pairs).size() < least_news) continue;
      for (const Pair& pair : news_of(i, true)) met_.insert(pair);
      chosen_.insert(i);
      work -= shapes_[i].work;
    }
    return work;
  }

  const std::vector<ShapeToProve>& shapes_;
  std::vector<Integers> classes_;
  std::set<Pair> met_;
  std::set<std::size_t> chosen_;
};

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
    if (capabilities_.admits(golden->test)) {
      selection_.cross_off(idle_, pending.op->name, pending.type, golden->test.id);
      if (const auto number = layer_in_id(golden->test.id)) taken_layers_.insert(*number);
    }
    if (why_not && !takes_all_) out_of_scope_.emplace(pending.op, pending.type);
    for (const std::size_t function : capabilities_.functions_for(golden->test)) {
      ProofSubject& subject = subjects_
                                  .try_emplace({pending.op->name, pending.type, function},
                                               ProofSubject{pending.op, pending.type,
                                                            capabilities_.functions()[function]})
                                  .first->second;
      why_not ? void(subject.why_out_of_scope = *why_not) : offer(subject, golden, function);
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
      if (!takes_all_) subject.shapes = Cover(subject.shapes).shapes();
      plan.subjects.push_back(std::move(subject));
    }
    return plan;
  }

 private:
  void offer(ProofSubject& subject, const std::shared_ptr<const Golden>& golden,
             std::size_t function) {
    const Case& test = golden->test;
    const std::uint64_t work = layer::work_of(test);
    if (work > kLargestChosenShape && !takes_all_) return;
    auto admitted = capabilities_.admit(test, golden->profile, function);
    Admission* admission = std::get_if<Admission>(&admitted);
    if (!admission) return;
    const Profile& profile = admission->profile;
    if (test.op->declared && frame::find_broken_rule(test, profile)) return;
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
