#include "tools/assay/backend.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sched.h>

#include <algorithm>
#include <regex>

#include "conformance/diagnose/diagnosis.h"
#include "conformance/diagnose/hypothesis_check.h"
#include "conformance/diagnose/regroup.h"
#include "conformance/launch/process.h"
#include "conformance/launch/serial.h"
#include "conformance/link/interrupt.h"
#include "reference/profiles/profiles.h"
#include "reference/registry/registry.h"
#include "reports/record/extended_groups.h"

namespace assay::cli {
namespace {

// A backend that words each crash anew could otherwise keep a run busy for hours.
constexpr std::size_t kMostGroupsFollowedUp = 100;

std::vector<BackendSetup::Variant> variants_of(const BackendCommand& command,
                                               const RunOptions& options) {
  if (!command.device.empty()) {
    if (options.jobs > 1) throw Error("a serial line takes one job");
    const SerialOptions serial{command.device, options.baud.value_or(SerialOptions::kDefaultBaud),
                               options.reset_command};
    return {{[serial] { return open_serial(serial); }}};
  }
  if (options.baud || !options.reset_command.empty())
    throw Error("--baud and --reset-command are for serial:DEVICE");
  std::vector<BackendSetup::Variant> variants;
  variants.reserve(command.launches.size());
  for (const BackendCommand::Launch& launch : command.launches)
    variants.push_back(
        {[&] { return start_process(launch.arguments, options.show_stderr); }, launch.label});
  return variants;
}

std::vector<std::string> replay_flags_of(const RunOptions& options) {
  std::vector<std::string> flags;
  const auto add = [&](const char* flag, const std::string& value) {
    if (!value.empty()) flags.insert(flags.end(), {flag, value});
  };
  add("--mlir-build", options.mlir_build);
  for (const std::string& pass : options.passes) add("--pass", pass);
  add("--timeout", options.timeout == RunOptions::kDefaultTimeout ? "" : text(options.timeout));
  add("--baud", options.baud ? text(*options.baud) : "");
  add("--reset-command", options.reset_command);
  const KernelOptions& kernel = options.kernel;
  if (kernel.files.empty()) return flags;
  flags.emplace_back("--kernel");
  flags.insert(flags.end(), kernel.files.begin(), kernel.files.end());
  add("--adapter", kernel.adapter);
  add("--target", kernel.target == KernelOptions().target ? "" : kernel.target);
  add("--cc", kernel.compiler);
  add("--stack", kernel.stack_size ? text(*kernel.stack_size) : "");
  for (const std::string& some : kernel.cflags) {
    if (!some.empty()) flags.push_back("--cflags=" + some);
  }
  if (kernel.sanitizes) flags.emplace_back("--sanitize");
  return flags;
}

std::optional<KernelBuild> kernel_of(const RunOptions& options) {
  if (!options.kernel.files.empty()) return KernelBuild(options.kernel);
  if (options.backend.empty()) throw Error("give --kernel FILE or --backend B; see --help");
  return std::nullopt;
}

}  // namespace

Backend::Backend(const RunOptions& options, const SelectOptions& select, ReportBuilder& builder)
    : options_(options),
      takes_every_op_(!select.is_narrowed() && select.vectors.empty() && select.model.empty()),
      builder_(builder),
      kernel_(kernel_of(options)),
      command_(kernel_ ? kernel_->backend()
                       : backend_command(options.backend, options.mlir_build, options.passes)),
      setup_{variants_of(command_, options),          Seconds(options.timeout), all_ops(),
             find_profile(builder.context().profile), !select.profile.empty(),  annotation_for} {
  if (!options.no_shrink) builder.plan_to_regroup();
  RunContext& context = builder.context();
  context.backend = kernel_ ? text(kCompiledKernel, options.kernel.target) : options.backend;
  if (options.kernel.counts_coverage) {
    setup_.open_counter =
        std::bind_front(start_process, counter_.emplace(kernel_.value()).arguments(), false);
    context.plan["--coverage"] = "given";
  }
  if (!options.passes.empty())
    context.plan["--pass"] = fmt::format("{}", fmt::join(options.passes, " "));
  context.reproduce = command_.reproduce;
  context.folding_release = command_.folding_release;
  for (const std::string& binary : command_.binaries) context.binaries[binary] = sha256_of(binary);
  std::ranges::copy(replay_flags_of(options), std::back_inserter(context.replay_flags));
}

std::optional<BackendSetup> Backend::tracer() const {
  const std::optional<std::string> program = kernel_ ? kernel_->tracer() : std::nullopt;
  if (!program) return std::nullopt;
  return BackendSetup{{{std::bind_front(start_process, Words{*program}, false)}},
                      setup_.timeout,
                      setup_.ops,
                      setup_.profile,
                      setup_.profile_is_chosen};
}

void Backend::note_greeting(const Greeting& greeting, const Capabilities& capabilities) {
  const bool has_one_name = !greeting.name.empty() && setup_.variants.size() == 1;
  builder_.context().backend_name = has_one_name ? greeting.name : builder_.context().backend;
  builder_.context().declared = capabilities.declared();
  builder_.context().absent = capabilities.absent_functions();
  for (const std::string& function : takes_every_op_ ? capabilities.functions() : Words{}) {
    if (!function.empty()) builder_.report().by_function.try_emplace(function);
  }
  std::ranges::copy(capabilities.unchecked(), std::back_inserter(builder_.context().unchecked));
  std::ranges::move(untestable_entries(capabilities),
                    std::back_inserter(builder_.context().untestable));
}

Words Backend::untestable_entries(const Capabilities& capabilities) const {
  Words entries;
  for (const std::string& why : takes_every_op_ ? capabilities.unknown_ops() : Words{})
    entries.push_back(text("an entry of the backend (", why, ")"));
  return entries;
}

void Backend::note_incidents() {
  for (const auto& [cause, last_words] : setup_.lives->take_incidents())
    builder_.record_incident(cause, last_words);
  if (setup_.lives->never_ends)
    builder_.context().unchecked.emplace_back("how the backend exits, since it outlives its input");
}

bool Backend::take_lost_shutdown() {
  return setup_.lives->was_cut_short.exchange(false) && !command_.is_slow &&
         builder_.report().conclusion() != Conclusion::fails;
}

void Backend::note_lost_shutdown() {
  if (take_lost_shutdown())
    builder_.context().unchecked.emplace_back("leaks in the cases before a crash");
}

bool Backend::idles_cleanly() {
  BackendSetup idle = setup_;
  idle.lives = std::make_shared<BackendLives>();
  Retester(idle, {}).restart();
  return idle.lives->take_incidents().empty();
}

// An entry for an op that this run did not judge is left alone.
void Backend::find_stale_entries(Retester& retester) {
  Report& report = builder_.report();
  for (const KnownFailure& entry : builder_.known_failures()) {
    const auto is_judged = [&](const auto& row) {
      return row.first.op == entry.witness.test.op->name && row.second.judged() > 0;
    };
    if (std::ranges::none_of(report.by_type, is_judged)) continue;
    // Its witness may fail only after other cases, and a listed answer has just come back.
    if (!entry.answers.empty() && *entry.has_excused) continue;
    retester.expect(entry.kinds.empty() ? FailureKind::mismatch : entry.kinds.front());
    if (std::string why = entry.why_stale(retester.examine_alone(entry.witness)); !why.empty())
      report.stale.push_back(std::move(why));
  }
}

void Backend::check_without_shrinking(Retester& retester) {
  Report& report = builder_.report();
  rejoin_levels(report);
  const std::vector<const Report::Group*> groups = report.gating_groups();
  for (std::size_t i = 0; i < std::min(groups.size(), kMostGroupsFollowedUp); ++i) {
    if (retester.is_backend_lost()) return;
    const GroupKey& key = groups[i]->first;
    FailureGroup& group = report.groups.at(key);
    const Verdict::Evidence& example = *group.smallest.evidence;
    retester.expect(key.kind);
    group.is_flaky = key.kind != FailureKind::timeout && !retester.repeats(example);
    HypothesisCheck check(key, group);
    check.run_with(retester, retester.profile_behind(example.golden),
                   is_parted_by_level(report, key) ? Level::core : Level::extended);
    check.conclude();
  }
}

void Backend::name_places_in_code() {
  for (auto& [key, group] : builder_.report().groups) {
    std::string& detail = group.smallest.detail;
    std::smatch pc;
    if (!kernel_ || !kernel_->toolchain().board ||
        !std::regex_search(detail, pc, std::regex("at pc (0x[0-9a-f]+)")))
      continue;
    if (const std::string place = kernel_->place_of(command_.binaries[0], pc[1]); !place.empty())
      detail.insert(pc.position() + pc.length(), ", in " + place);
  }
}

void Backend::follow_up(int jobs) {
  Report& report = builder_.report();
  if (counter_) report.coverage = counter_->read();
  setup_.open_counter = nullptr;
  if (report.gating_groups().empty() && builder_.known_failures().empty()) return;
  if (options_.no_shrink || !builder_.known_failures().empty()) {
    Retester retester(setup_, report.context.gate);
    find_stale_entries(retester);
    if (options_.no_shrink) check_without_shrinking(retester);
  }
  if (!options_.no_shrink) {
    const bool is_slow = command_.is_slow || !command_.device.empty();
    Regrouping{setup_, builder_.known_failures(), is_slow, jobs}.apply(report, builder_.ledger());
  }
  name_places_in_code();
}

// A batch system or a container may grant fewer than the machine has.
int usable_cores() {
  cpu_set_t granted;
  CPU_ZERO(&granted);
  sched_getaffinity(0, sizeof granted, &granted);
  return std::clamp(CPU_COUNT(&granted), 1, RunOptions::kMostJobs);
}

}  // namespace assay::cli
