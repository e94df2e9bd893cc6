#include "reference/frame/frame.h"
#include "reference/numeric/float_codes.h"
#include "reference/patterns/gather.h"

namespace assay::vector::extractelement {
using namespace frame;
namespace {

constexpr Input source{0, "vector"};
constexpr Input position{1, "position", Input::optional};
constexpr Output y{0, "y", [](const Case&, const MaybeQuantized&) { return MaybeQuantized(); }};

// Its bits are zero-extended, so it is read as unsigned.
Bits place(const Case& c) { return c.has(position) ? c[position].bits(0) : 0; }
bool is_poison(const Case& c) { return place(c) >= c[source].size(); }

std::string place_text(const Case& c) {
  return ElementType::unsigned_integer(place(c) > UINT64_MAX ? 128 : 64).describe(place(c));
}

Movement movement(const Case& c, std::size_t /*output*/) {
  if (!c.has(position)) return {};
  return {{}, {{is_poison(c) ? kOutside : static_cast<std::int64_t>(place(c)), 1, 1}}};
}

std::string notation(const Case& c) {
  if (!c.has(position)) return c[source].describe_type();
  return text("position ", place_text(c), " of ", c[source].describe_type(), ", given as ",
              c[position].type().name(), " ", c[position].describe_lane(0));
}

void draw_position(Random& random, Case& c) {
  c.inputs.resize(1);
  if (c[source].rank() > 0)
    c.inputs.emplace_back(
        constant_of({static_cast<std::int64_t>(random.below(c[source].size()))}, {}));
}

Word extracted(Lane& l) {
  l.poison_if(!l.has_element_of(source));
  return l[source];
}

constexpr Condition kRankBelowTwo{"The vector has rank 0 or 1", [](const Case& c) {
                                    return unless(c[source].rank() <= 1, "the vector is ",
                                                  c[source].describe_type());
                                  }};

constexpr Condition kLength{"The vector has at least one element", [](const Case& c) {
                              return unless(c[source].size() > 0, "the vector is ",
                                            c[source].describe_type());
                            }};

constexpr Condition kPositionIfRankOne{
    "There is a position just when the rank is 1", [](const Case& c) {
      return unless(c.has(position) == (c[source].rank() == 1), "a vector of rank ",
                    c[source].rank(), c.has(position) ? " takes no position" : " needs a position");
    }};

constexpr Condition kPositionType{
    "The position is one signless integer or index", [](const Case& c) -> Breach {
      if (!c.has(position)) return std::nullopt;
      const ElementType type = c[position].type();
      return unless(c[position].rank() == 0 &&
                        (type == kIndex || type == ElementType::signless(type.width())),
                    "the position is ", c[position].describe_type());
    }};

// MLIR makes poison of -1 alone, and leaves any other position out of range undefined.
constexpr Condition kInRange{
    "The position is below the length, or is -1 as an index", [](const Case& c) {
      return unless(!is_poison(c) || static_cast<std::uint64_t>(place(c)) == UINT64_MAX,
                    "the position is ", place_text(c), ", and the vector is ",
                    c[source].describe_type());
    }};

bool takes_an_odd_f80(const Case& c) {
  const ElementType type = c[source].type();
  return type.is_float() && !is_poison(c) &&
         !FloatCodes<Bits>(type.format())
              .is_canonical(c[source].bits(static_cast<std::size_t>(place(c))));
}

int position_bits(const Case& c) { return c.has(position) ? c[position].type().width() : 0; }
bool has_top_bit(const Case& c) { return place(c) >> std::max(position_bits(c) - 1, 0) != 0; }

}  // namespace

Op declare() {
  return {
      .name = "vector.extractelement",
      .summary = "one element of a 0-D or 1-D vector of any type, at an unsigned position",
      .inputs = {source, position},
      .outputs = {y},
      .rules = {{"C1", kOperands},
                {"C2", kRankBelowTwo},
                {"C3", kLength},
                {"C4", kPositionIfRankOne},
                {"C5", kPositionType},
                {"C6", kTypes},
                {"U1", kInRange}},
      .pattern = gather({movement, notation, draw_position}),
      .forms = {{{any_type, any_type, any_type}, extracted}},
      .caveats = {{Level::disputed,
                   "the element is an f80 that is not canonical, which MLIR's folder rewrites and "
                   "compiled code copies",
                   takes_an_odd_f80}},
      .features = {
          {"rank", "The rank of the vector",
           [](const Case& c) { return std::ssize(c[source].shape()); }},
          {"length", "The number of elements in the vector",
           [](const Case& c) { return static_cast<std::int64_t>(c[source].size()); }},
          {"position_bits", "The width of the position; 0 without one", number<position_bits>},
          {"top_bit", "1 if the position would be negative if it were signed", number<has_top_bit>},
          {"poison", "1 if the position is -1 as an index", number<is_poison>}}};
}

}  // namespace assay::vector::extractelement
