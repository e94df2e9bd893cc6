// The case format, version 1. docs/format.md specifies it.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <utility>

#include "reference/core/op.h"
#include "vectors/format/json_reader.h"
#include "vectors/format/json_writer.h"

namespace assay {

// A case as a file has it, which may leave the answer to the reference.
struct StoredCase {
  Place pointed_at() const { return {output, element.value_or(0)}; }

  Case test;
  std::optional<Level> level = {};
  std::optional<Expectation> expected = {};
  std::optional<Profile> profile = {};      // its own, or its folder's
  std::optional<std::size_t> element = {};  // the lane that a failure file points at
  std::size_t output = 0;                   // and the output that has it
  std::string failure = {};                 // and what it says went wrong
  std::string hypothesis = {};              // and the profile or fault that gives the same
  std::string place = {};                   // FILE:LINE
};

// The position of the choice that the string spells, in any letter case.
std::size_t read_choice(Json json, std::string_view what,
                        const std::vector<std::string_view>& choices);
const OpDescriptor& read_op(Json json, OpCatalog ops);
std::string read_type_name(Json json, const OpDescriptor& op);
Profile read_profile(Json json);
StoredCase read_case(Json json, OpCatalog ops);

// Unknown keys of a case are ignored. If one looks like a slip, this says so.
std::optional<std::string> doubt_about_keys(Json json, const OpDescriptor& op);

// The one that the user chose, or else the case's own.
Profile profile_for(const StoredCase& stored, const std::optional<Profile>& chosen);

using Completion = std::function<Golden(StoredCase)>;

// What the file gives stands, unchecked; the reference supplies the rest.
Golden as_stored(StoredCase stored, const Profile& profile);

// The reference's answer, whatever the file expects. The file's level stands if it suits that.
Golden reevaluate(StoredCase stored, const Profile& profile);

// Completes the cases of a file that stays in memory, and throws Error if they come to too much.
class HeldCases {
 public:
  // `what` names the whole in the message.
  HeldCases(std::string what, Completion complete)
      : what_(std::move(what)), complete_(std::move(complete)) {}

  Golden complete(StoredCase stored);

 private:
  std::string what_;
  Completion complete_;
  std::size_t lanes_ = 0;
};

// The members of the case's object, so that a caller can add its own.
void write_members(JsonWriter& out, const Case& test);
void write_members(JsonWriter& out, const Golden& golden);
std::string to_line(const Golden& golden);

}  // namespace assay
