// What there is to prove: each function of a backend with each of its ops and types, and the shapes
// for each.
#pragma once

#include "conformance/runner/capabilities.h"
#include "oracle/layer/unknowns.h"
#include "vectors/format/case_source.h"

namespace assay {

struct ShapeToProve {
  std::shared_ptr<const Golden> golden;  // any case of that shape
  Admission admission;
  std::uint64_t work;
};

std::uint64_t work_of(const std::vector<ShapeToProve>& shapes);

struct ProofSubject {
  const OpDescriptor* op;
  std::string type;
  std::string function;
  std::vector<ShapeToProve> shapes = {};  // the smallest first
  std::string why_out_of_scope = {};
};

struct ProofPlan {
  std::vector<ProofSubject> subjects;
  Words left_out;              // the layers of a model that the backend does not take
  std::set<std::string> idle;  // the terms of the selection that gave no shape
};

// With `takes_all`, every shape counts, as those of a model do. Otherwise the largest are left out.
ProofPlan plan_proofs(CaseSource& cases, const Capabilities& capabilities, bool takes_all,
                      const Selection& selection);

}  // namespace assay
