// A layer's forms with packed weights, such as i8xi4. They differ from its first in nothing else.
#include <algorithm>

#include "vectors/cases/recast.h"
#include "vectors/derived/derived.h"
#include "vectors/derived/layers/sum_families.h"

namespace assay::derived {
namespace {

// The first form has tried the arithmetic, so a part of each large family is enough.
void add_thin_share(Family& family, ElementType weights, std::string_view label) {
  constexpr std::size_t kThinning = 6;
  constexpr std::size_t kLeast = 16;
  constexpr std::size_t kMost = 400;
  const std::size_t whole = family.shares[0].standard;
  const std::size_t kept = std::clamp(whole / kThinning, std::min(whole, kLeast), kMost);
  family.shares.push_back({.type = weights, .standard = kept, .smoke = 0, .opt_in_label = label});
  family.make = [=, make = std::move(family.make)](Draw& draw) {
    if (draw.type == weights && draw.number < whole && kept < whole) draw.spread_over(whole);
    return make(draw);
  };
}

}  // namespace

void add_packed_forms(OpGenerators& own) {
  const frame::Op* op = own.op->declared;
  if (!op || op->pattern->kind() != frame::Pattern::Kind::contraction) return;
  Family packing = int8::packing_family();
  Family sums = int8::packed_sums_family();
  for (const frame::Form& form : op->forms) {
    const ElementType weights = *op->slot_of(form, frame::kWeights).type;
    if (weights.width() >= 8 || is_recast(*op, form)) continue;
    for (Family& family : own.families) add_thin_share(family, weights, form.opt_in_label);
    packing.shares.push_back(
        {.type = weights, .standard = 96, .smoke = 1, .opt_in_label = form.opt_in_label});
    sums.shares.push_back(
        {.type = weights, .standard = 12, .smoke = 0, .opt_in_label = form.opt_in_label});
  }
  if (packing.shares.empty()) return;
  own.families.push_back(std::move(packing));
  own.families.push_back(std::move(sums));
}

}  // namespace assay::derived
