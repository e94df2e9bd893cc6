// The judgement of one case.
#pragma once

#include <array>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "reference/core/op.h"
#include "vectors/faults/wrong_when.h"
#include "vectors/format/answer.h"

namespace assay {

enum class FailureKind {
  mismatch,  // wrong values, shape or type
  crash,
  timeout,
  memory,      // outside a buffer, a changed input, unwritten lanes
  protocol,    // rubbish on the link, or misuse of the kit
  error,       // a valid case was rejected
  declined,    // a core case within the declared limits was called unsupported
  accepted,    // an invalid case was computed
  missing,     // no result line
  unknown,     // an answer that is judged by proof was neither proved nor refuted
  sanitizer,   // it answered, but a sanitizer reported
  shutdown,    // it answered, but ended badly when it was let go
  convention,  // it changed a preserved register, or the floating-point mode
};

inline constexpr std::array<std::string_view, 13> kFailureKindNames{
    "mismatch", "crash",   "timeout", "memory",    "protocol", "error",     "declined",
    "accepted", "missing", "unknown", "sanitizer", "shutdown", "convention"};
constexpr std::string_view name_of(FailureKind kind) {
  return kFailureKindNames.at(static_cast<std::size_t>(kind));
}

// Whether the backend broke, where it might have given an answer of its own or said no.
constexpr bool is_breakdown(FailureKind kind) {
  using enum FailureKind;
  return kind == crash || kind == timeout || kind == memory || kind == protocol ||
         kind == missing || kind == sanitizer || kind == shutdown || kind == convention;
}

// How far wrong lanes are from right, in steps of the type. NaNs, infinities and the two zeros have
// no distance.
struct ErrorSpan {
  void include(std::optional<Bits> distance);
  void include(const ErrorSpan& other);

  Bits least = ~Bits{0};
  Bits greatest = 0;
  bool unmeasured = false;
};

// A profile or a fault whose answer is the backend's.
struct Match {
  std::string hypothesis;   // "fault:NAME" or "profile:NAME"
  std::string description;  // "fault NAME (what it does)"
  bool is_partial = false;  // it gives the wrong lanes, but would spoil some right ones too
};

// Something that a failed case has, or each of its wrong lanes.
struct FailureTrait {
  enum class Topic { whole_case, position, value, direction };

  Topic topic;
  std::uint64_t surprise = 0;  // if lanes failed at random, in thousandths of a bit
};

using FailureTraits = std::map<std::string, FailureTrait>;  // by phrase

struct Failure {
  FailureKind kind;
  std::string cause;        // the same words for every case with this cause
  std::string detail = {};  // what is particular to this one
  std::optional<std::size_t> element = {};
  std::size_t output = 0;  // the first that is wrong, which has that element
  std::optional<ErrorSpan> errors = {};
  WrongWhen when = WrongWhen::always;
  std::optional<Answer> observed = {};
  std::string backend_output = {};  // the end of its standard error
  std::string pattern = {};         // a known shape of case that this one has
  std::vector<Match> matches = {};
  FailureTraits traits = {};
  std::uint64_t first_lane = 0;  // of a case that was cut from a sweep or a larger one
  // Wrong in another way, with the buffers placed otherwise. An excuse must cover these too.
  std::vector<Failure> other_runs = {};
  // The last few cases that the backend ran before it, the latest last.
  std::vector<std::shared_ptr<const Case>> came_after = {};
  std::string function = {};  // if the backend names it
  // How other functions failed on the case, or this one in a second way. Each needs an excuse.
  std::vector<Failure> besides = {};
  // Of a stray access. The runs before it gave the right values, so it is a bug of its own.
  bool spares_the_values = false;
  // The answer is wrong only under a choice that is open, so its case counts as disputed.
  bool is_disputed = false;
};

// What the backend computed. Null if it refused the case, or gave no answer.
const Computed* computed_in(const Failure& failure);
// Whether some lane is off by more than one step, or by no measurable distance.
bool is_gross(const Failure& failure);

// It and those besides it, each standing alone.
std::vector<Failure> parts_of(Failure failure);
// Makes the first such part the one that leads. False if there is none.
bool lead_with(Failure& failure, const std::function<bool(const Failure& part)>& is_wanted);
// Each once, without those that only stray while another is wrong. Empty if the backend names none.
Words functions_of(const Failure& failure);
// Whether the function that leads in one fails in the other as well, or neither names any. Most
// failures have a wrapper in common, which says nothing.
bool share_a_function(const Failure& a, const Failure& b);

// Of one run of a kernel; 0 where the backend cannot tell.
struct Cost {
  std::uint64_t instructions = 0;
  std::uint64_t stack = 0;  // bytes
};

inline constexpr std::string_view kOpNotDeclared = "op not declared";
inline constexpr std::string_view kTypeNotDeclared = "type not declared";

enum class Outcome { passed, failed, known, unsupported, unspecified, not_run };

struct FunctionVerdict {
  std::string name;
  Outcome outcome;
  std::size_t lanes;
  Cost cost;
};

struct Verdict {
  static Verdict of(const Golden& golden, Outcome outcome, std::string why_unsupported = {});
  static Verdict failed(Golden golden, Failure failure);

  const OpDescriptor* op;
  std::string type;
  Level level;
  Outcome outcome;
  std::size_t lanes = 0;  // judged
  std::string why_unsupported = {};
  std::string id = {};
  std::string excuse = {};              // of a known failure
  std::vector<std::string> notes = {};  // on how it ran
  Cost cost = {};
  std::uint64_t fingerprint = 0;  // of the case
  bool is_declared = false;       // though unsupported: it could not be put to the backend
  // For a sample of the cases, to tell which traits are common anyway.
  std::optional<std::vector<std::string_view>> traits = {};

  std::size_t bounded = 0;                      // of its lanes, those that were held to an interval
  std::vector<FunctionVerdict> functions = {};  // the named ones that declare its op and type
  Integers trace = {};                          // from a backend that records its comparisons

  // Only a failed case is kept.
  struct Evidence {
    Golden golden;
    Failure failure;
  };
  std::unique_ptr<Evidence> evidence = {};
};

// The levels that decide the exit status.
struct Gate {
  bool disputed = false;
  bool invalid = false;

  bool holds(Level level) const {
    return (level != Level::disputed || disputed) && (level != Level::invalid || invalid);
  }

  // Implementations may disagree on the answer to a valid case, but none may break on it.
  bool forbids_breakdown(Level level) const { return level != Level::invalid || invalid; }
  bool holds(const Verdict& verdict) const;
  // Where only a breakdown gates, it drops the other parts of a failure that has one.
  void narrow(Verdict& verdict) const;
};

}  // namespace assay
