// What makes a failure the same one in a later run: the same case, and the same wrong answer.
#pragma once

#include <compare>
#include <cstdint>
#include <string>

#include "reports/record/verdict.h"

namespace assay {

struct Signature {
  auto operator<=>(const Signature&) const = default;

  std::uint64_t test;
  std::uint64_t answer;
};

// Baselines and lists of known failures store it, so it must never change for a stored failure.
Signature signature_of(const Verdict::Evidence& evidence);

// "CASE:ANSWER", sixteen hexadecimal digits each.
std::string to_text(Signature signature);
Signature read_signature(Json json);

}  // namespace assay
