// The witnesses that cases draw from. A search can take 30 ms, and the suite has over a thousand,
// so witnesses.txt stores their results. One that it lacks is solved for, once in a process.
#pragma once

#include <cstddef>
#include <functional>
#include <string>

#include "vectors/derived/elementwise/witness.h"

namespace assay::elementwise {

// One of a fixed pool for that rival.
Witness find_witness(Draw& draw, const Delicacy& delicacy, std::size_t rival,
                     std::size_t pool = 12);

// Counts through the roundings of the op.
Witness any_tie(Draw& draw);

// Solves again for each witness that `make_cases` draws. Returns them as witnesses.txt holds them.
std::string solve_pool_again(const std::function<void()>& make_cases);

}  // namespace assay::elementwise
