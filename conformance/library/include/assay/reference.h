// The reference and the prover, as a library. Public and stable. C++17.
//
// Each function throws std::runtime_error if the job cannot be done: text that does not parse, an
// unknown name, a limit passed. All may be called from several threads at once. Structs only ever
// gain members at their end.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace assay::reference {

struct Tensor {
  std::string type;  // as in MLIR: "i8", "ui8", "f32"
  std::vector<std::int64_t> shape = {};
  // Row-major and little-endian. A lane takes 1, 2, 4, 8 or 16 bytes, the least that hold it. So
  // i1 and i4 are never packed.
  std::vector<std::uint8_t> bytes = {};
  std::vector<float> scales = {};              // none, one, or one for each index of `axis`
  std::vector<std::int32_t> zero_points = {};  // one for each scale; none means zeros
  std::optional<int> axis = {};
  bool constant = false;
  // In a result: the lanes that may hold other values too, such as any NaN. evaluate_json says
  // which.
  std::vector<std::size_t> free_lanes = {};
};

template <typename Lane>
std::vector<std::uint8_t> bytes_of(const std::vector<Lane>& lanes) {
  std::vector<std::uint8_t> bytes(lanes.size() * sizeof(Lane));
  if (!lanes.empty()) std::memcpy(bytes.data(), lanes.data(), bytes.size());
  return bytes;
}

template <typename Lane>
std::vector<Lane> lanes_of(const Tensor& tensor) {
  std::size_t count = 1;
  for (const std::int64_t extent : tensor.shape) count *= static_cast<std::size_t>(extent);
  if (count * sizeof(Lane) != tensor.bytes.size())
    throw std::runtime_error("the elements of " + tensor.type + " have another size");
  std::vector<Lane> lanes(count);
  if (!lanes.empty()) std::memcpy(lanes.data(), tensor.bytes.data(), tensor.bytes.size());
  return lanes;
}

// A variadic input is as many inputs as it has tensors. A state is an input, and its new value is
// among the outputs of the result.
struct Case {
  std::string op;                                  // "tfl.sub"
  std::string attributes = "{}";                   // a JSON object, as "attrs" in a file
  std::vector<std::optional<Tensor>> inputs = {};  // no value for an absent optional one
  std::vector<Tensor> outputs = {};  // the type and quantization, where they cannot be inferred
};

struct Expectation {
  enum class Kind {
    outputs,
    rejected,     // `text` starts with the rule that the case breaks
    unspecified,  // `text` says why no answer is right or wrong
    equivalent,   // any map that refines the one in `text`, as prove() decides
  };

  Kind kind;
  std::vector<Tensor> outputs = {};
  std::string text = {};
};

// `profile` is as for --profile.
Expectation evaluate(const Case& test, const std::string& profile = "tflite");

// Takes one case in the file format, and returns the line that `assay eval` prints for it.
std::string evaluate_json(const std::string& line, const std::string& profile = "tflite");

enum class Verdict { proved, refuted, unknown };

struct Flattening {
  // One for each result. The columns are the dims, the symbols, the locals and the constant.
  std::vector<std::vector<std::int64_t>> rows;
  std::vector<std::string> locals;
  std::string simplified;  // empty if it is too large to write out
  Verdict verdict;         // Z3's, on each step
};

// Maps and sets are in MLIR's notation: "(d0)[s0] -> (d0 mod 4 + s0)".
Flattening flatten(const std::string& map);

struct Decision {
  Verdict verdict;
  // If refuted, a point at which the two differ. In decimal, since 64 bits may not hold it.
  std::vector<std::string> dims = {};
  std::vector<std::string> symbols = {};
  std::string why_undefined = {};  // if rhs has no value at that point, the division at fault
  bool vacuous = false;            // unknown, because lhs has no value at any point
};

// Whether rhs has a value wherever lhs has one, and the same value.
Decision prove(const std::string& lhs, const std::string& rhs);

}  // namespace assay::reference
