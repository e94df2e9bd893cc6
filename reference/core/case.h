#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "reference/core/attributes.h"
#include "reference/core/expectation.h"
#include "reference/core/profile.h"
#include "reference/core/tensor.h"

namespace assay {

struct OpDescriptor;

// What a case says of an output because it cannot be inferred.
struct OutputDeclaration {
  ElementType type;
  std::optional<Quantization> quantization = {};
  std::optional<Shape> shape = {};

  bool operator==(const OutputDeclaration&) const = default;
};

// Pair number a * 2^width + b has the operands with the bits a and b.
struct Sweep {
  std::uint64_t first;
  std::uint64_t count;

  bool operator==(const Sweep&) const = default;
};

// An op's name for one of the inputs of its cases.
struct Input {
  // An op's last input may be variadic. It then stands for one tensor or more, from its position
  // on.
  enum Presence { required, optional, variadic };

  std::size_t position;
  std::string_view name;
  Presence presence = required;
};

inline constexpr std::size_t kMostEarlierCases = 8;

struct Case {
  explicit Case(const OpDescriptor& descriptor);

  // Null if it is absent.
  const Tensor* input(std::size_t position) const {
    return position < inputs.size() && inputs[position] ? &*inputs[position] : nullptr;
  }
  bool has(const Input& one) const { return input(one.position) != nullptr; }
  const Tensor& operator[](const Input& one) const { return *inputs[one.position]; }

  // The input that the op works on, which is the first for most ops. Null if it is absent.
  const Tensor* data() const;

  // How many outputs the op gives. The case may declare fewer.
  std::size_t output_count() const;

  // What the case is counted under: as a rule the type of its data, and "none" without that.
  std::string type_name() const;
  std::size_t input_lanes() const;

  bool operator==(const Case&) const = default;

  std::string id;
  const OpDescriptor* op;
  Attributes attributes;
  std::vector<std::optional<Tensor>> inputs;  // nullopt is an optional input left out
  std::vector<OutputDeclaration> outputs;
  std::optional<Sweep> sweep;  // the inputs then have no lanes, and only give their types
  // The backend runs these first, as a runtime would. Their answers are not judged.
  std::vector<Case> earlier;
};

enum class Level {
  core,      // must match
  extended,  // must match or be declined
  disputed,  // implementations disagree; reported apart
  invalid,   // should be rejected; reported apart
};

inline constexpr std::array<std::string_view, 4> kLevelNames{"core", "extended", "disputed",
                                                             "invalid"};
constexpr std::string_view name_of(Level level) {
  return kLevelNames.at(static_cast<std::size_t>(level));
}

// A case with its answer: a golden vector.
struct Golden {
  std::size_t lanes() const;  // of its inputs and outputs

  Case test;
  Level level;
  Expectation expected;
  Profile profile = {};  // under which that is the answer

  bool operator==(const Golden&) const = default;
};

}  // namespace assay
