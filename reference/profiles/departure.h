// One way in which a real implementation computes otherwise than an op's own text.
#pragma once

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <string_view>
#include <vector>

#include "reference/frame/method.h"

namespace assay::frame {

// Some ops, by name or by what they declare.
class Ops {
 public:
  Ops(std::initializer_list<std::string_view> names) : names_(names) {}
  Ops(bool (*is_one)(const Op& op)) : is_one_(is_one) {}

  bool include(const Op& op) const {
    return is_one_ ? is_one_(op) : std::ranges::count(names_, op.name) > 0;
  }

 private:
  std::vector<std::string_view> names_;
  bool (*is_one_)(const Op& op) = nullptr;
};

// A vector kernel cuts the result into stretches, and each stretch into whole blocks and a tail.
struct Blocks {
  bool include(std::size_t lane) const { return lane % stretch < stretch - stretch % size; }

  std::size_t stretch;
  std::size_t size;
};

struct Departure {
  Ops ops;
  void (*change)(Method& method);
  bool (*when)(const Case& valid) = nullptr;       // null is always
  Blocks (*only_in)(const Case& valid) = nullptr;  // null is every element

  // It decides which rules hold, so `when` gets any case that has the types of a form.
  bool changes_rules = false;
};

// A later one overrules an earlier.
using Departures = std::vector<Departure>;

template <bool Method::* choice>
void choose(Method& method) {
  method.*choice = true;
}

template <RatioRule rule>
void derive_ratios(Method& method) {
  method.ratio_rule = rule;
}

template <Rounder rounder>
void round_with(Method& method) {
  method.rounder = rounder;
}

template <LaneRule rule>
void compute_with(Method& method) {
  method.rule = rule;
}

inline void rescale_in_f32(Method& method) {
  method.ratio_rule = RatioRule::f32;
  method.rounder = Rounder::in_f32;
}

inline void rescale_in_f64(Method& method) {
  method.ratio_rule = RatioRule::f64;
  method.rounder = Rounder::in_f64;
}

template <bool in_order>
void sum_in_order(Method& method) {
  method.sums_in_order = in_order;
}

inline void skip_the_power_of_two_path(Method& method) { method.skipped_path = "power of two"; }

// The ops and the cases that departures are for.
bool computes_in_floats(const Op& op);
bool is_in_floats(const Case& typed);  // its data and its first output
bool is_i8(const Case& valid);
bool is_i16(const Case& valid);
bool has_8_bits(const Case& valid);
bool has_12_fraction_bits(const Case& valid);
bool quantizes_floats(const Case& valid);

// Arithmetic that stands in for an op's own.
Word softmax_in_f32(Lane& l);        // for 8 bits
Word times_the_reciprocal(Lane& l);  // for a QUANTIZE of floats
Word logistic_in_f32(Lane& l);       // for i8
Word logistic_in_f64(Lane& l);       // for i8
Word logistic_in_16_bits(Lane& l);   // for an i16 with 12 fraction bits
Word tanh_in_f32(Lane& l);           // for i8
Word lstm_by_series(Lane& l);        // for i8

// XNNPACK's 8-bit ADD and SUB: everywhere, or in the cases that its delegate takes.
Departures one_shift(bool is_delegated);

Departures tflm_departures();
Departures litert_departures();
Departures optimized_departures();
Departures avx2_departures();
Departures xnnpack_departures();

}  // namespace assay::frame
