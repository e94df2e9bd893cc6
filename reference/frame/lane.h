// What an op's arithmetic reads: its operands' elements, and the parameters of the case.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "reference/frame/activation.h"
#include "reference/frame/method.h"
#include "reference/frame/op.h"
#include "reference/lane/word.h"

namespace assay::frame {

// One scale, or one for each output channel.
struct Scale {
  std::vector<float> values;
};

// s1 s2 / so. It is not worked out at once, since runtimes differ in where they round it.
struct Ratio {
  double at(std::size_t channel, RatioRule rule) const;

  float s1;
  std::vector<float> s2 = {1};
  float so = 1;
  std::int64_t terms = 1;  // of a mean. Kernels divide the multiplier by it, and not the ratio
};

Ratio operator*(const Scale& one, Scale many);
Ratio operator/(Ratio product, const Scale& one);
Ratio operator/(const Scale& dividend, const Scale& divisor);

double ratio_of(float s1, float s2, float so, RatioRule rule);

// The names of a multiplier's two parameters, and what to put before those of its steps.
struct Names {
  std::string_view multiplier;
  std::string_view shift;
  std::string_view result = {};
  std::string_view whose = {};  // "input" or "output", where an op rescales more than once
};

// A ratio, as a kernel has it: multiplier * 2^(shift - 31).
struct Rescaler {
  Word multiplier;
  Word shift;
  Word ratio;  // a float, where the rounder takes one
  Rounder rounder;
  bool is_below_one;
  Names names;
};

// x times the ratio, as an integer.
Word rescale(Word x, const Rescaler& by);

// Kernels keep a sum of 16-bit products in 64 bits, and count on its fitting this type. They cut
// the multiplier to 16 bits, and round once.
inline constexpr ElementType kWideSum = ElementType::signless(48);
Word rescale_wide(Word x, const Rescaler& by);

// The level of the op's output that lies so many steps from its zero point, within its type.
Word saturated_level(Lane& l, Word steps);

// A program, and what else was worked out on the way to it.
struct Recording {
  Program program;
  std::vector<double> ratios = {};
  std::vector<Trace::Step> notes = {};
};

class Lane {
 public:
  // Notes are kept only for a traced element.
  Lane(const Layout& layout, const Form& form, const Method& method, const Output& output,
       Recording& recording, std::optional<std::size_t> traced);

  const Case& test;

  // The input's element; 0 where it has none here, or is absent.
  Word operator[](const Input& input);
  Word has_element_of(const Input& input);

  // For a fold: the input's element in each term, and how many terms there are.
  Word each(const Input& input);
  Word count();
  Word position();  // of each term among them, from 0

  // For an op whose outputs have arithmetic of their own.
  bool gives(const Output& output) const { return output.position == output_.position; }

  ElementType output_type() const { return type_of(test, form_, output_); }

  // `range` holds for every case that takes the same operations.
  Word parameter(std::string_view name, std::int64_t value, Interval range);
  Word real_parameter(std::string_view name, float value);
  Word real_constant(float value);

  // One for each index of an axis of the output. Floats are given as their bits.
  Word parameters_along(std::size_t axis, Known all, ElementType type = kExact);
  // One that the arithmetic has recorded before.
  Word parameter(std::string_view name);

  // Minus the zero point of an input, or the zero point of the output. With a scale for each index
  // of an axis, the tensor has the output's shape.
  Word offset(std::string_view name, const Input& input);
  Word offset(std::string_view name, const Output& output);
  Word scale_parameter(std::string_view name, const MaybeQuantized& quantization);

  Scale scale(const Input& input) const { return {test[input].quantization->scales}; }
  Scale scale(const Output& output) const { return {{output_of(test, output.position).scale}}; }

  Rescaler multiplier(const Names& names, const Ratio& ratio, RatioRule rule);

  // For a ratio that the op's rules keep below 1.
  Rescaler fraction(const Names& names, const Ratio& ratio, RatioRule rule);

  // One for each index of the output's last axis.
  Rescaler multipliers(const Names& names, const Ratio& ratio, RatioRule rule);

  // The parameters activation_min and activation_max.
  Bounds activation();
  Bounds bounds(const Activation& activation);

  // Where the truth holds, any bits are right; or either sign is.
  void poison_if(Word truth);
  void either_sign_if(Word truth) { program_.either_sign = truth.id_in(program_); }

  // This result is right too.
  void or_else(Word result) { program_.alternative = result.id_in(program_); }

  template <typename Value>
  void note(std::string_view name, const Value& value, std::string_view formula) {
    if (traced_) recording_.notes.push_back({std::string(name), text(value), std::string(formula)});
  }

 private:
  Word known(Known parameter, ElementType type = kExact);
  Word leaf(Operation operation, const Input& input, Scope scope);
  Word zero_points(std::string_view name, const MaybeQuantized& quantization, const Slot& slot,
                   int sign);
  Rescaler rescaler(const Names& names, const Ratio& ratio, RatioRule rule, std::size_t channels,
                    bool is_below_one);

  const Layout& layout_;
  const Form& form_;
  const Method& method_;
  const Output& output_;
  Recording& recording_;
  Program& program_;
  std::optional<std::size_t> traced_;
};

// Runs the form's rule for one output of the case.
Recording record(const Layout& layout, const Form& form, const Method& method,
                 std::size_t output = 0, std::optional<std::size_t> traced = std::nullopt);

// The same by the default method.
Recording record(const Layout& layout, std::size_t output = 0);

}  // namespace assay::frame
