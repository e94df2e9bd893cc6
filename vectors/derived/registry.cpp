#include <algorithm>

#include "generator_manifest.h"
#include "reference/core/concatenate.h"
#include "reference/frame/op.h"
#include "reference/registry/descriptors.h"
#include "reference/registry/registry.h"
#include "vectors/cases/generators.h"
#include "vectors/derived/derived.h"
#include "vectors/derived/factors/shared.h"
#include "vectors/functions/families.h"
#include "vectors/runtimes/slips.h"

#define ASSAY_DECLARE_GENERATORS(dialect, op) \
  namespace assay::dialect::op {              \
  OpGenerators generators();                  \
  }
ASSAY_EACH_OP_WITH_GENERATORS(ASSAY_DECLARE_GENERATORS)

namespace assay {
namespace {

OpGenerators own_or_derived(const OpDescriptor& wanted) {
#define ASSAY_TRY_GENERATORS(dialect, op) \
  if (&wanted == &dialect::op::descriptor()) return dialect::op::generators();
  ASSAY_EACH_OP_WITH_GENERATORS(ASSAY_TRY_GENERATORS)
  return wanted.defined ? ir::generators_for(wanted) : derived::generators(wanted);
}

}  // namespace

OpGenerators derived::generators(const OpDescriptor& op, std::size_t thinning) {
  using enum frame::Pattern::Kind;
  OpGenerators own{.op = &op, .families = {}, .traits = traits(op)};
  switch (op.declared->pattern->kind()) {
    case elementwise:
      add_elementwise(own, op.declared->is_tuned ? thinning : 4 * thinning);
      own.families = concatenate(own.families, fixed_output_families(op));
      own.factors = std::make_shared<Factors>(elementwise_factors(op));
      break;
    case reduction:
      if (!op.declared->pattern->arrange) {
        own.factors = std::make_shared<Factors>(row_factors(op));
        return own;
      }
      [[fallthrough]];
    case gather:
    case axes:
    case interpolation:
    case indexed:
      add_arranged(own);
      own.families = concatenate(own.families, border_families(op));
      if (op.declared->pattern->reads_its_data)
        own.factors = std::make_shared<Factors>(gather_factors(op));
      break;
    case window:
      add_window(own);
      own.factors = std::make_shared<Factors>(pool_factors());
      break;
    case contraction:
      add_contraction(own);
      own.factors = std::make_shared<Factors>(contraction_factors(op));
      break;
    case stages:
    case recurrence: return own;
  }
  own.families = concatenate(own.families, rule_families(op, own.families[0]));
  return own;
}

std::span<const OpGenerators> all_generators() {
  static const std::vector<OpGenerators> generators = [] {
    std::vector<OpGenerators> all;
    for (const OpDescriptor* op : all_ops()) {
      OpGenerators& own = all.emplace_back(own_or_derived(*op));
      derived::add_factor_families(own);
      derived::add_packed_forms(own);
      derived::add_recast_forms(own);
      for (const Predicate& slip : runtimes::slips_in(*op)) {
        if (std::ranges::count(own.predicates, slip.name, &Predicate::name) == 0)
          own.predicates.push_back(slip);
      }
    }
    return all;
  }();
  return generators;
}

const OpGenerators& generators_of(const OpDescriptor& op) {
  return *std::ranges::find(all_generators(), &op, &OpGenerators::op);
}

const Traits& traits_of(const OpDescriptor& op) { return generators_of(op).traits; }

}  // namespace assay
