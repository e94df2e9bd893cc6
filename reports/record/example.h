// One failed case, as a report shows it.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "reports/record/picture.h"
#include "reports/record/verdict.h"

namespace assay {

struct FailureFiles {
  std::string vectors;
  std::string reproducer;
};

struct Example {
  // Expected beside actual: a lane, or a whole answer that has no lanes to compare.
  struct Row {
    std::string place;
    std::string operands;
    std::string expected;
    std::string actual;
    bool is_wrong;
  };

  // A shrunk one, then a smaller one, and of two shrunk ones that with the shorter numbers.
  bool is_better_than(const Example& other) const;

  std::string id = {};
  std::size_t size = 0;
  std::string operands = {};  // of the first wrong lane, or else of the whole case
  std::string detail = {};
  std::optional<std::uint64_t> element = {};  // in the case of that id
  std::size_t output = 0;                     // that has it
  std::string backend_output = {};
  std::vector<Row> rows = {};
  std::vector<Picture> pictures = {};
  bool is_shrunk = false;
  FailureFiles files = {};
  bool file_names_hypothesis = false;
  std::string line = {};  // the case itself, if nothing else can replay it
  std::shared_ptr<const Verdict::Evidence> evidence = {};  // unless the report was read back
};

// Lanes, or characters for an op that has none.
std::size_t size_of(const Golden& golden);

Example example_of(const Verdict::Evidence& evidence);

// What the failure's output should be; null if the case expects no such one.
const ExpectedTensor* failed_output(const Verdict::Evidence& evidence);

// What the backend gave for it, if that has the expected form and so can be compared lane by lane.
const Tensor* comparable_output(const Verdict::Evidence& evidence);

}  // namespace assay
