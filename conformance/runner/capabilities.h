// Decides, from what a backend declared, which cases it is held to.
#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "conformance/link/admission.h"
#include "conformance/link/greeting.h"
#include "conformance/runner/feature_limits.h"
#include "reference/core/op.h"
#include "vectors/graphs/model_writer.h"

namespace assay {

struct Exclusion {
  std::string reason;
  bool is_declared = false;  // the case is within what the backend says that it takes
};

class Capabilities {
 public:
  // Throws Error for a type or limit that makes no sense. An op that we lack is only noted, since
  // the backend may also serve a newer assay.
  // Entries follow the profiles that they declare, unless the user has chosen another.
  Capabilities(const Greeting& greeting, OpCatalog ops, const Profile& profile, bool is_chosen);

  // `of_case` serves where neither the user nor the entry has named a profile. Without
  // `function`, any may take the case.
  std::variant<Admission, Exclusion> admit(const Case& test,
                                           const Profile& of_case = kDefaultProfile,
                                           std::optional<std::size_t> function = {}) const;

  // Each once, in the greeting's order. The entries that name none count as one, with an empty
  // name.
  const Words& functions() const { return functions_; }
  // The positions there of those that declare its op and type.
  std::vector<std::size_t> functions_for(const Case& test) const;
  const Words& absent_functions() const { return absent_; }

  bool admits(const Case& test) const { return std::holds_alternative<Admission>(admit(test)); }
  bool declares(const OpDescriptor& op) const;
  bool declares(const OpDescriptor& op, const std::string& type) const;

  // Why each entry that names no op of ours cannot be checked.
  const std::vector<std::string>& unknown_ops() const { return unknown_ops_; }

  // A line for each entry.
  const std::vector<std::string>& declared() const { return declared_; }

  // Faults that would go unseen on this backend, such as "reads past a buffer".
  const std::vector<std::string>& unchecked() const { return unchecked_; }

 private:
  struct Entry {
    bool has_type(const std::string& type) const;

    std::size_t position;
    const OpDescriptor* op;
    std::vector<std::string> types;
    FeatureLimits limits;
    bool prepared;
    Profile profile;
    const ModelFormat* model;
    bool in_place;
    std::size_t function;
  };

  void add(std::size_t position, const Greeting::Entry& entry, OpCatalog ops);

  static std::variant<Admission, Exclusion> admit(const Entry& entry, const Case& test,
                                                  const Profile& profile);

  std::optional<Exclusion> lacking_part(const Case& test, const Profile& of_case) const;

  bool is_profile_chosen_;
  std::vector<Entry> entries_;
  Words functions_;
  Words absent_;
  std::vector<std::string> declared_;
  std::vector<std::string> unknown_ops_;
  std::vector<std::string> unchecked_;
};

}  // namespace assay
