// Prints vectors/derived/elementwise/witnesses.txt.
#include <iostream>

#include "vectors/cases/generators.h"
#include "vectors/derived/elementwise/witness_pool.h"

namespace assay {
namespace {

// With so many seeds, hardly a witness is left that another seed or a campaign could draw.
constexpr std::uint64_t kSeeds = 6;

void make_cases_of(const OpDescriptor& op, const Family& family) {
  for (const Family::Share& share : family.shares) {
    for (std::uint64_t i = 0; i < kSeeds * share.standard; ++i)
      make_case(op, share, family, i / kSeeds, i % kSeeds);
  }
}

void make_elementwise_cases() {
  for (const OpGenerators& own : all_generators()) {
    if (!own.op->is_elementwise || !own.op->declared->builtin) continue;
    for (const Family& family : own.families) {
      if (!family.is_from_factors && !family.is_large()) make_cases_of(*own.op, family);
    }
  }
}

}  // namespace
}  // namespace assay

int main() {  // NOLINT(bugprone-exception-escape): the message of an abort is enough for a
              // developer
  std::cout << assay::elementwise::solve_pool_again(assay::make_elementwise_cases);
}
