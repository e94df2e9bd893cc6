#include "fuzz/campaign/explorer.h"

#include <algorithm>
#include <utility>

#include "fuzz/mutate/mutate.h"
#include "reference/core/error.h"
#include "reference/patterns/broadcast.h"
#include "vectors/cases/edits.h"
#include "vectors/cases/generators.h"

namespace assay {
namespace {

constexpr std::uint64_t kRoundsOfASize = 48;
constexpr std::uint64_t kLongestRound = 2048;
constexpr std::uint64_t kArbitraryInASurvey = 200;
constexpr std::size_t kLargestParent = 256;  // lanes
constexpr std::uint64_t kOneOfALargeFamilyIn = 300;
constexpr std::uint64_t kOneFromFactorsIn = 8;
constexpr std::uint64_t kOneLargeIn = 100;  // of those that turn out large by chance
constexpr int kMostDraws = 200;

// Broadcasting can make a large result from small inputs.
bool is_large(const Case& test) {
  if (test.input_lanes() > kSmallCase) return true;
  if (!test.op->is_elementwise || !test.input(0) || !test.input(1)) return false;
  const auto shape = frame::broadcast_shape(test.input(0)->shape(), test.input(1)->shape());
  return shape && element_count(*shape) > kSmallCase;
}

// An empty result can have any other extents at no cost, far past what a runtime's shapes or loops
// are made for.
bool is_vast(const ExpectedTensor& result) {
  Shape others = result.tensor().shape();
  std::erase(others, 0);
  return element_count(others) > kMaxTensorBytes;
}

// Making cases of these would be most of the work, and for nothing. None, if that would leave none.
Words undeclared_types(const OpGenerators& own, const Explorer::Options& options) {
  Words types;
  bool declares_any = false;
  for (const Family& family : own.families) {
    for (const Family::Share& share : family.shares) {
      const std::string type = type_in_id(share, family);
      if (options.declares(*own.op, type)) {
        declares_any = true;
      } else if (std::ranges::count(types, type) == 0) {
        types.push_back(type);
      }
    }
  }
  if (!declares_any) types.clear();
  return types;
}

}  // namespace

Round Round::next() const {
  const bool grows = (number + 1) % kRoundsOfASize == 0 && size < kLongestRound;
  return {number + 1, first + size, grows ? 2 * size : size};
}

class Explorer::Walk {
 public:
  Walk(const Explorer& explorer, const Round& round, Branches& branches)
      : explorer_(explorer),
        options_(explorer.options_),
        branches_(branches),
        random_(options_.seed, text("round ", round.number)),
        rarity_(explorer.rarity_),
        found_(explorer.subjects_.size()) {}

  void add_case(std::uint64_t number) {
    const std::size_t subject = number % explorer_.subjects_.size();
    const std::vector<Source>& large = explorer_.subjects_[subject].large_families;
    const std::vector<Source>& crossed = explorer_.subjects_[subject].factor_families;
    for (int draws = 0; draws < kMostDraws; ++draws) {
      try {
        const bool wants_large = !large.empty() && random_.one_in(kOneOfALargeFamilyIn);
        const bool wants_factors =
            !crossed.empty() && draws == 0 && random_.one_in(kOneFromFactorsIn);
        Case test = wants_large || wants_factors ? draw_from(wants_large ? large : crossed, subject)
                                                 : draw(subject);
        if (!wants_large && !wants_factors && is_large(test) && !random_.one_in(kOneLargeIn))
          continue;
        if (offer(std::move(test), subject, text(number), draws)) return;
      } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a mutation passed a limit
      }
    }
    offer(random_.pick(explorer_.subjects_[subject].parents).test, subject, text(number), 0);
  }

  std::vector<Golden> take() && { return std::move(cases_); }

 private:
  // The rarest of a few, so that what little reaches is what gets varied.
  const Case& parent(std::size_t position) {
    const Subject& subject = explorer_.subjects_[position];
    if (!subject.corpus.empty() && random_.one_in(3))
      return subject.corpus[random_.below(subject.corpus.size())];
    const Parent* best = nullptr;
    for (int tries = options_.steers ? 4 : 1; tries > 0; --tries) {
      const bool is_recent = !found_[position].empty() && random_.one_in(2);
      const std::vector<Parent>& pool = is_recent ? found_[position] : subject.parents;
      const Parent& one = pool[random_.below(pool.size())];
      if (!best || rarity_.times(one.rarest) < rarity_.times(best->rarest)) best = &one;
    }
    return best->test;
  }

  Case draw(std::size_t position) {
    const Subject& subject = explorer_.subjects_[position];
    const std::uint64_t kind = random_.below(10);
    if (kind < 4) {
      Case test = parent(position);
      for (int times = random_.pick({1, 1, 2, 3}); times > 0; --times)
        test = mutate(random_, std::move(test));
      return test;
    }
    if (kind < 7 || subject.families.empty())
      return subject.generators->arbitrary(random_, subject.left_out);
    return draw_from(subject.families, position);
  }

  Case draw_from(const std::vector<Source>& sources, std::size_t position) {
    const Subject& subject = explorer_.subjects_[position];
    const auto [family, share] = random_.pick(sources);
    const std::size_t number =
        random_.below(share->standard) + (family->is_endless ? family->shares[0].standard : 0);
    return make_case(*subject.generators->op, *share, *family, number, random_.next());
  }

  // Returns whether it was taken as one that counts.
  bool offer(Case test, std::size_t subject, const std::string& name, int draws) {
    if (test.sweep || !options_.is_admitted(test)) return false;
    Golden golden = make_golden(std::move(test), options_.profile);
    const auto* outputs = std::get_if<ExpectedOutputs>(&golden.expected);
    if (outputs && std::ranges::any_of(*outputs, is_vast)) return false;
    const Reach reach = Reach::of(golden);
    const bool counts =
        options_.gate.holds(golden.level) && !std::holds_alternative<Unspecified>(golden.expected);
    golden.test.id = text(reach.op->name, "/", reach.type, "/fuzz/", options_.seed, "-", name,
                          counts ? "" : text("-", draws));
    if (!counts && reach.rule.empty()) {
      // Its answer does not gate, but a crash on it does.
      cases_.push_back(std::move(golden));
      return false;
    }
    if (!counts && !rules_.insert(reach.rule).second) return false;

    branches_.add(reach);
    const Rarity::Mark rarest = rarity_.add(reach);
    if (counts && options_.steers && rarity_.times(rarest) <= 2 &&
        golden.test.input_lanes() <= kLargestParent) {
      found_[subject].push_back({golden.test, rarest});
    }
    cases_.push_back(std::move(golden));
    return counts;
  }

  const Explorer& explorer_;
  const Options& options_;
  Branches& branches_;
  Random random_;
  Rarity rarity_;
  std::vector<std::vector<Parent>> found_;  // by subject, in this round
  std::set<std::string> rules_;
  std::vector<Golden> cases_;
};

Explorer::Explorer(Options options, const std::vector<Golden>& corpus)
    : options_(std::move(options)) {
  for (const OpDescriptor* op : options_.ops) {
    Subject subject{&generators_of(*op)};
    survey(subject);
    for (const Golden& entry : corpus) {
      if (entry.test.op == op && !entry.test.sweep && entry.test.input_lanes() <= kSmallCase)
        subject.corpus.push_back(entry.test);
    }
    if (!subject.parents.empty()) subjects_.push_back(std::move(subject));
  }
}

void Explorer::survey(Subject& subject) {
  const auto look_at = [&](Case test) {
    if (test.sweep || test.input_lanes() > kLargestParent || !options_.is_admitted(test)) return;
    Golden golden = make_golden(std::move(test), options_.profile);
    const Reach reach = Reach::of(golden);
    if (!reach.rule.empty() || !options_.gate.holds(golden.level)) return;
    const Rarity::Mark rarest = rarity_.add(reach);
    if (rarity_.times(rarest) == 1 || subject.parents.empty())
      subject.parents.push_back({std::move(golden.test), rarest});
  };
  const OpGenerators& generators = *subject.generators;
  subject.left_out = undeclared_types(generators, options_);
  for (const Family& family : generators.families) {
    for (const Family::Share& share : family.shares) {
      if (share.standard == 0 ||
          std::ranges::count(subject.left_out, type_in_id(share, family)) > 0)
        continue;
      if (family.is_large() || family.is_from_factors) {
        (family.is_large() ? subject.large_families : subject.factor_families)
            .push_back({&family, &share});
        continue;
      }
      // The seed is fixed, so that every campaign draws on the same families.
      Case test = make_case(*generators.op, share, family, 0, 0);
      if (test.sweep || is_large(test)) continue;
      subject.families.push_back({&family, &share});
      look_at(std::move(test));
    }
  }
  Random random(options_.seed, generators.op->name);
  for (std::uint64_t i = 0; i < kArbitraryInASurvey; ++i)
    look_at(generators.arbitrary(random, subject.left_out));
}

std::vector<const OpDescriptor*> Explorer::ops() const {
  std::vector<const OpDescriptor*> taken;
  for (const Subject& subject : subjects_) taken.push_back(subject.generators->op);
  return taken;
}

std::vector<Golden> Explorer::cases_of(const Round& round, Branches& branches) const {
  Walk walk(*this, round, branches);
  for (std::uint64_t i = 0; i < round.size; ++i) walk.add_case(round.first + i);
  return std::move(walk).take();
}

}  // namespace assay
