// An op's hooks above the reference. They are derived from its declaration, unless a folder in
// vectors/ops defines `OpGenerators generators()`.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "vectors/cases/family.h"
#include "vectors/cases/traits.h"
#include "vectors/format/answer.h"

namespace assay {

struct Factors;

// Whether some wrong way of computing gives these bits in this lane of the only output.
using LanePrediction = bool (*)(const Case& valid, std::size_t lane, Bits got);
// Whether it gives this whole answer, which may be a map or have a wrong shape.
using AnswerPrediction = bool (*)(const Case& valid, const Computed& got);

// A named shape of case on which some implementation fails, in this kind of way. Reports group
// failures by the first that holds, and known-failure lists refer to them.
struct Predicate {
  std::string_view name;
  std::string_view meaning;
  std::string_view kind;  // empty if it is too broad to name a cause, and only serves the lists
  bool (*holds)(const Case& valid);
  LanePrediction gives_lane = nullptr;  // if it has one, that must also give every wrong lane
  AnswerPrediction gives =
      nullptr;  // if it has one, that must also give any answer that was computed

  bool predicts_the_answer() const { return gives_lane || gives; }
};

// The case as input for the tool under test, fit for a bug report.
struct Reproducer {
  std::string_view extension;
  std::string text;
  bool is_text = true;  // else it takes no comments
};

// Text to append to one of an export's files.
struct FilePart {
  std::string file;
  std::string text;
};

// Where the variable inputs of a given case are steered: to sums on which a rounding decides, or to
// both sides of each clamp and the ends of the type.
enum class Aim { ties, bounds };

struct OpGenerators {
  // Any kind of case, now and then an invalid one. It may avoid the types that are left out.
  Case arbitrary(Random& random, std::span<const std::string> left_out = {}) const;

  // Floats have neither ties nor levels to aim at.
  bool can_aim(const Case& valid) const {
    return aim && (op->is_elementwise || !valid.data()->type().is_float());
  }

  const OpDescriptor* op;
  Families families;
  Case (*own_arbitrary)(Random& random) = nullptr;  // in place of drawing from the families
  std::vector<Predicate> predicates = {};
  Traits traits = {};
  // Beyond what works on any case (vectors/shrink, fuzz/mutate). Their results may be invalid.
  std::vector<Case> (*reductions)(const Case& valid) = nullptr;  // the boldest first
  Case (*mutate)(Random& random, const Case& valid) = nullptr;
  // `folding_release` is that of the MLIR whose folder is under test, or 0.
  std::optional<Reproducer> (*reproducer)(const Case& any, int folding_release) = nullptr;
  std::optional<FilePart> (*testfloat)(const Golden& any) = nullptr;
  // For a layer of a model. It changes only the lanes of inputs that are not constant.
  void (*aim)(Random& random, Aim aim, Case& valid) = nullptr;
  // Smaller cases that keep what one element of an output is made from, the boldest first.
  std::vector<Case> (*around_lane)(const Case& valid, Place place) = nullptr;
  std::shared_ptr<const Factors> factors = {};
};

}  // namespace assay
