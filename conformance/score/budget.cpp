#include "conformance/score/budget.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <map>
#include <queue>
#include <set>
#include <utility>

#include "conformance/score/cover.h"
#include "reference/core/spelling.h"
#include "vectors/factors/coverage.h"

namespace assay {
namespace {

// A family stands for a kind of mistake, so a new one is worth more than a new rank or length.
constexpr std::uint64_t kFamilyWeight = 8;
// So much gain in combinations of factors is worth as much as a new rank or length.
constexpr std::uint64_t kGainOfATrait = 64;
constexpr std::uint64_t kScale = std::uint64_t{1} << 32;

struct Candidate {
  PendingCase pending;
  std::size_t price;
  std::vector<std::size_t> traits;  // the first is its family
  Bands bands;
};

std::vector<std::string> properties_of(const Case& test) {
  const std::string subject = text(test.op->name, "/", test.type_name());
  std::vector traits{test.id.substr(0, test.id.rfind('/')), subject};
  if (!test.op->has_answer(test)) return traits;
  for (const Feature& feature : test.op->features) {
    const auto value = static_cast<std::uint64_t>(feature.of(test));
    traits.push_back(
        text(subject, " ", feature.name, " ", value < 8 ? value : 4 + std::bit_width(value)));
  }
  for (std::size_t i = 0; i < test.attributes.schema().size(); ++i) {
    const AttributeSpec& spec = test.attributes.schema()[i];
    const AttributeValue& value = test.attributes.values()[i];
    const bool is_choice = spec.kind == AttributeKind::text && !spec.choices.empty();
    traits.push_back(
        text(subject, " ", spec.name, " ",
             is_choice ? std::get<std::string>(value) : text(value == spec.default_value)));
  }
  return traits;
}

// In integers, so that every machine chooses alike. It only ever falls as cases are chosen.
std::uint64_t worth_a_byte(const Candidate& candidate, const std::vector<std::uint64_t>& seen,
                           const Coverage* met) {
  std::uint64_t worth = met ? met->gain(candidate.bands) * (kScale / kGainOfATrait) : 0;
  for (const std::size_t trait : candidate.traits) {
    const std::uint64_t weight = trait == candidate.traits[0] ? kFamilyWeight : 1;
    worth += weight * kScale / ((seen[trait] + 1) * (seen[trait] + 1));
  }
  return worth / std::max<std::size_t>(candidate.price, 1);
}

}  // namespace

std::uint64_t parse_bytes(const std::string& size) {
  double number = 0;
  const char* end = size.data() + size.size();
  const std::string_view unit(std::from_chars(size.data(), end, number).ptr, end);
  double factor = unit.empty() || same_letters(unit, "B") ? 1 : 0;
  for (const char* suffix : {"", "B", "iB"}) {
    if (same_letters(unit, text("K", suffix))) factor = 1 << 10;
    if (same_letters(unit, text("M", suffix))) factor = 1 << 20;
  }
  if (const double bytes = number * factor; bytes >= 1 && bytes <= 1e15)
    return static_cast<std::uint64_t>(bytes);
  throw Error("--budget takes a size such as 50000, 32K or 2M, not \"" + size + "\"");
}

BudgetedCases::BudgetedCases(std::unique_ptr<CaseSource> source, std::uint64_t budget,
                             const Price& price, Allowance::OpPrice op_price)
    : source_(std::move(source)), allowance_(budget, op_price) {
  std::vector<Candidate> all;
  std::map<std::string, std::size_t> numbers;
  FaultCover cover(allowance_);
  while (std::optional<PendingCase> pending = source_->next()) {
    const Golden golden = PendingCase(*pending).build();
    const std::optional<std::size_t> bytes = price(golden);
    if (!bytes) continue;
    cover.offer(all.size(), golden, *bytes);
    Candidate& candidate =
        all.emplace_back(Candidate{std::move(*pending), *bytes, {}, bands_met_by(golden)});
    for (const std::string& trait : properties_of(golden.test))
      candidate.traits.push_back(numbers.try_emplace(trait, numbers.size()).first->second);
  }
  candidates_ = all.size();

  std::vector<std::uint64_t> seen(numbers.size());
  std::set<std::size_t> taken;
  std::map<const OpDescriptor*, Coverage> coverage;
  const auto worth_of = [&](const Candidate& candidate) {
    return worth_a_byte(candidate, seen,
                        candidate.bands == 0 ? nullptr : &coverage[candidate.pending.op]);
  };
  const auto take = [&](std::size_t position) {
    if (all[position].bands != 0) coverage[all[position].pending.op].add(all[position].bands);
    for (const std::size_t trait : all[position].traits) ++seen[trait];
    allowance_.spend(*all[position].pending.op, all[position].price);
    taken.insert(position);
  };
  std::ranges::for_each(std::move(cover).choose([&](std::size_t position) {
    return PendingCase(all[position].pending).build();
  }),
                        take);

  // The rest goes to variety, for the faults that no catalogue has.
  std::priority_queue<std::pair<std::uint64_t, std::ptrdiff_t>> best;  // the earlier of two equals
  for (std::ptrdiff_t i = 0; i < std::ssize(all); ++i) {
    if (!taken.contains(i)) best.emplace(worth_of(all[i]), -i);
  }
  while (!best.empty()) {
    const auto [earlier_worth, minus_position] = best.top();
    best.pop();
    const Candidate& candidate = all[-minus_position];
    if (!allowance_.covers(*candidate.pending.op, candidate.price)) continue;
    // A little slack, or nearly every candidate would be weighed again after each choice.
    if (const std::uint64_t worth = worth_of(candidate);
        worth < earlier_worth - earlier_worth / 8) {
      best.emplace(worth, minus_position);
      continue;
    }
    take(-minus_position);
  }
  for (const std::size_t position : taken) chosen_.push_back(std::move(all[position].pending));
}

std::optional<PendingCase> BudgetedCases::next() {
  return next_ < chosen_.size() ? std::optional(std::move(chosen_[next_++])) : std::nullopt;
}

double BudgetedCases::share_done() const {
  return chosen_.empty() ? 1 : static_cast<double>(next_) / static_cast<double>(chosen_.size());
}

}  // namespace assay
