#include "conformance/runner/capabilities.h"

#include <algorithm>

#include <iterator>
#include <sstream>

#include "conformance/link/packing.h"
#include "reference/core/error.h"
#include "reference/core/spelling.h"
#include "reference/profiles/profiles.h"
#include "reports/record/verdict.h"
#include "reports/record/wording.h"

namespace assay {
namespace {

Words words_in(std::string list) {
  std::ranges::replace(list, ',', ' ');
  std::istringstream words(list);
  return {std::istream_iterator<std::string>(words), {}};
}

Words read_types(const std::string& list, const OpDescriptor& op) {
  Words types = words_in(list);
  for (std::string& type : types) type = find_type_name(op, type);
  return types;
}

// It is added if it is new.
std::size_t position_in(Words& names, const std::string& name) {
  const std::size_t position = std::ranges::find(names, name) - names.begin();
  if (position == names.size()) names.push_back(name);
  return position;
}

std::string describe(const Greeting::Entry& entry, const OpDescriptor& op) {
  std::string every = "every type";
  for (const std::string_view type : op.opt_in_types)
    every += text(type == op.opt_in_types.front() ? " but " : " ", type);
  return text(entry.op, " (", entry.types.empty() ? every : entry.types, ")",
              entry.limits.empty() ? "" : " ", entry.limits,
              entry.prepared ? ", from prepared parameters" : "",
              entry.in_place ? ", in place" : "", entry.profile.empty() ? "" : ", profile ",
              entry.profile, entry.function.empty() ? "" : ", by ", entry.function);
}

// Fences also catch writes, and the kits that have them all compare inputs after a call.
std::vector<std::string> unseen_faults(const Greeting& backend, bool takes_models) {
  // These hand each case to a runtime or another program, which works on copies.
  if (takes_models || backend.batches) return {"the kernel's use of memory"};
  const bool is_guarded = backend.guards || backend.fences;
  std::vector<std::string> faults;
  if (!backend.fences)
    faults.emplace_back(is_guarded ? "reads past a buffer" : "reads and writes past a buffer");
  if (!backend.read_only)
    faults.emplace_back(is_guarded ? "writes to an input that are undone" : "writes to an input");
  if (!is_guarded) faults.emplace_back(backend.is_roomy() ? "misaligned buffers" : "scratch sizes");
  if (!backend.unchecked.empty()) faults.push_back(printable(backend.unchecked));
  return faults;
}

}  // namespace

Capabilities::Capabilities(const Greeting& greeting, OpCatalog ops, const Profile& profile,
                           bool is_chosen)
    : is_profile_chosen_(is_chosen) {
  for (std::size_t position = 0; position < greeting.entries.size(); ++position) {
    Greeting::Entry entry = greeting.entries[position];
    if (entry.is_absent) {
      position_in(absent_, entry.function);
      continue;
    }
    Words names = words_in(entry.op);
    if (names.empty()) names = {""};
    for (std::string& name : names) {
      entry.op = std::move(name);
      add(position, entry, ops);
    }
  }
  const auto has_tensors = [](const Entry& entry) { return entry.op->subjects.empty(); };
  if (std::ranges::any_of(entries_, has_tensors)) {
    const auto takes_models = [](const Entry& entry) { return entry.model != nullptr; };
    unchecked_ = unseen_faults(greeting, std::ranges::any_of(entries_, takes_models));
  }
  const auto declares_it = [&](const Entry& entry) { return entry.profile == profile; };
  if (!is_chosen || (!profile.is_default() && std::ranges::any_of(entries_, declares_it))) return;
  for (Entry& entry : entries_) entry.profile = profile;
}

void Capabilities::add(std::size_t position, const Greeting::Entry& entry, OpCatalog ops) {
  const OpDescriptor* op = nullptr;
  try {
    op = &find_op(ops, entry.op);
    declared_.push_back(describe(entry, *op));
    entries_.push_back(
        {position, op, read_types(entry.types, *op), FeatureLimits(entry.limits, *op),
         entry.prepared, entry.profile.empty() ? kDefaultProfile : find_profile(entry.profile),
         entry.model.empty() ? nullptr : &find_named("model format", kModelFormats, entry.model),
         entry.in_place, position_in(functions_, entry.function)});
  } catch (const Error& error) {
    if (op) throw Error(text("the backend's entry for ", entry.op, ": ", error.what()));
    declared_.push_back(unknown_ops_.emplace_back(error.what()));
  }
}

std::vector<std::size_t> Capabilities::functions_for(const Case& test) const {
  const std::string type = test.type_name();
  std::vector<std::size_t> takers;
  for (const Entry& entry : entries_) {
    if (entry.op == test.op && entry.has_type(type) &&
        std::ranges::count(takers, entry.function) == 0)
      takers.push_back(entry.function);
  }
  return takers;
}

std::variant<Admission, Exclusion> Capabilities::admit(const Entry& entry, const Case& test,
                                                       const Profile& profile) {
  // For a model, finding that out takes a pass through it.
  const bool matters = entry.prepared || !entry.limits.empty();
  const bool has_answer = matters && has_answer_under(test, profile);
  if (const auto limit = has_answer ? entry.limits.first_broken_by(test) : std::nullopt)
    return Exclusion{"outside the limit " + *limit};
  const auto withheld = [](std::string reason) { return Exclusion{std::move(reason), true}; };
  if (entry.model && !fits_a_model(test, *entry.model))
    return withheld("a model cannot express the case");
  if (!entry.prepared) return Admission{entry.position, std::nullopt, profile, entry.model};
  std::optional<Prepared> prepared;
  if (has_answer && test.op->prepare) prepared = test.op->prepare(test, profile);
  if (!prepared) return withheld("prepared parameters cannot express the case");
  if (const Feature* feature = entry.limits.lacking_consent(test))
    return withheld(text("a bare kernel takes this only with the limit ", feature->name, "<=1"));
  return Admission{entry.position, std::move(prepared), profile, entry.model};
}

std::optional<Exclusion> Capabilities::lacking_part(const Case& test,
                                                    const Profile& of_case) const {
  for (const Case& part : test.op->parts(test)) {
    const auto admitted = admit(part, of_case);
    if (const auto* exclusion = std::get_if<Exclusion>(&admitted))
      return Exclusion{text("a layer of ", part.op->name, ": ", exclusion->reason)};
  }
  return std::nullopt;
}

bool Capabilities::declares(const OpDescriptor& op) const {
  return std::ranges::count(entries_, &op, &Entry::op) > 0;
}

bool Capabilities::declares(const OpDescriptor& op, const std::string& type) const {
  return std::ranges::any_of(
      entries_, [&](const Entry& entry) { return entry.op == &op && entry.has_type(type); });
}

bool Capabilities::Entry::has_type(const std::string& type) const {
  return types.empty() ? !is_opt_in(*op, type) : std::ranges::count(types, type) > 0;
}

std::variant<Admission, Exclusion> Capabilities::admit(const Case& test, const Profile& of_case,
                                                       std::optional<std::size_t> function) const {
  const std::string type = test.type_name();
  std::optional<Exclusion> nearest;
  bool op_is_declared = false;
  for (const Entry& entry : entries_) {
    if (entry.op != test.op) continue;
    op_is_declared = true;
    if (!entry.has_type(type) || entry.function != function.value_or(entry.function)) continue;
    const bool is_open = !is_profile_chosen_ && entry.profile.is_default();
    auto result = admit(entry, test, is_open ? of_case : entry.profile);
    if (auto* admission = std::get_if<Admission>(&result)) {
      if (const auto lacking = test.op->parts ? lacking_part(test, of_case) : std::nullopt)
        return *lacking;
      admission->is_the_cases_profile = is_open;
      admission->in_place = entry.in_place;
      admission->names_its_function = !functions_[entry.function].empty();
      return result;
    }
    if (!nearest || !nearest->is_declared) nearest = std::get<Exclusion>(result);
  }
  return nearest.value_or(
      Exclusion{std::string(op_is_declared ? kTypeNotDeclared : kOpNotDeclared)});
}

}  // namespace assay
