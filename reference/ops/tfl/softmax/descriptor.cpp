#include "reference/ops/tfl/softmax/descriptor.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "reference/families/int8/features.h"
#include "reference/families/int8/operands.h"
#include "reference/families/ties.h"
#include "reference/numeric/fixed_functions.h"
#include "reference/numeric/single.h"

namespace assay::tfl::softmax {
namespace {

using namespace int8;

constexpr Statement kNoScalar = "x is no scalar";
constexpr Statement kOutputScale =
    "The output has zero point -128, and a scale within 0.1% of 1/256";
constexpr Statement kBetaSign = "beta is not negative";

constexpr QuantParams kOutput{0x1p-8F, -128};

using Row = std::span<const std::int8_t>;

float beta_of(const Case& test) { return test.attributes.get<float>("beta"); }
double ratio(const Case& test) {
  return double{beta_of(test)} * double{input_of(test).scale} * 0x1p26;
}
std::int64_t row_size(const Case& valid) { return valid.inputs[0]->shape().back(); }

Row row_at(const Case& valid, std::size_t lane) {
  return lanes_of(*valid.inputs[0]).subspan(lane - lane % row_size(valid), row_size(valid));
}

Breach check(const Case& test) {
  if (Breach found = check_i8_operands(test, 1, kOutput)) return found;
  if (test.inputs[0]->rank() == 0) return breach(test, kNoScalar, "x has rank 0");
  const QuantParams y = output_of(test, kOutput);
  if (y.zero_point != kOutput.zero_point ||
      std::max(y.scale - kOutput.scale, kOutput.scale - y.scale) > 0.001F * kOutput.scale)
    return breach(test, kOutputScale, "the output has zero point ", y.zero_point, " and scale ",
                  y.scale);
  if (beta_of(test) >= 0) return std::nullopt;
  return breach(test, kBetaSign, "beta is ", beta_of(test));
}

void fixed_row(const Case& valid, std::size_t first, Tensor& y, Trace* trace) {
  const Scaling own = scaling(valid);
  const Row row = row_at(valid, first);
  const std::int8_t greatest = std::ranges::max(row);
  const Normalizer normalizer(sum_of_row(own, row));
  for (std::size_t i = 0; i < row.size(); ++i) {
    const std::int64_t e = exponential(own, row[i] - greatest);
    if (trace_of(trace, first + i)) {
      trace->note("m, e", text(own.multiplier.significand, ", ", own.multiplier.exponent),
                  "beta * sx * 2^26 as m * 2^(e - 31)");
      trace->note("cutoff", own.cutoff, "-floor(31 * 2^26 / 2^e)");
      trace->note("d", row[i] - greatest, "x - the row's greatest");
      trace->note("E", e, "EXP(H(d * 2^e, m)), or 0 below the cutoff");
    }
    y.set_integer(first + i, normalizer.lane(e, trace_of(trace, first + i)));
  }
}

void float_row(const Case& valid, std::size_t first, Tensor& y, Trace* trace) {
  const Row row = row_at(valid, first);
  const std::int8_t greatest = std::ranges::max(row);
  const auto exponential_of = [&](std::int8_t x) {
    return x == greatest ? 1
                         : single_exponential(input_of(valid).scale * beta_of(valid) *
                                              static_cast<float>(x - greatest));
  };
  float sum = 0;
  for (const std::int8_t x : row) sum += exponential_of(x);
  const float reciprocal = 1 / (sum * output_of(valid, kOutput).scale);
  for (std::size_t i = 0; i < row.size(); ++i) {
    y.set_integer(first + i, std::min<std::int64_t>(
                                 127, round_half_away(exponential_of(row[i]) * reciprocal) - 128));
    if (!trace_of(trace, first + i)) continue;
    trace->note("d", row[i] - greatest, "x - the row's greatest");
    trace->note("E", exponential_of(row[i]), "exp(sx * beta * d), in f32");
    trace->note("sum", sum, "of the row's E, in f32");
    trace->note("y", y.integer(first + i),
                "min(127, E * (1 / (sum * so)) - 128), ties away from zero");
  }
}

Expectation evaluate(const Case& test, const Profile& profile, Trace* trace) {
  if (Breach found = check(test)) return *found;
  const auto fill_row =
      profile.choices.has_float_softmax || profile.choices.is_optimized ? float_row : fixed_row;
  Tensor y = blank_result(test.inputs[0]->shape(), output_of(test, kOutput));
  for (std::size_t first = 0; first < y.size(); first += row_size(test))
    fill_row(test, first, y, trace);
  return expect(ExpectedTensor(std::move(y)));
}

Level level(const Case& valid) {
  if (is_flattened(valid)) return Level::disputed;
  return usual_level(valid, valid.inputs[0]->shape(),
                     output_of(valid, kOutput).scale != kOutput.scale);
}

std::optional<Prepared> prepare(const Case& valid, const Profile& /*profile*/) {
  const Scaling own = scaling(valid);
  const auto lanes = static_cast<std::int64_t>(valid.inputs[0]->size());
  return Prepared{{"multiplier", {own.multiplier.significand}},
                  {"shift", {own.multiplier.exponent}},
                  {"diff_min", {own.cutoff}},
                  {"rows", {lanes == 0 ? 0 : lanes / row_size(valid)}},
                  {"row_size", {row_size(valid)}}};
}

std::string describe_lane(const Case& valid, std::size_t lane) {
  constexpr std::size_t kMostShown = 8;
  const Row row = row_at(valid, lane);
  return text(valid.inputs[0]->integer(lane), " in ",
              row.size() <= kMostShown ? text(Integers(row.begin(), row.end()))
                                       : text("a row of ", row.size()),
              " at scale ", input_of(valid).scale,
              beta_of(valid) == 1 ? "" : text(", beta ", beta_of(valid)));
}

}  // namespace

Scaling scaling(const Case& valid) {
  const Multiplier<std::int64_t> multiplier =
      encode_multiplier(std::clamp<double>(ratio(valid), 1, INT32_MAX));
  return {multiplier, -((std::int64_t{31} << 26) >> multiplier.exponent)};
}

bool is_flattened(const Case& valid) { return ratio(valid) <= 1; }

std::int64_t exponential(const Scaling& own, std::int64_t difference) {
  if (difference < own.cutoff) return 0;
  return fixed_exponential(
      high_product(difference << own.multiplier.exponent, own.multiplier.significand));
}

std::uint64_t sum_of_row(const Scaling& own, Row row) {
  const std::int8_t greatest = std::ranges::max(row);
  std::uint64_t sum = 0;
  for (const std::int8_t x : row)
    sum += rounding_shift<std::int64_t>(exponential(own, x - greatest), 12);
  return sum;
}

Normalizer::Normalizer(std::uint64_t sum)
    : sum_(sum),
      bits_(static_cast<std::int64_t>(std::bit_width(sum))),
      reciprocal_(
          fixed_reciprocal(static_cast<std::int64_t>(sum << (64 - bits_) >> 32) + INT32_MIN)) {}

std::int64_t Normalizer::lane(std::int64_t e, Trace* trace) const {
  const std::int64_t share = high_product(reciprocal_, e);
  const std::int64_t y = std::min<std::int64_t>(127, rounding_shift(share, bits_ + 3) - 128);
  if (trace) {
    trace->note("sum", sum_, text("of the row's E / 2^12; it has L = ", bits_, " bits"));
    trace->note("V", reciprocal_, "REC(sum * 2^(32 - L) - 2^31)");
    trace->note("share", share, "H(V, E)");
    trace->note(
        "y", y,
        text("min(127, share / 2^(L + 3) - 128), ties away from zero", tie_mark(share, bits_ + 3)));
  }
  return y;
}

const OpDescriptor& descriptor() {
  constexpr std::string_view kName = "tfl.softmax";
  static const OpDescriptor op{
      .name = kName,
      .summary = "softmax over the last axis, in fixed point: i8",
      .input_roles = {"x"},
      .attributes = {{"beta", AttributeKind::real, 1.0F}},
      .rules = list_rules(kName, {kOperands, kNoScalar, kOutputScale, kRetired, kBetaSign},
                          {kTypes, kScales, kRetired}),
      .features = {kRank<shape_of_first_input>,
                   kElements<shape_of_first_input>,
                   {"row_size", "the last extent", row_size}},
      .profile_mixes = {"float-softmax"},
      .evaluate = evaluate,
      .has_answer = [](const Case& test) { return !check(test); },
      .level = level,
      .prepare = prepare,
      .describe_lane = describe_lane};
  return op;
}

}  // namespace assay::tfl::softmax
