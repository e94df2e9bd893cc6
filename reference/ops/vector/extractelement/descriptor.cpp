#include "reference/ops/vector/extractelement/descriptor.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "reference/numeric/float_codes.h"

namespace assay::vector::extractelement {
namespace {

constexpr Rule kOperands{"vector.extractelement.C1",
                         "There is a vector, at most one position, and one output"};
constexpr Rule kRank{"vector.extractelement.C2", "The vector has rank 0 or 1"};
constexpr Rule kLength{"vector.extractelement.C3", "The vector has at least one lane"};
constexpr Rule kPositionIfRankOne{"vector.extractelement.C4",
                                  "There is a position just when the rank is 1"};
constexpr Rule kPositionType{"vector.extractelement.C5",
                             "The position is one signless integer or index"};
constexpr Rule kResultType{"vector.extractelement.C6", "The result has the type of the lanes"};

constexpr Rule kInRange{"vector.extractelement.U1",
                        "The position is below the length, or is -1 as an index"};

const Tensor* position_operand(const Case& test) {
  return test.inputs.size() > 1 && test.inputs[1] ? &*test.inputs[1] : nullptr;
}

// Its bits are zero-extended, so it is read as unsigned.
Bits position_of(const Case& valid) {
  const Tensor* position = position_operand(valid);
  return position ? position->bits(0) : 0;
}

bool is_position_type(ElementType type) {
  return type == kIndex || type == ElementType::signless(type.width());
}

std::optional<Reject> verify(const Case& test) {
  if (test.inputs.empty() || test.inputs.size() > 2 || !test.inputs[0] || test.outputs.size() > 1) {
    return reject(kOperands, "it takes a vector and perhaps a position, and gives one output");
  }
  const Tensor& source = *test.inputs[0];
  const Tensor* position = position_operand(test);
  if (source.rank() > 1) return reject(kRank, "the vector is ", source.describe_type());
  if (source.size() == 0) return reject(kLength, "the vector is ", source.describe_type());
  if ((position != nullptr) != (source.rank() == 1)) {
    return reject(kPositionIfRankOne, "a vector of rank ", source.rank(),
                  position ? " takes no position" : " needs a position");
  }
  if (position && (position->rank() != 0 || !is_position_type(position->type()))) {
    return reject(kPositionType, "the position is ", position->describe_type());
  }
  if (!test.outputs.empty() && test.outputs[0].type != source.type()) {
    return reject(kResultType, "the lanes are ", source.type().name(), " and the result is ",
                  test.outputs[0].type.name());
  }
  return std::nullopt;
}

std::string position_text(const Case& valid) {
  return ElementType::unsigned_integer(position_of(valid) > UINT64_MAX ? 128 : 64)
      .describe(position_of(valid));
}

// MLIR makes poison of -1 alone, and leaves any other position out of range undefined.
bool is_defined(const Case& verified) {
  const Bits p = position_of(verified);
  return p < verified.inputs[0]->size() || static_cast<std::uint64_t>(p) == UINT64_MAX;
}

Expectation evaluate(const Case& test, const Profile& /*profile*/, Trace* trace) {
  if (auto rejection = verify(test)) return std::move(*rejection);
  const Tensor& source = *test.inputs[0];
  if (!is_defined(test))
    return unspecified(kInRange, "the position is ", position_text(test), ", and the vector is ",
                       source.describe_type());
  const Bits p = position_of(test);
  const bool poison = p >= source.size();
  Tensor y(source.type(), {});
  if (!poison) y.set_bits(0, source.bits(static_cast<std::size_t>(p)));
  if (trace) {
    trace->note("p", position_text(test), "the position's bits, unsigned; 0 without one");
    trace->note("y", poison ? "poison" : y.describe_lane(0),
                text("lane p if p < ", source.size(), ", else poison"));
  }
  ExpectedTensor expected(std::move(y));
  if (poison) expected.allow({0, Freedom::Kind::anything});
  return expect(std::move(expected));
}

// MLIR's folder rewrites an f80 that is not canonical, and compiled code copies it.
Level level(const Case& valid) {
  const Tensor& source = *valid.inputs[0];
  const Bits p = position_of(valid);
  const bool is_rewritten = source.type().is_float() && p < source.size() &&
                            !FloatCodes<Bits>(source.type().format())
                                 .is_canonical(source.bits(static_cast<std::size_t>(p)));
  return is_rewritten ? Level::disputed : Level::core;
}

std::string describe_lane(const Case& valid, std::size_t /*lane*/) {
  const std::string source = valid.inputs[0]->describe_type();
  const Tensor* position = position_operand(valid);
  if (!position) return "the lane of " + source;
  return text("lane ", position_text(valid), " of ", source, ", given as ", position->type().name(),
              " ", position->describe_lane(0));
}

std::int64_t position_bits(const Case& valid) {
  const Tensor* position = position_operand(valid);
  return position ? position->type().width() : 0;
}

std::vector<Feature> features() {
  return {
      {"rank", "rank of the vector",
       [](const Case& test) { return static_cast<std::int64_t>(test.inputs[0]->rank()); }},
      {"length", "lanes of the vector",
       [](const Case& test) { return static_cast<std::int64_t>(test.inputs[0]->size()); }},
      {"position_bits", "width of the position; 0 without one", position_bits},
      {"top_bit", "1 if the position would be negative if it were signed",
       [](const Case& test) {
         return static_cast<std::int64_t>(position_of(test) >>
                                          std::max<std::int64_t>(position_bits(test) - 1, 0));
       }},
      {"poison", "1 if the position is -1 as an index",
       [](const Case& test) -> std::int64_t {
         return position_of(test) >= test.inputs[0]->size() ? 1 : 0;
       }},
  };
}

}  // namespace

const OpDescriptor& descriptor() {
  static const OpDescriptor op{
      .name = "vector.extractelement",
      .summary = "one lane of a 0-D or 1-D vector of any type, at an unsigned position",
      .input_roles = {"vector", "position"},
      .attributes = {},
      .rules = {kOperands, kRank, kLength, kPositionIfRankOne, kPositionType, kResultType,
                kInRange},
      .features = features(),
      .evaluate = evaluate,
      .has_answer = [](const Case& test) { return !verify(test) && is_defined(test); },
      .level = level,
      .prepare = no_parameters,
      .describe_lane = describe_lane};
  return op;
}

}  // namespace assay::vector::extractelement
