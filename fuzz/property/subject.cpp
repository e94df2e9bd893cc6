#include "assay/subject.h"

#include <dlfcn.h>

#include <utility>

#include "conformance/diagnose/diagnosis.h"
#include "conformance/diagnose/retester.h"
#include "conformance/launch/backends.h"
#include "conformance/launch/installation.h"
#include "conformance/launch/process.h"
#include "fuzz/campaign/explorer.h"
#include "reference/profiles/profiles.h"
#include "reference/registry/registry.h"
#include "reports/record/example.h"
#include "reports/record/wording.h"
#include "vectors/format/case_json.h"

namespace assay {
namespace {

constexpr Seconds kTimeout{5};

std::filesystem::path prefix_of_this_library() {
  Dl_info library{};
  dladdr(&kTimeout, &library);
  return std::filesystem::canonical(library.dli_fname).parent_path().parent_path();
}

BackendSetup setup_for(const std::string& backend, const std::string& profile) {
  use_installation(prefix_of_this_library());
  BackendSetup setup{{},
                     kTimeout,
                     all_ops(),
                     profile.empty() ? kDefaultProfile : find_profile(profile),
                     !profile.empty(),
                     annotation_for};
  for (const BackendCommand::Launch& launch : backend_command(backend, "").launches)
    setup.variants.push_back(
        {[launch] { return start_process(launch.arguments, false); }, launch.label});
  if (setup.variants.empty()) throw Error("a property cannot drive a serial line");
  return setup;
}

}  // namespace

struct Sample::Content {
  Golden golden;
  bool is_shrunk;
};

std::string Sample::json() const {
  JsonWriter out;
  write_members(out.begin_object(), content_->golden);
  return out.end_object().text();
}

struct Subject::State {
  State(BackendSetup given, const OpDescriptor& op)
      : setup(std::move(given)),
        retester(setup, {}),
        explorer(
            {0,
             {&op},
             setup.profile,
             {},
             [this](const Case& test) { return retester.runner().capabilities().admits(test); }},
            {}) {}

  Verdict examine(const Golden& golden) { return std::move(retester.examine({golden}, 1)[0]); }

  // A property has no last sample to wait for, so the backend is shut down every so often.
  std::string incident() {
    constexpr std::uint64_t kSamplesInALife = 32;
    if (samples++ % kSamplesInALife == 0) retester.restart();
    const auto incidents = setup.lives->take_incidents();
    return incidents.empty() ? "" : printable("outside any case: " + incidents.begin()->first);
  }

  BackendSetup setup;
  Retester retester;
  Explorer explorer;
  std::uint64_t samples = 0;
};

Subject::Subject(const std::string& backend, const std::string& op, const std::string& profile)
    : state_(std::make_shared<State>(setup_for(backend, profile), find_op(all_ops(), op))) {
  if (state_->explorer.ops().empty()) throw Error(text(backend, " takes no case of ", op));
}

Sample Subject::draw(std::uint64_t seed) const {
  Branches unused;
  Sample sample;
  sample.content_ = std::make_shared<Sample::Content>(
      Sample::Content{state_->explorer.cases_of({seed, seed, 1}, unused).back(), false});
  return sample;
}

std::optional<std::string> Subject::failure_on(const Sample& sample) const {
  const Verdict verdict = state_->examine(sample.content_->golden);
  if (verdict.outcome == Outcome::passed) return state_->incident();
  if (!verdict.evidence) return std::nullopt;
  const Example example = example_of(*verdict.evidence);
  return printable(text(full_cause(verdict.evidence->failure), ": ", example.operands,
                        example.detail.empty() ? "" : "; ", example.detail));
}

std::optional<Sample> Subject::shrunk(const Sample& sample) const {
  if (sample.content_->is_shrunk) return std::nullopt;
  const Verdict verdict = state_->examine(sample.content_->golden);
  if (!verdict.evidence) return std::nullopt;
  const std::optional<Verdict> smallest =
      state_->retester.shrink(*verdict.evidence, [](Verdict&) { return true; });
  if (!smallest || smallest->evidence->golden.test == sample.content_->golden.test)
    return std::nullopt;
  Sample smaller;
  smaller.content_ =
      std::make_shared<Sample::Content>(Sample::Content{smallest->evidence->golden, true});
  return smaller;
}

}  // namespace assay
