#include "reports/store/known_list.h"

#include <utility>

#include "reports/record/wording.h"
#include "reports/store/json_report.h"

namespace assay {
namespace {

std::string reason_for(const Verdict::Evidence& evidence) {
  const Case& test = evidence.golden.test;
  return text(test.op->name, " ", test.type_name(), ": ", full_cause(evidence.failure));
}

JsonWriter begin_entry(const std::string& reason, std::string_view op, FailureKind kind) {
  JsonWriter out;
  out.begin_object().member("reason", reason).member("op", op).member("kind", name_of(kind));
  return out;
}

}  // namespace

void KnownList::add(const Verdict::Evidence& evidence, std::string reason) {
  if (++answers_ > kMostAnswers) return;
  const Case& test = evidence.golden.test;
  std::tuple key{OpType{std::string(test.op->name), test.type_name()}, evidence.failure.kind,
                 reason.empty() ? reason_for(evidence) : std::move(reason)};
  if (entries_.size() >= kMostKeys && !entries_.contains(key)) std::get<2>(key) = kOverflowKey;
  Entry& entry = entries_[key];
  entry.answers.insert(signature_of(evidence));
  if (const std::size_t size = size_of(evidence.golden); size < entry.witness_size) {
    entry.witness = evidence;
    entry.witness_size = size;
  }
}

void KnownList::add_cause(const Verdict::Evidence& witness, std::string_view key,
                          std::string_view cause) {
  JsonWriter out = begin_entry(text(witness.golden.test.op->name, ": ", key, " ", cause),
                               witness.golden.test.op->name, witness.failure.kind);
  causes_ +=
      out.member(key, cause).key("witness").raw(entry_of(witness).case_json).end_object().line();
}

std::string KnownList::lines(const Report& report) const {
  std::string all;
  for (const auto& [cause, incident] : report.incidents) {
    JsonWriter out;
    out.begin_object().member("reason", cause).member("incident", cause);
    all += out.end_object().line();
  }
  for (const auto& [key, entry] : entries_) {
    const auto& [subject, kind, reason] = key;
    JsonWriter out = begin_entry(reason, subject.op, kind);
    out.key("witness").raw(entry_of(*entry.witness).case_json).key("answers").begin_array();
    for (const Signature signature : entry.answers) out.value(to_text(signature));
    all += out.end_array().end_object().line();
  }
  return all + causes_;
}

}  // namespace assay
