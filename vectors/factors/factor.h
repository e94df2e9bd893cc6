// A factor is a number that describes a case, and that a kernel may branch on. The suite crosses
// the factors of an op, and a diagnosis changes them one at a time.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "vectors/cases/family.h"

namespace assay {

// Values of a factor that a kernel would treat alike.
struct Band {
  Integers examples;  // which cases are drawn from
  std::int64_t low = examples.front();
  std::int64_t high = examples.back();
  std::int64_t multiple = 1;
};

struct Factor {
  enum Kind {
    count,   // of something that a loop may take in blocks
    number,  // any other quantity
    choice,  // its values have names, and no order
    hidden,  // it steers the elements, and means nothing in a small case
  };

  // The first that has the value.
  std::optional<std::size_t> band_of(std::int64_t value) const;
  bool is_crossed() const { return bands.size() > 1; }
  bool can_be_set() const { return !trials.empty(); }

  std::string_view name;
  // It reads well before a number: "input height". That of a choice stands for all but the first.
  std::string_view noun;
  Kind kind;
  std::int64_t (*of)(const Case& valid);
  std::vector<Band> bands = {};
  // What a diagnosis sets it to, the plainest first. None if it follows from other factors.
  Integers trials = {};
  std::span<const std::string_view> choices = {};  // each reads well after "needs"
  // Factors of one topic tend to stand in for each other in a trigger.
  std::string_view topic = name;
  Integers in_models = {};       // rising: what it is in the layers of real models
  Integers typical = {};         // what it mostly is in a layer that libraries have a fast path for
  std::int64_t narrow_past = 0;  // the suite takes it past this, and past each smaller width
};

// One for each factor of an op.
class FactorValues {
 public:
  explicit FactorValues(const std::vector<Factor>& factors)
      : numbers(factors.size()), factors_(&factors) {}

  // `absent` stands in for a factor that the op does not have.
  std::int64_t get(std::string_view name, std::int64_t absent = 1) const;
  void set(std::string_view name, std::int64_t value);

  Integers numbers;

 private:
  const std::vector<Factor>* factors_;
};

// A shape for which optimized libraries have a routine of its own. It has each of these factors in
// the band of one of these values. A factor that the op lacks is passed over.
struct ShapeClass {
  std::string_view name;
  std::vector<std::pair<std::string_view, Integers>> needs;
};

// Factors that depend on each other, with each list of values that they can have together.
struct Joint {
  // Mostly one value stands for its whole band.
  enum Grain { bands, examples };

  std::vector<std::string_view> names;
  Grain grain;
  std::vector<Integers> values = {};
};

using Settings = std::vector<std::pair<std::string_view, std::int64_t>>;

struct Factors {
  FactorValues measure(const Case& valid) const;
  std::optional<std::size_t> position_of(std::string_view name) const;

  std::vector<Factor> all;
  std::vector<ShapeClass> shapes = {};
  std::vector<Settings> real_layers = {};  // that growing a class of shape would not reach
  std::vector<Joint> (*joints)(const OpDescriptor& op, const Factors& own) = nullptr;
  ElementType type = kI8;       // on which they are crossed in full
  std::size_t typed_input = 0;  // whose type a Draw has
  std::size_t cases = 0;        // that it takes to do so
  std::int64_t usual_work = 0;
  std::int64_t (*work)(const FactorValues& values) =
      nullptr;  // about the steps of a kernel's inner loop

  // A case with new elements, which shows an error if any can. It may be invalid.
  Case (*build)(Draw& draw, const FactorValues& values) = nullptr;
  // The same, with as much of this case's elements, scales and attributes as the values leave.
  Case (*vary)(const Case& valid, const FactorValues& values) = nullptr;
  // Else `build` draws more than elements and scales, such as the widths of a border.
  bool tell_the_whole_shape = true;
};

// Of the lists of these factors' values, those that `can_hold` takes.
Joint joint_of(const Factors& own, std::vector<std::string_view> names,
               const std::function<bool(const FactorValues& values)>& can_hold,
               Joint::Grain grain = Joint::bands);

// Whether a slip anywhere in the kernel is likely to change the output: a third of the elements
// are not clamped, they are not all equal, and an activation that has a bound reaches it.
bool would_show_an_error(const Golden& golden);

}  // namespace assay
