#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "vectors/format/vector_reader.h"

namespace assay {

// Which cases a command works on. Empty lists select everything.
struct Selection {
  std::vector<const OpDescriptor*> ops = {};
  std::vector<std::string> globs = {};  // on ids; `*` also matches `/`
  std::vector<std::string> types = {};

  bool takes(const OpDescriptor& op) const;
  bool takes_type(const std::string& type) const;
  bool takes(const std::string& id) const;
  // Whether the filters let through cases of a model that assay does not make, whatever their op.
  bool takes_any_case_of(std::string_view part) const;

  // Each as the flag that gave it, such as "--type i8".
  std::set<std::string> terms() const;
  // Removes the terms that name this case. It must be one that is selected.
  void cross_off(std::set<std::string>& terms, std::string_view op, const std::string& type,
                 const std::string& id) const;
};

// A glob that matches this id alone.
std::string glob_for(std::string_view id);

// A case not yet built, so that the cost falls on whichever thread takes it.
struct PendingCase {
  const OpDescriptor* op;
  std::string type;  // by which it is selected
  std::function<Golden()> build;
  std::size_t lanes_held = 0;  // while it waits
  bool is_stored_as_unspecified = false;
  // A case of a suite is known by these two, so it need not be built for a backend that lacks it.
  std::string id = {};
  std::uint64_t fingerprint = 0;
  bool is_an_offer = false;  // it is not even counted, unless the backend declares its op
};

class CaseSource {
 public:
  virtual ~CaseSource() = default;
  virtual std::optional<PendingCase> next() = 0;
  virtual double share_done() const = 0;
};

class StoredCases final : public CaseSource {
 public:
  StoredCases(VectorReader reader, Selection selection, Completion complete);

  std::optional<PendingCase> next() override;
  double share_done() const override { return reader_.share_read(); }

 private:
  VectorReader reader_;
  Selection selection_;
  Completion complete_;
};

}  // namespace assay
