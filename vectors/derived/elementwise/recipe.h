// The parts of a case of an elementwise op, and ways to draw them.
#pragma once

#include <array>
#include <string_view>

#include "reference/frame/frame.h"
#include "reference/interpreter/interpreter.h"
#include "vectors/cases/family.h"

namespace assay::elementwise {
using namespace frame;

inline constexpr std::array<std::string_view, 4> kActivations{"NONE", "RELU", "RELU_N1_TO_1",
                                                              "RELU6"};
inline constexpr std::array kEveryType{kI8, kUI8, kI16, kF32, kI32, kI64};

inline bool is_quantized(ElementType type) { return type == kI8 || type == kUI8 || type == kI16; }

// The op's form for the type that is on no path of its own.
const Form& usual_form(const OpDescriptor& op, ElementType type);

// Whether the op's rules leave no choice of the output's scale.
bool has_a_fixed_output(const OpDescriptor& op, ElementType type);
// Whether they leave none of b's either.
bool has_one_scale_for_all(const OpDescriptor& op, ElementType type);

// They are drawn as for a sum. An op that multiplies its operands gets b's scale over a's size.
struct Scales {
  QuantParams a;
  QuantParams b;
  QuantParams y;
};

// An op with one input takes a, in the shape of the result.
struct Operands {
  Bits a;
  Bits b;
};

struct Recipe {
  // Lanes are drawn by ordinary_value.
  Case make(Random& random) const;

  // Lane i of both operands comes from lanes(i); an operand with fewer lanes keeps the first.
  template <typename Lanes>
  Case make_from(Lanes lanes) const {
    Case test = blank();
    Tensor& a = *test.inputs[0];
    Tensor& b = *test.inputs.back();
    for (std::size_t lane = 0; lane < std::max(a.size(), b.size()); ++lane) {
      const Operands pair = lanes(lane);
      if (lane < b.size()) b.set_bits(lane, pair.b);
      if (lane < a.size()) a.set_bits(lane, pair.a);
    }
    mend(test);
    return test;
  }

  Case blank() const;
  void set_length(std::int64_t length) { a_shape = b_shape = {length}; }

  const OpDescriptor* op;
  ElementType type;
  Shape a_shape = {};
  Shape b_shape = {};
  Scales scales = {};  // for a quantized type
  std::string_view activation = "NONE";
  bool pot_scale_int16 = false;
};

// One row, at scales like a real model's. No activation two times in three.
Recipe ordinary_recipe(Draw& draw);

// Mostly short, but often long enough for a vector body and a tail.
std::int64_t ordinary_length(Random& random);

// Makes one operand a single value in one case of three, as kernels have a path for that.
void sometimes_scalar(Random& random, Recipe& recipe);

// Never NaN or infinite. Under an activation, mostly near its bounds.
Bits ordinary_value(Random& random, const Recipe& recipe);

std::int64_t near_a_limit(Random& random, ElementType type);

// Three scales with random zero points.
Scales with_zero_points(Random& random, ElementType type, std::array<float, 3> scales);
Scales model_scales(Random& random, ElementType type);
Scales power_of_two_scales(Random& random, ElementType type);
Scales decimal_scales(Random& random, ElementType type);
// For i16 with pot_scale_int16: the output's, and one input's `shift` places below it.
Scales shifted_scales(Random& random, std::int64_t shift);

}  // namespace assay::elementwise
