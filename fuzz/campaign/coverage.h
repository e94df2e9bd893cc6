// What of the reference a case reaches: the rule that it breaks, or its traits and their pairs.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "vectors/cases/traits.h"

namespace assay {

struct Reach {
  static Reach of(const Golden& golden);

  const OpDescriptor* op;
  std::string type;
  std::string rule = {};
  TraitSet of_case = 0;
  TraitSet of_lanes = 0;
};

// How often each mark was reached. A mark is a rule, or one or two traits on one type. Marks are
// hashed, and two that collide only make each other look less rare.
class Rarity {
 public:
  using Mark = std::uint16_t;

  // Counts the case's marks, and returns the one that had been reached least often.
  Mark add(const Reach& reach);
  unsigned times(Mark mark) const { return times_[mark]; }

 private:
  std::vector<std::uint8_t> times_ = std::vector<std::uint8_t>(1 << 16);
};

// The rules and single traits that were reached, by name.
class Branches {
 public:
  void add(const Reach& reach);
  void add(const Branches& other);

  std::vector<std::string> unreached(const std::vector<const OpDescriptor*>& ops) const;

 private:
  struct Reached {
    TraitSet of_case = 0;
    TraitSet of_lanes = 0;
    std::set<std::string> rules = {};
  };

  std::map<const OpDescriptor*, Reached> ops_;
};

}  // namespace assay
