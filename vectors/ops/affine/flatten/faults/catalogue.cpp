#include <optional>

#include "reference/affine/fold.h"
#include "reference/ops/affine/map_op.h"
#include "vectors/cases/affine/faults/answer.h"
#include "vectors/cases/affine/flawed_flattener.h"

namespace assay::affine::flatten {
namespace {

using enum Flaw;

Fault::Run flawed(Flaw flaw) {
  return [flaw](const Case& valid, Trace* /*trace*/) {
    const std::optional<FlawedRows> flat = flatten_with(flaw, fold(map_of(valid)));
    return flat && flat->shows_flaw ? answer_with(flat->rebuilt()) : std::nullopt;
  };
}

}  // namespace

Faults faults() {
  return {
      {"flatten-overwrites-local", "mod overwrites the coefficient of a local that it reuses (W3)",
       flawed(overwrites_local)},
      {"flatten-gcd-skips-constant", "a division's gcd leaves out the constant, which is truncated",
       flawed(gcd_skips_constant)},
      {"flatten-stale-ceildiv-bias", "ceildiv adds c - 1 with the c from before the gcd cancelled",
       flawed(stale_ceildiv_bias)},
      {"flatten-local-ignores-rounding", "floordiv and ceildiv of like operands share one local",
       flawed(local_ignores_rounding)},
      {"flatten-row-not-widened", "a new local's column goes after the constant of a pending row",
       flawed(row_not_widened)},
      {"flatten-symbols-misplaced",
       "symbol columns are offset by the number of symbols, not of dims",
       flawed(symbols_misplaced)},
      {"flatten-32-bit", "coefficients wrap at 32 bits", flawed(narrow_coefficients)},
  };
}

}  // namespace assay::affine::flatten
