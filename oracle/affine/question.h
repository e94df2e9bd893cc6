// Whether two maps differ at a point where both have a value, put in normal form.
#pragma once

#include <optional>
#include <vector>

#include "oracle/affine/normal_form.h"
#include "reference/affine/evaluate.h"

namespace assay::affine {

struct Question {
  // Throws NormalForm::TooLarge.
  Question(const Map& left, const Map& right, bool records);

  bool has_empty_domain() const;
  bool is_closed() const;  // the two sides have one form
  bool is_pure() const;

  const Map& lhs;
  const Map& rhs;
  NormalForm form;
  std::vector<Polynomial> lhs_forms;
  std::vector<Polynomial> rhs_forms;
};

// Tries a fixed series of points: small ones, and ones near the constants of the maps.
std::optional<Point> sample_for_difference(const Map& lhs, const Map& rhs);

struct IslAnswer {
  bool is_decided = false;
  std::optional<Point> difference = {};
};

// For a pure question, which it decides unless the work runs out.
IslAnswer decide_with_isl(const Question& question, unsigned work);

}  // namespace assay::affine
