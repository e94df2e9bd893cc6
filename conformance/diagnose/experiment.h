// Finds out what a failure needs, by changing one thing at a time and asking the backend again.
#pragma once

#include <functional>
#include <vector>

#include "conformance/diagnose/conditions.h"
#include "conformance/diagnose/retester.h"

namespace assay {

struct Findings {
  void add(Findings other);

  Observations seen;
  std::vector<Verdict::Evidence> failed;  // a sample of the variants that did
  bool is_robust = false;                 // it fails on other elements and scales too
  bool is_ever_gross = false;
};

class Experiment {
 public:
  // Whether a variant's failure is of the kind under study. Else it shows nothing.
  using IsAlike = std::function<bool(Verdict& failed)>;

  // A thrifty one asks far less, for a backend on which each failure takes long.
  Experiment(Retester& retester, const Verdict::Evidence& example, IsAlike is_alike,
             bool is_thrifty);

  // `like` is the failure as it was found, whose elements may matter.
  Findings vary_each_factor(const Case& like) &&;

  // Looks for failures that break one of the conditions and keep the others, around these cases.
  Findings challenge(const std::vector<Constraint>& conditions,
                     const std::vector<const Case*>& starts, std::uint64_t seed) &&;

 private:
  enum class Result { fails, passes, unknown };

  Result ask(const Case& test);
  // With its own data and with new.
  Result ask_thoroughly(const Case& test);
  Result try_settings(std::size_t factor, const Settings& settings);
  bool has_the_wrong_element(const Case& test) const;
  void weigh_new_data();
  // The passing value nearest to the example's, if there is one.
  std::optional<std::int64_t> vary(std::size_t position);
  void trade(const std::vector<std::pair<std::size_t, std::int64_t>>& passing);

  Retester& retester_;
  const Verdict::Evidence& example_;
  const Case& base_;
  const Factors& factors_;
  IsAlike is_alike_;
  bool is_thrifty_;
  FactorValues own_;
  FactorValues like_;
  Random random_{0, "experiment"};
  Findings findings_;
  int new_tries_ = 0;
  std::size_t lanes_ = 0;
  std::size_t sampled_ = 0;
};

}  // namespace assay
