// Shorthand for the tests of ops.
#pragma once

#include <cstdlib>
#include <sstream>

#include "reference/registry/registry.h"
#include "vectors/tests/cases.h"

namespace assay {

inline StoredCase parse_case(const std::string& line, OpCatalog ops = all_ops()) {
  JsonReader reader(std::make_unique<std::istringstream>(line), "test");
  return read_case(reader.next().value(), ops);
}

// A hundred times the rounds on every op would take an hour, so those rounds take one op in ten.
inline std::vector<const OpDescriptor*> ops_of_a_round() {
  const std::size_t step = std::getenv("ASSAY_TEST_FULL") ? 10 : 1;
  std::vector<const OpDescriptor*> ops;
  for (std::size_t i = *rc::gen::resize(rc::kNominalSize, rc::gen::inRange<std::size_t>(0, step));
       i < all_ops().size(); i += step)
    ops.push_back(all_ops()[i]);
  return ops;
}

inline Expectation expectation_of(const Case& test) {
  return test.op->evaluate(test, kDefaultProfile, nullptr);
}

inline ExpectedTensor expected_of(const Case& test) {
  return std::get<ExpectedOutputs>(expectation_of(test)).at(0);
}

inline Tensor result_of(const Case& test) { return expected_of(test).tensor(); }

inline Integers integers_of(const Tensor& tensor) {
  Integers values;
  for (std::size_t lane = 0; lane < tensor.size(); ++lane) values.push_back(tensor.integer(lane));
  return values;
}

// The id at the start of a Reject or an Unspecified; empty for an answer.
inline std::string rule_of(const Expectation& expectation) {
  std::string reason;
  if (const auto* rejection = std::get_if<Reject>(&expectation)) reason = rejection->reason;
  if (const auto* open = std::get_if<Unspecified>(&expectation)) reason = open->reason;
  return reason.substr(0, reason.find(':'));
}

}  // namespace assay
