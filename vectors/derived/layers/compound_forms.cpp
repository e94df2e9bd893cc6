// A layer's compound forms, such as i8xi4. They differ from its first in the type of the weights.
#include <algorithm>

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
  family.shares.push_back({.type = weights, .standard = kept, .smoke = 0, .compound_label = label});
  family.make = [=, make = std::move(family.make)](Draw& draw) {
    if (draw.type == weights && draw.number < whole && kept < whole) draw.spread_over(whole);
    return make(draw);
  };
}

}  // namespace

void add_compound_forms(OpGenerators& own) {
  const frame::Op* op = own.op->declared;
  if (!op || op->pattern->kind() != frame::Pattern::Kind::contraction) return;
  Family packing = int8::packing_family();
  Family sums = int8::packed_sums_family();
  for (const frame::Form& form : op->forms) {
    if (form.compound_label.empty()) continue;
    const ElementType weights = *op->slot_of(form, frame::kWeights).type;
    for (Family& family : own.families) add_thin_share(family, weights, form.compound_label);
    if (weights.width() < 8) {
      packing.shares.push_back(
          {.type = weights, .standard = 96, .smoke = 1, .compound_label = form.compound_label});
      sums.shares.push_back(
          {.type = weights, .standard = 12, .smoke = 0, .compound_label = form.compound_label});
    }
  }
  if (packing.shares.empty()) return;
  own.families.push_back(std::move(packing));
  own.families.push_back(std::move(sums));
}

}  // namespace assay::derived
