#include <algorithm>

#include "fault_manifest.h"
#include "reference/core/concatenate.h"
#include "reference/registry/descriptors.h"
#include "reference/registry/registry.h"
#include "vectors/cases/recast.h"
#include "vectors/derived/faults/faults.h"

#define ASSAY_DECLARE_FAULTS(dialect, op) \
  namespace assay::dialect::op {          \
  Faults faults();                        \
  }
ASSAY_EACH_OP_WITH_FAULTS(ASSAY_DECLARE_FAULTS)

namespace assay {
namespace {

// They are written for the op's usual types.
Faults leaving_recast_forms_alone(Faults all) {
  for (Fault& fault : all) {
    fault.run = [run = std::move(fault.run)](const Case& valid, Trace* trace) {
      const frame::Op* op = valid.op->declared;
      const bool is_spared =
          op && !valid.op->opt_in_types.empty() && is_recast(*op, *frame::find_form(valid));
      return is_spared ? std::nullopt : run(valid, trace);
    };
  }
  return all;
}

Faults own_or_loop_faults(const OpDescriptor& wanted) {
#define ASSAY_TRY_FAULTS(dialect, op)        \
  if (&wanted == &dialect::op::descriptor()) \
    return leaving_recast_forms_alone(dialect::op::faults());
  ASSAY_EACH_OP_WITH_FAULTS(ASSAY_TRY_FAULTS)
  if (wanted.defined) return {};
  Faults all = derived::loop_faults(wanted);
  for (const frame::Harmless& one : wanted.declared->harmless)
    std::erase_if(all, [&](const Fault& fault) {
      return fault.name == derived::fault_name(wanted, one.mutant);
    });
  return all;
}

}  // namespace

std::span<const Fault> all_faults() {
  static const Faults catalogue = [] {
    Faults all;
    for (const OpDescriptor* op : all_ops()) {
      // A diagnosis names the first that fits, and those written by hand have the better names.
      Faults own = own_or_loop_faults(*op);
      for (Fault& fault : op->declared ? concatenate(std::move(own), derived::operand_faults(*op),
                                                     derived::mutant_faults(*op))
                                       : own)
        all.emplace_back(std::move(fault)).op = op;
    }
    return all;
  }();
  return catalogue;
}

std::span<const Fault> faults_of(const OpDescriptor& op) {
  const auto is_own = [&](const Fault& fault) { return fault.op == &op; };
  return {std::ranges::find_if(all_faults(), is_own),
          static_cast<std::size_t>(std::ranges::count_if(all_faults(), is_own))};
}

}  // namespace assay
