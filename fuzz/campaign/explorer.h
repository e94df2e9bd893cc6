// Makes a campaign's cases, in rounds. A round depends on the seed, its number, the corpus and what
// the backend declares, and on no other round. So jobs and shards can take them in any way, and
// nothing grows as a campaign goes on.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "fuzz/campaign/coverage.h"
#include "reports/record/verdict.h"
#include "vectors/cases/op_generators.h"

namespace assay {

// Rounds start short, for slow backends and short campaigns, and grow so that steering has room.
struct Round {
  Round next() const;

  std::uint64_t number = 0;
  std::uint64_t first = 0;  // of its cases, in the whole campaign
  std::uint64_t size = 32;
};

class Explorer {
 public:
  struct Options {
    std::uint64_t seed;
    std::vector<const OpDescriptor*> ops;
    Profile profile;
    Gate gate;
    std::function<bool(const Case&)> is_admitted;
    bool steers = true;
    std::function<bool(const OpDescriptor&, const std::string& type)> declares =
        [](const OpDescriptor&, const std::string&) { return true; };
  };

  // Surveys the families, to learn what is common and which ops the backend takes any of.
  Explorer(Options options, const std::vector<Golden>& corpus);

  std::vector<const OpDescriptor*> ops() const;

  // `round.size` cases that gate, and a few that reach a rule.
  std::vector<Golden> cases_of(const Round& round, Branches& branches) const;

 private:
  struct Parent {
    Case test;
    Rarity::Mark rarest;
  };

  struct Source {
    const Family* family;
    const Family::Share* share;
  };

  struct Subject {
    const OpGenerators* generators;
    std::vector<Source> families = {};
    std::vector<Source> large_families = {};
    std::vector<Source> factor_families = {};
    Words left_out = {};
    std::vector<Case> corpus = {};
    std::vector<Parent> parents = {};
  };

  class Walk;

  void survey(Subject& subject);

  Options options_;
  std::vector<Subject> subjects_;
  Rarity rarity_;
};

}  // namespace assay
