// The ops that fold a vector of integers.
#include <algorithm>

#include "reference/ir/definition.h"

namespace assay::ir {
namespace {

// The ops that the kinds of kIntegerReductions stand for.
constexpr std::array kFolds{"arith.addi",  "arith.muli",  "arith.minui",
                            "arith.minsi", "arith.maxui", "arith.maxsi",
                            "arith.andi",  "arith.ori",   "arith.xori"};

class Fold {
 public:
  explicit Fold(Step& s) : s_(s), type_(s.result_type().element) {
    const std::string* kind = s.op.property("kind");
    const Words words = kind ? read_words(*kind) : Words{};
    const auto* found = std::ranges::find(kIntegerReductions, words.size() == 1 ? words[0] : "");
    s.require(found != kIntegerReductions.end() && !type_.is_float(),
              "integers, and a `kind` for them");
    s.require(s.size() > 0 && s.type_of(0).is_vector() && s.type_of(0).element == type_ &&
                  (s.size() == 1 || (s.size() == 2 && s.type_of(1) == s.result_type())),
              "a vector, and a start of the result's type");
    each_ = find_definition(kFolds.at(found - kIntegerReductions.begin()))->each;
  }

  Element operator()(const Element& a, const Element& b) const {
    Lane l{s_, type_, type_, a, b};
    return {.bits = each_(l),
            .is_poison = a.is_poison || b.is_poison,
            .is_loose = a.is_loose || b.is_loose};
  }

 private:
  Step& s_;
  Scalar type_;
  Term (*each_)(Lane& l);
};

Results reduce(Step& s) {
  const Fold fold(s);
  s.require(s.type_of(0).shape.size() <= 1 && s.result_type().is_scalar(), "at most one axis");
  Element total = s.size() == 2 ? fold(s[1][0], s[0][0]) : s[0][0];
  for (const Element& next : std::span(s[0]).subspan(1)) total = fold(total, next);
  return {{total}};
}

Results reduce_axes(Step& s) {
  const Fold fold(s);
  const Shape& shape = s.type_of(0).shape;
  const Integers axes = s.integers("reduction_dims");
  const auto kept = [&](const Index& all) {
    Index rest;
    for (std::size_t axis = 0; axis < all.size(); ++axis) {
      if (std::ranges::count(axes, axis) == 0) rest.push_back(all[axis]);
    }
    return rest;
  };
  const Shape rest = kept(shape);
  s.require(s.size() == 2 && !shape.empty() && rest.size() + axes.size() == shape.size() &&
                s.result_type() == Type::of(s.result_type().element, rest),
            "a start and a result with the axes that are left");
  Elements totals = s[1];
  for_each_index(shape, [&](std::size_t lane, const Index& at) {
    Element& total = totals[lane_of(kept(at), rest)];
    total = fold(total, s[0][lane]);
  });
  return {totals};
}

}  // namespace

OpDefinitions reduction_ops() {
  return {own_op("vector.reduction", "the integers of a row folded into one", reduce,
                 {"kind", "fastmath"}),
          own_op("vector.multi_reduction", "integers folded along some axes, from a start",
                 reduce_axes, {"kind", "reduction_dims"})};
}

}  // namespace assay::ir
