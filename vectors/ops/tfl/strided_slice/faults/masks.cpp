// Faults in reading the five masks, and in matching entries with axes.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "vectors/ops/tfl/strided_slice/faults/kernel.h"
#include "vectors/ops/tfl/strided_slice/faults/subjects.h"

namespace assay::tfl::strided_slice {
namespace {

void set_mask(Attributes& attributes, std::string_view name, std::uint32_t bits) {
  if ((attributes.get<std::int64_t>(name) & UINT32_MAX) == std::int64_t{bits}) return;
  attributes.set(name, std::int64_t{bits});
}

void swap_begin_and_end_masks(const Job& job, Attributes& attributes) {
  set_mask(attributes, "begin_mask", mask_of(job.test, "end_mask"));
  set_mask(attributes, "end_mask", mask_of(job.test, "begin_mask"));
}

void swap_ellipsis_and_end_masks(const Job& job, Attributes& attributes) {
  set_mask(attributes, "ellipsis_mask", mask_of(job.test, "end_mask"));
  set_mask(attributes, "end_mask", mask_of(job.test, "ellipsis_mask"));
}

void leave_masks_unpadded(const Job& job, Attributes& attributes) {
  const std::size_t padding = 4 - std::min<std::size_t>(job.x.rank(), 4);
  for (const char* name : {"begin_mask", "end_mask"}) {
    set_mask(attributes, name, mask_of(job.test, name) >> padding);
  }
}

void keep_four_shrink_bits(const Job& job, Attributes& attributes) {
  set_mask(attributes, "shrink_axis_mask", mask_of(job.test, "shrink_axis_mask") & 0xf);
}

void drop_ellipsis(const Job& /*job*/, Attributes& attributes) {
  set_mask(attributes, "ellipsis_mask", 0);
}

void drop_new_axes(const Job& /*job*/, Attributes& attributes) {
  set_mask(attributes, "new_axis_mask", 0);
}

void prefer_shrink(const Job& job, Attributes& attributes) {
  set_mask(attributes, "new_axis_mask",
           mask_of(job.test, "new_axis_mask") & ~mask_of(job.test, "shrink_axis_mask"));
}

Cut masked_end_at_0(const Axis& axis) {
  return axis.entry.end_masked && !axis.is_forward() ? axis.between(axis.right.start, 0)
                                                     : axis.right;
}

Cut masked_begin_at_0(const Axis& axis) {
  return axis.entry.begin_masked ? axis.between(0, axis.stop()) : axis.right;
}

Cut trusting_end(const Axis& axis) {
  Entry entry = axis.entry;
  entry.end_masked = false;
  return {axis.right.start, 1, std::min<std::int64_t>(axis.resolved(entry).length, 1)};
}

Cut obeying_end_mask(const Axis& axis) {
  return axis.entry.end_masked ? axis.between(axis.right.start, axis.extent) : axis.right;
}

Cut clamped_not_wrapped(const Axis& axis) {
  return {std::max<std::int64_t>(axis.entry.begin, 0), 1, 1};
}

// Entries after the ellipsis land on the axes of their own numbers.
void span_one_axis(const Job& job, std::vector<Cut>& walks) {
  const Shape& extents = job.x.shape();
  for (std::size_t position = 0; position < walks.size(); ++position) {
    walks[position] = {0, 1, extents[position]};
  }
  for (std::size_t position = 0; position < walks.size(); ++position) {
    const auto entry = job.slice.cuts[position].entry;
    if (!entry) continue;
    Axis moved = job.axis(position);
    moved.extent = extents[*entry];
    const bool shrinks = moved.entry.kind == Entry::Kind::shrink;
    walks[*entry] = shrinks ? moved.right : moved.resolved(moved.entry);
  }
}

bool has_wide_ellipsis_alone(const Job& job) {
  return job.slice.count(Entry::Kind::ellipsis) > 0 && job.slice.whole_axes() > 1 &&
         job.slice.count(Entry::Kind::new_axis) == 0;
}

bool has_implied_entries(const Job& job) {
  return job.slice.count(Entry::Kind::ellipsis) == 0 && job.slice.whole_axes() > 0;
}

void shrink_implied_entries(const Job& job, std::vector<Cut>& walks) {
  const std::uint64_t mask = mask_of(job.test, "shrink_axis_mask");
  for (std::size_t axis = job.slice.entries.size(); axis < walks.size(); ++axis) {
    if ((mask >> axis & 1U) != 0) walks[axis] = {0, 1, 1};
  }
}

Shape without_unit_axes(const Job& job) {
  Shape shape = job.slice.shape;
  std::erase(shape, 1);
  return shape;
}

}  // namespace

Faults mask_faults() {
  return {
      make_fault("slice-swapped-masks", "begin_mask and end_mask are passed in each other's place",
                 {.misread = swap_begin_and_end_masks}),
      make_fault("slice-mask-field-order",
                 "end_mask and ellipsis_mask are passed in each other's place",
                 {.misread = swap_ellipsis_and_end_masks}),
      make_fault("slice-masks-not-padded",
                 "the indices are padded to rank 4, but begin_mask and end_mask are not shifted",
                 {.misread = leave_masks_unpadded}),
      make_fault("slice-shrink-mask-4-bit", "only four bits of shrink_axis_mask are read",
                 {.applies = [](const Job& job) { return job.slice.entries.size() > 4; },
                  .misread = keep_four_shrink_bits}),
      make_fault("slice-backward-end-mask", "going backward, end_mask stops short of index 0",
                 {.range = masked_end_at_0}),
      make_fault("slice-backward-begin-mask", "going backward, begin_mask still starts at index 0",
                 {.range = masked_begin_at_0}),
      make_fault("slice-shrink-trusts-end", "a shrunk axis is empty unless end is past begin",
                 {.shrink = trusting_end}),
      make_fault("slice-shrink-obeys-end-mask", "a shrunk axis obeys end_mask",
                 {.shrink = obeying_end_mask}),
      make_fault("slice-shrink-not-wrapped", "a negative index of a shrunk axis is clamped to 0",
                 {.shrink = clamped_not_wrapped}),
      make_fault(
          "slice-shrink-squeezes-all", "a shrink removes every axis of extent 1 from the shape",
          {.applies = [](const Job& job) { return job.slice.count(Entry::Kind::shrink) > 0; },
           .reshape = without_unit_axes}),
      make_fault("slice-shrink-beats-new-axis",
                 "an entry with both bits is a shrink, not a new axis", {.misread = prefer_shrink}),
      make_fault("slice-ellipsis-ignored", "ellipsis_mask is dropped", {.misread = drop_ellipsis}),
      make_fault("slice-ellipsis-one-axis", "an ellipsis always stands for one axis",
                 {.applies = has_wide_ellipsis_alone, .rewalk = span_one_axis}),
      make_fault("slice-new-axis-ignored", "new_axis_mask is dropped", {.misread = drop_new_axes}),
      make_fault("slice-entry-for-each-axis", "begin, end and strides are read for every axis",
                 {.applies = [](const Job& job) { return job.slice.entries.size() < job.x.rank(); },
                  .misbehaviour = Misbehaviour::crashes}),
      make_fault("slice-stray-shrink-bits", "shrink bits past the last entry take effect",
                 {.applies = has_implied_entries, .rewalk = shrink_implied_entries}),
  };
}

}  // namespace assay::tfl::strided_slice
