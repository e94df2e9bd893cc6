// What terms mean: their values at one point, or at many points at once.
#pragma once

#include <functional>
#include <optional>

#include "reference/terms/term.h"

namespace assay::terms {

// A value for some variables. The others are 0.
using Assignment = std::map<TermId, Number>;

// For a node whose operands are constants.
Term fold(Graph& graph, const Node& node);

// The values of terms at one point, each computed when it is first needed.
class Valuation {
 public:
  explicit Valuation(const Assignment& point) : known_(point.begin(), point.end()) {}

  Number operator()(Term term);
  bool holds(Term truth) { return (*this)(truth) != 0; }

 private:
  std::unordered_map<TermId, Number> known_;
};

// Evaluates one truth at many points.
class Trial {
 public:
  // Gives a variable's values at the points from `first` on. One of more than 128 bits gets them
  // with the sign extended, and a narrower one their low bits.
  using Points = std::function<void(std::size_t variable, std::uint64_t first, std::span<Bits>)>;

  explicit Trial(Term truth);

  const std::vector<Term>& variables() const { return variables_; }
  const std::vector<TermId>& cone() const { return cone_; }
  // Of one point, in operations on machine words.
  std::uint64_t cost() const;

  std::optional<Assignment> first_where_false(std::uint64_t count, const Points& points) const;

 private:
  template <typename W>
  std::optional<std::uint64_t> search(std::uint64_t count, const Points& points) const;

  Graph& graph_;
  std::vector<TermId> cone_;
  std::vector<Term> variables_;
  int widest_ = 0;
};

}  // namespace assay::terms
