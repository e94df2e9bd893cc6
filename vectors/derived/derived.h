// What follows from an op's declaration: its families, its traits, and the hooks that shrink and
// steer its cases.
#pragma once

#include "vectors/cases/op_generators.h"

namespace assay::derived {

// `thinning` keeps one in so many of the cases of an elementwise op's large families, and a
// quarter as many if libraries do not tune the op.
OpGenerators generators(const OpDescriptor& op, std::size_t thinning = 6);

// Its parts.

Traits traits(const OpDescriptor& op);
void add_element_traits(const OpDescriptor& op, Traits& own);

// bad-rules and undefined: a case for each rule, made by spoiling one of `ordinary`.
Families rule_families(const OpDescriptor& op, const Family& ordinary);

// None, unless the op is elementwise, has one input, and dictates the scale of its output.
Families fixed_output_families(const OpDescriptor& op);

// For an op that arranges itself: a case for each mutant that changes only one element in very
// many.
Families border_families(const OpDescriptor& op);

// Each sets the families, the ordinary one first, and the hooks that its pattern has.
void add_elementwise(OpGenerators& own, std::size_t thinning);
void add_arranged(OpGenerators& own);
void add_window(OpGenerators& own);
void add_contraction(OpGenerators& own);

// Each gives the op's families, its own ones too, a share for each such form.
void add_packed_forms(OpGenerators& own);
void add_recast_forms(OpGenerators& own);

}  // namespace assay::derived
