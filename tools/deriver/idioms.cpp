#include "tools/deriver/idioms.h"

#include <algorithm>

#include "reference/lane/intervals.h"

namespace assay::derive {
using namespace frame;
namespace {

// A node behind its names, or nothing once a test has failed.
class Match {
 public:
  Match(const Program& program, NodeId id) : program_(&program), id_(id) {}

  explicit operator bool() const { return id_ != kNoNode; }
  bool operator==(const Match& other) const { return *this && other && &node() == &other.node(); }

  NodeId id() const { return id_; }
  Match operator[](std::size_t i) const { return {*program_, *this ? node().of.at(i) : kNoNode}; }

  Match as(Operation operation) const { return when(*this && node().operation == operation); }
  Match shifted(Rounds rounds) const {
    return when(as(Operation::round_shift) && node().rounds == rounds);
  }
  bool is(Value number) const { return as(Operation::constant) && node().value == number; }

  // The x of -x, and the x of max(x, 0).
  Match negated() const { return as(Operation::subtract)[0].is(0) ? (*this)[1] : when(false); }
  Match at_least_zero() const {
    const Match less = as(Operation::select)[0].as(Operation::less);
    return less[1].is(0) && (*this)[1].is(0) && (*this)[2] == less[0] ? less[0] : when(false);
  }

  // The a * b of a * b / 2^31, with ties up.
  Match high_half_of() const {
    return shifted(Rounds::ties_up)[1].is(31) ? (*this)[0].as(Operation::multiply) : when(false);
  }

 private:
  const Node& node() const { return (*program_)[program_->behind(id_)]; }
  Match when(bool holds) const { return {*program_, holds ? id_ : kNoNode}; }

  const Program* program_;
  NodeId id_;
};

std::optional<Idiom> as_rescale(const Match& last) {
  const Match product = last.shifted(Rounds::ties_away)[0].high_half_of();
  const Match multiplier = product[1].as(Operation::parameter);
  if (!multiplier) return std::nullopt;
  if (const Match shift = last[1].negated().as(Operation::parameter))
    return Idiom{"rescale:right", {product[0].id(), multiplier.id(), shift.id()}};
  const Match shift = last[1].at_least_zero().negated();
  const Match widened = product[0].as(Operation::multiply);
  const Match power = widened[1].as(Operation::shift_left);
  if (!power[0].is(1) || power[1].at_least_zero() != shift) return std::nullopt;
  return Idiom{"rescale:either", {widened[0].id(), multiplier.id(), shift.id()}};
}

std::optional<Idiom> as_high_product(const Match& last) {
  const Match product = last.as(Operation::clamp)[0].high_half_of();
  if (!product || !last[1].is(INT32_MIN) || !last[2].is(INT32_MAX)) return std::nullopt;
  return Idiom{"high_product", {product[0].id(), product[1].id()}};
}

std::optional<Idiom> as_magnitude(const Match& last) {
  const Match less = last.as(Operation::select)[0].as(Operation::less);
  if (less[1].negated() != less[0] || last[1] != less[1] || last[2] != less[0]) return std::nullopt;
  return Idiom{"magnitude", {less[0].id()}};
}

}  // namespace

std::optional<Idiom> idiom_at(const Program& program, NodeId id,
                              const std::vector<Interval>& intervals) {
  const auto is_int32 = [&](NodeId one) { return range_of(kI32).contains(intervals[one]); };
  if (program[id].is_alias() || !is_int32(id)) return std::nullopt;
  for (const auto recognize : {as_rescale, as_high_product, as_magnitude}) {
    std::optional<Idiom> found = recognize({program, id});
    if (found && std::ranges::all_of(found->arguments, is_int32)) return found;
  }
  return std::nullopt;
}

std::vector<NodeId> int32_factors_at(const Program& program, NodeId id) {
  return as_high_product({program, id}).value_or(Idiom{}).arguments;
}

}  // namespace assay::derive
