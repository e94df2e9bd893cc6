// Faults in the loop along a row, and in its use of memory.
#include <cstddef>
#include <cstdint>

#include "vectors/ops/tfl/sub/faults/arithmetic.h"
#include "vectors/ops/tfl/sub/faults/subjects.h"

namespace assay::tfl::sub {
namespace {

bool ends_row(const Job& job, std::size_t lane) { return job.column(lane) + 1 == job.row; }

// The main loop wants more than a block to be left, and the tail takes the length modulo a block.
bool in_last_block_of_64(const Job& job, std::size_t lane) {
  return job.column(lane) + 64 >= job.row;
}

// AVX2 packs within each half of a register, which leaves the groups of 8 in the order 0, 2, 1, 3.
std::size_t packed_by_halves(const Job& job, std::size_t lane) {
  const std::size_t group = job.column(lane) / 8 % 4;
  if (group == 1) return lane + 8;
  return group == 2 ? lane - 8 : lane;
}

// SXTB16 takes bytes 0 and 2 of a word, and then bytes 1 and 3.
std::size_t unpacked_by_pairs(const Job& job, std::size_t lane) {
  const std::size_t byte = job.column(lane) % 4;
  if (byte == 1) return lane + 1;
  return byte == 2 ? lane - 1 : lane;
}

void halve_output(General& path, const Job& /*job*/) { --path.y_multiplier.exponent; }

bool has_partial_vector(const Job& job) { return job.lanes * job.type().bytes() % 16 != 0; }

}  // namespace

Faults loop_faults() {
  return {
      make_fault("sub-tail-unwritten", "the lanes after the last block of 4 are not written",
                 {.in_lane = in_tail<4>, .skips_store = true}),
      make_fault("sub-remainder-15", "a remainder of 15 after blocks of 16 loses its last lane",
                 {.applies = [](const Job& job) { return job.row % 16 == 15; },
                  .in_lane = ends_row,
                  .skips_store = true}),
      make_fault("sub-last-block-unwritten", "a row of whole blocks of 64 loses the last of them",
                 {.applies = [](const Job& job) { return job.row % 64 == 0; },
                  .in_lane = in_last_block_of_64,
                  .skips_store = true}),
      make_fault("sub-half-block-not-advanced",
                 "the inputs do not advance past the half block that follows blocks of 16",
                 {.applies = [](const Job& job) { return job.row % 16 > 8; },
                  .in_lane = in_tail<8>,
                  .reads_for = [](const Job& /*job*/, std::size_t lane) { return lane - 8; }}),
      make_fault(
          "sub-count-16-bit", "the number of lanes is kept in 16 bits",
          {.applies = [](const Job& job) { return job.lanes > UINT16_MAX; },
           .in_lane = [](const Job& job, std::size_t lane) { return lane >= job.lanes % 65536; },
           .skips_store = true}),
      make_fault("sub-pack-order",
                 "blocks of 32 are not permuted after a pack within register halves",
                 {.applies = is_8_bit, .in_lane = in_body<32>, .reads_for = packed_by_halves}),
      make_fault("sub-aligned-word-order",
                 "the path for aligned words exchanges their middle bytes",
                 {.applies = is_8_bit, .in_lane = in_body<4>, .reads_for = unpacked_by_pairs},
                 WrongWhen::aligned),
      make_fault("sub-misaligned-halves",
                 "the path for misaligned buffers shifts the result once more",
                 {.applies = is_8_bit,
                  .in_lane = in_body<8>,
                  .arithmetic = on_general_path({.prepare = halve_output})},
                 WrongWhen::misaligned),
      make_fault("sub-tail-overruns", "the tail is stored as a whole vector of 16 bytes",
                 {.applies = has_partial_vector, .misbehaviour = Misbehaviour::writes_past_output}),
      make_fault("sub-short-row-underruns",
                 "the tail steps back to overlap a block of 8, even if there is none",
                 {.applies = [](const Job& job) { return job.lanes > 0 && job.row < 8; },
                  .misbehaviour = Misbehaviour::writes_before_output}),
      make_fault("sub-loads-ahead", "a pipelined loop loads the block of 16 after the last",
                 {.applies =
                      [](const Job& job) {
                        return job.lanes > 0 && job.a.size() == job.lanes && job.row % 16 == 0;
                      },
                  .misbehaviour = Misbehaviour::reads_past_input}),
      make_fault("sub-scalar-rescaled-in-place",
                 "a single quantized a is rescaled in its own buffer",
                 {.applies =
                      [](const Job& job) {
                        return is_quantized(job.type()) && job.a.size() == 1 && job.lanes > 1;
                      },
                  .misbehaviour = Misbehaviour::changes_input}),
      make_fault("sub-empty-crashes", "a loop that always runs once crashes on an empty result",
                 {.applies = [](const Job& job) { return job.lanes == 0; },
                  .misbehaviour = Misbehaviour::crashes}),
      make_fault("sub-long-remainder-56",
                 "past 128 lanes, a remainder of 56 after blocks of 64 loses its last 8",
                 {.applies = [](const Job& job) { return job.row > 128 && job.row % 64 == 56; },
                  .in_lane = [](const Job& job,
                                std::size_t lane) { return job.column(lane) + 8 >= job.row; },
                  .skips_store = true}),
  };
}

}  // namespace assay::tfl::sub
