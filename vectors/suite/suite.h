#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "vectors/cases/generators.h"
#include "vectors/format/case_source.h"

namespace assay {

// Rises when an existing id comes to stand for another case. New ids leave it alone.
inline constexpr int kSuiteVersion = 2;

struct Suite {
  std::string_view name;
  std::string_view summary;
  std::size_t Family::Share::* count;
  bool has_picks = false;   // the ids of smoke.txt
  bool has_factors = true;  // the families that come from them
};

inline constexpr std::array kSuites{
    Suite{"smoke", "tiny, and the cases that meet the most combinations of factors",
          &Family::Share::smoke, true},
    Suite{"standard", "the default: all cases of every family", &Family::Share::standard},
    Suite{"exhaustive", "sweeps: every pair of each float type of 16 bits or fewer",
          &Family::Share::exhaustive},
    Suite{"tiny", "a few small cases of each family, and one for each fault that they miss",
          &Family::Share::smoke, true, false},
};

// Throws Error, with the nearest spelling, if there is none.
const Suite& find_suite(std::string_view name);

// Builds only the cases that are selected.
class SuiteCases final : public CaseSource {
 public:
  SuiteCases(const Suite& suite, Selection selection, std::uint64_t seed, Profile profile);

  std::optional<PendingCase> next() override;
  double share_done() const override;

  // Before the selection's globs apply.
  std::size_t size() const { return size_; }

 private:
  struct Series {
    const OpDescriptor* op;
    const Family* family;
    const Family::Share* share;
    std::size_t first;
    std::size_t count;
  };

  void add_series(const Suite& suite, const OpDescriptor& op, const Family& family,
                  const Family::Share& share);

  Selection selection_;
  std::uint64_t seed_;
  Profile profile_;
  std::vector<Series> series_;
  std::size_t size_ = 0;
  std::size_t current_ = 0;
  std::size_t number_ = 0;
  std::size_t visited_ = 0;
};

// The case of any suite with this id.
std::optional<Golden> suite_case(const std::string& id, std::uint64_t seed, const Profile& profile);

}  // namespace assay
