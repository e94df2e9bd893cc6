// A family is a numbered series of cases aimed at one kind of mistake.
//
// Ids are public. A case depends on its seed and id alone, so a family may grow, and a new one may
// come, but what an existing number draws must not change without a new suite version.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "reference/core/op.h"
#include "reference/random/random.h"

namespace assay {

struct Draw {
  Random random;
  ElementType type;
  std::size_t number;
  const OpDescriptor* op;
  std::string_view opt_in_label = {};  // of the share

  // Takes the next digit of `number` in a mixed radix, to count through every combination.
  std::size_t digit(std::size_t radix) { return std::exchange(rest, rest / radix) % radix; }
  template <typename Range>
  auto each(const Range& choices) {
    return std::data(choices)[digit(std::size(choices))];
  }

  // Lets the first few numbers stand for a family of `count` cases. A prime step takes every digit
  // through its values.
  void spread_over(std::size_t count) { rest = number = number * 1009 % count; }

  std::size_t rest = number;
};

struct Family {
  // The smoke suite takes the first `smoke` cases.
  struct Share {
    ElementType type;
    std::size_t standard;
    std::size_t smoke;
    std::size_t exhaustive = 0;
    // For an opt-in form. `type` is then the one that its cases are first drawn in.
    std::string_view opt_in_label = {};
  };

  // Each op's families of these names have cases that take as long to make as a hundred others.
  bool is_large() const { return name == "large" || name == "real-sizes" || name == "wide-counts"; }

  std::string name;
  std::string_view catches;
  std::function<Case(Draw& draw)> make;
  std::vector<Share> shares;
  std::string_view subject = {};  // in place of the type, for an op without tensors
  bool is_from_factors = false;
  bool is_endless = false;  // a number past its share draws a case of the same kind
};

using Families = std::vector<Family>;

// The same share for each of several types.
std::vector<Family::Share> for_each_type(const std::vector<ElementType>& types,
                                         std::size_t standard, std::size_t smoke);

// OP/TYPE/FAMILY/NUMBER
std::string type_in_id(const Family::Share& share, const Family& family);
std::string case_id(const OpDescriptor& op, const Family::Share& share, const Family& family,
                    std::size_t number);

Case make_case(const OpDescriptor& op, const Family::Share& share, const Family& family,
               std::size_t number, std::uint64_t seed);

}  // namespace assay
