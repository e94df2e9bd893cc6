#include "assay/reference.h"
#include "oracle/affine/prover.h"
#include "reference/affine/parse.h"
#include "reference/affine/print.h"
#include "reference/core/error.h"

namespace assay::reference {
namespace {

Verdict verdict_of(Proof proof) {
  if (proof == Proof::unknown) return Verdict::unknown;
  return proof == Proof::proved ? Verdict::proved : Verdict::refuted;
}

}  // namespace

Flattening flatten(const std::string& map) {
  const affine::Map parsed = affine::parse_or_throw(map, "map");
  const auto result = affine::flatten_map(parsed);
  if (const auto* failure = std::get_if<affine::FlattenFailure>(&result))
    throw Error("not flattened: " + failure->message);
  const auto& flat = std::get<affine::Flattening>(result);
  std::vector<std::string> locals;
  for (const affine::Local& local : flat.locals) locals.push_back(to_text(local.text));
  const affine::Map rebuilt = simplified(flat);
  return {flat.rows, locals, is_within_limits(rebuilt) ? to_text(rebuilt) : "",
          verdict_of(affine::Prover().certify(parsed, flat).verdict)};
}

Decision prove(const std::string& lhs, const std::string& rhs) {
  const affine::Map left = affine::parse_or_throw(lhs, "lhs");
  const affine::Map right = affine::parse_or_throw(rhs, "rhs");
  if (const auto why = mismatch_of_form(left, right))
    throw Error("the two cannot be compared: " + *why);
  const affine::Decision found = affine::Prover().decide(left, right);
  Decision decision{verdict_of(found.verdict)};
  decision.vacuous = found.vacuous;
  if (!found.witness) return decision;
  if (found.witness->undefined) decision.why_undefined = found.witness->undefined->describe();
  for (const affine::Integer& value : found.witness->point)
    (decision.dims.size() < left.dims ? decision.dims : decision.symbols)
        .push_back(value.decimal());
  return decision;
}

}  // namespace assay::reference
