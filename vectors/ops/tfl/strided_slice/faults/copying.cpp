// Faults in the copying loops and their fast paths.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "vectors/ops/tfl/strided_slice/faults/kernel.h"
#include "vectors/ops/tfl/strided_slice/faults/subjects.h"

namespace assay::tfl::strided_slice {
namespace {

std::size_t row_bytes(const Job& job) { return job.row * job.x.type().bytes(); }
bool has_contiguous_rows(const Job& job) { return job.lanes > 0 && job.row_stride == 1; }
bool has_several_rows(const Job& job) { return job.row < job.lanes; }

std::size_t same_lane(const Job& /*job*/, std::size_t lane, std::size_t /*source*/) { return lane; }

bool has_whole_rows(const Job& job) {
  return has_several_rows(job) && job.row_stride == 1 &&
         job.slice.cuts.back().length == job.x.shape().back();
}

const Cut& walk_over_rows(const Job& job) { return job.slice.cuts[job.x.rank() - 2]; }

void merge_strided_rows(const Job& /*job*/, std::vector<Cut>& walks) {
  Cut& outer = walks[walks.size() - 2];
  if (outer.length > 1) outer.stride = 1;
}

bool mirrors_pixels(const Job& job) {
  return has_whole_rows(job) && job.row == 4 && walk_over_rows(job).stride == -1 &&
         walk_over_rows(job).length >= 8;
}

std::size_t mirrored_channel(const Job& job, std::size_t lane, std::size_t source) {
  return source + job.row - 1 - 2 * job.column(lane);
}

// An AVX2 shuffle reverses each half of 16 bytes, and the halves still have to change places.
std::size_t other_half(const Job& job, std::size_t lane, std::size_t source) {
  const std::size_t half = 16 / job.x.type().bytes();
  if (!job.in_body(lane, 2 * half)) return source;
  return job.column(lane) / half % 2 == 0 ? source - half : source + half;
}

std::size_t tail_at_unit_stride(const Job& job, std::size_t lane, std::size_t source) {
  return job.in_body(lane, 8) ? source : source - job.column(lane) % 8;
}

// The offsets of a gather of 16 lanes are signed bytes.
std::size_t gathered_by_bytes(const Job& job, std::size_t lane, std::size_t source) {
  if (!job.in_body(lane, 16)) return source;
  const std::int64_t offset = static_cast<std::int64_t>(job.column(lane) % 16) * job.row_stride;
  return source - offset + static_cast<std::int8_t>(offset);
}

std::size_t from_aligned_word(const Job& job, std::size_t lane, std::size_t source) {
  return job.in_body(lane, 4) ? source - (source - job.column(lane)) % 4 : source;
}

std::size_t row_wrapped_at_256(const Job& job, std::size_t lane, std::size_t source) {
  return source - job.column(lane) / 256 * 256 * job.row_stride;
}

bool in_lone_last_row(const Job& job, std::size_t lane) {
  const std::size_t rows = job.lanes / job.row;
  return rows > 8 && rows % 8 == 1 && lane / job.row + 1 == rows;
}

bool in_partial_word(const Job& job, std::size_t lane) {
  return !job.in_body(lane, std::max<std::size_t>(4 / job.x.type().bytes(), 1));
}

Bits quieted(Bits value) { return kSingle.is_nan(value) ? value | 0x00400000 : value; }
Bits low_word(Bits value) { return value & UINT32_MAX; }

bool loads_past_last_pair(const Job& job) {
  if (job.lanes == 0 || job.row_stride != 2 || job.row % 8 != 0) return false;
  return std::ranges::equal(
      job.slice.cuts, job.x.shape(), [](const Cut& walk, std::int64_t extent) {
        return std::max(walk.start, walk.start + (walk.length - 1) * walk.stride) == extent - 1;
      });
}

bool has_cropped_rows(const Job& job) {
  return has_several_rows(job) && job.row_stride == 1 && !has_whole_rows(job);
}

bool past_255_bytes(const Job& job, std::size_t lane) {
  return (job.column(lane) + 1) * job.x.type().bytes() > 255;
}

bool takes_three_of_four_channels(const Job& job) {
  return has_cropped_rows(job) && job.row == 3 && job.x.shape().back() == 4 &&
         walk_over_rows(job).stride == 1 && walk_over_rows(job).length >= 16;
}

void start_row_at_0(const Job& /*job*/, std::vector<Cut>& walks) { walks.back().start = 0; }

}  // namespace

Faults copy_faults() {
  return {
      make_fault("slice-same-size-is-copy",
                 "a result as large as the input is copied, even if reversed",
                 {.applies = [](const Job& job) { return job.lanes == job.x.size(); },
                  .reads = same_lane}),
      make_fault("slice-merges-strided-rows",
                 "whole rows are copied as one run, whatever their stride",
                 {.applies = has_whole_rows, .rewalk = merge_strided_rows}),
      make_fault("slice-mirror-flips-channels",
                 "the vector path that mirrors pixels of 4 channels reverses the channels too",
                 {.applies = mirrors_pixels, .reads = mirrored_channel}),
      make_fault(
          "slice-reverse-within-halves", "blocks of 32 bytes are reversed only within each half",
          {.applies = [](const Job& job) { return job.row_stride == -1 && row_bytes(job) >= 32; },
           .reads = other_half}),
      make_fault("slice-stride-2-tail", "at stride 2, the tail after blocks of 8 moves by 1",
                 {.applies = [](const Job& job) { return job.row_stride == 2 && job.row > 8; },
                  .reads = tail_at_unit_stride}),
      make_fault(
          "slice-gather-offsets-8-bit", "the offsets of a gather of 16 lanes wrap in 8 bits",
          {.applies = [](const Job& job) { return job.row >= 16 && job.x.type().bytes() == 1; },
           .reads = gathered_by_bytes}),
      make_fault(
          "slice-column-8-bit", "the index within a row wraps at 256",
          {.applies = [](const Job& job) { return job.row > 256; }, .reads = row_wrapped_at_256}),
      make_fault(
          "slice-aligned-ignores-start",
          "aligned buffers are copied by words, even if a row starts within one",
          {.applies =
               [](const Job& job) { return has_contiguous_rows(job) && job.x.type().bytes() == 1; },
           .reads = from_aligned_word},
          WrongWhen::aligned),
      make_fault("slice-misaligned-tail-unwritten",
                 "the path for misaligned buffers drops the bytes after a row's last word",
                 {.applies = has_contiguous_rows, .skips = in_partial_word}, WrongWhen::misaligned),
      make_fault("slice-leftover-row-unwritten",
                 "a single row left after blocks of 8 rows is dropped",
                 {.applies = has_several_rows, .skips = in_lone_last_row}),
      make_fault(
          "slice-nan-quieted", "f32 passes through float registers, which quiet a signalling nan",
          {.applies = [](const Job& job) { return job.x.type() == kF32; }, .copies = quieted}),
      make_fault(
          "slice-strided-copies-4-bytes", "the strided loop copies at most 4 bytes of an element",
          {.applies =
               [](const Job& job) { return job.row_stride != 1 && job.x.type().bytes() > 4; },
           .copies = low_word}),
      make_fault(
          "slice-row-overruns", "the end of a contiguous row is stored as a whole word",
          {.applies =
               [](const Job& job) { return has_contiguous_rows(job) && row_bytes(job) % 4 != 0; },
           .misbehaviour = Misbehaviour::writes_past_output}),
      make_fault(
          "slice-reverse-underruns", "a reversed row is stored from its end in whole blocks of 4",
          {.applies = [](const Job& job) { return job.row_stride == -1 && job.row % 4 != 0; },
           .misbehaviour = Misbehaviour::writes_before_output}),
      make_fault("slice-stride-2-overreads",
                 "stride 2 loads pairs, and the last one ends past the input",
                 {.applies = loads_past_last_pair, .misbehaviour = Misbehaviour::reads_past_input}),
      make_fault("slice-reverses-in-place", "a whole reversed input is reversed in its own buffer",
                 {.applies =
                      [](const Job& job) {
                        return job.lanes == job.x.size() && job.row > 1 && job.row_stride == -1;
                      },
                  .misbehaviour = Misbehaviour::changes_input}),
      make_fault("slice-empty-input-crashes", "an extent of 0 is divided by",
                 {.applies = [](const Job& job) { return job.x.size() == 0; },
                  .misbehaviour = Misbehaviour::crashes}),
      make_fault(
          "slice-cropped-row-cut", "a cropped row is one transfer, of at most 255 bytes",
          {.applies = [](const Job& job) { return has_cropped_rows(job) && row_bytes(job) > 255; },
           .skips = past_255_bytes}),
      make_fault("slice-three-channels-ignore-begin",
                 "the vector path that takes 3 channels of 4 always takes the first 3",
                 {.applies = takes_three_of_four_channels, .rewalk = start_row_at_0}),
  };
}

}  // namespace assay::tfl::strided_slice
