// The generators of the suites, for RapidCheck.
#pragma once

#include <rapidcheck.h>

#include <ostream>

#include "vectors/cases/generators.h"
#include "vectors/format/case_json.h"

namespace assay {

// How RapidCheck and GoogleTest show a counterexample: as a line that `assay explain` reads.
inline std::ostream& operator<<(std::ostream& out, const Golden& golden) {
  return out << to_line(golden);
}
inline std::ostream& operator<<(std::ostream& out, const Case& test) {
  return out << make_golden(test, kDefaultProfile);
}

inline rc::Gen<Random> any_random() {
  return rc::gen::map(
      rc::gen::noShrink(rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<std::uint64_t>())),
      [](std::uint64_t seed) { return Random(seed, "property"); });
}

inline rc::Gen<Case> any_case(const OpDescriptor& op) {
  return rc::gen::map(any_random(),
                      [&op](Random random) { return generators_of(op).arbitrary(random); });
}

inline rc::Gen<Case> valid_case(const OpDescriptor& op) {
  return rc::gen::suchThat(any_case(op), op.has_answer);
}

}  // namespace assay
