// The pools differ only in their fold. None requantizes: the output's scale serves only to
// place the activation's bounds.
#include "reference/frame/frame.h"
#include "reference/patterns/pooling.h"
#include "reference/patterns/window.h"

namespace assay::tfl::pools {
using namespace frame;
namespace {

constexpr Input x{0, "x"};  // [B, H, W, C]
constexpr Output y{0, "y", declared_or_inherited};

Word mean(Lane& l) {
  const Word total = step("sum", sum(l.each(x)));
  const Word unclamped =
      step("unclamped", called("", "mean", round_divide(total, l.count(), Rounds::ties_away)));
  return clamp(unclamped, l.activation());
}

Word maximum(Lane& l) {
  const Word unclamped = step("unclamped", greatest(l.each(x)));
  return clamp(unclamped, l.activation());
}

Word mean_in_floats(Lane& l) {
  const Word total = step("sum", sum(l.each(x)));
  return clamp(step("unclamped", fdiv(total, to_float(l.count(), kF32))), l.activation());
}

// The two zeros are equal, so either may be the greatest.
Word maximum_in_floats(Lane& l) {
  const Word has_minus_zero = greatest(l.each(x) == std::int64_t{1} << 31);
  l.either_sign_if(has_minus_zero && is_zero(greatest(l.each(x))));
  return maximum(l);
}

Word root_mean_square(Lane& l) {
  const Word total = step("sum", sum(fmul(l.each(x), l.each(x))));
  return clamp(step("unclamped", fsqrt(fdiv(total, to_float(l.count(), kF32)))), l.activation());
}

constexpr Condition kRankFour{
    "x has rank 4", [](const Case& c) { return unless(c[x].rank() == 4, "x is ", c[x].shape()); }};

// TFLite Micro refuses that. It subtracts in f32, and compares in f64.
bool changes_quantization(const Case& c) {
  const QuantParams from = input_of(c);
  const QuantParams to = output_of(c);
  return from.zero_point != to.zero_point ||
         double{std::max(from.scale - to.scale, to.scale - from.scale)} > 1e-6;
}

Op pool(std::string_view name, std::string_view summary, std::string_view builtin, int code,
        LaneRule rule, LaneRule in_floats) {
  const std::vector<ParameterSpec> filter{
      {"filter_h", "The filter's height",
       [](const Case& c) { return Integers{window_of(c).rows.filter}; }},
      {"filter_w", "The filter's width",
       [](const Case& c) { return Integers{window_of(c).columns.filter}; }}};
  return {
      .name = name,
      .summary = summary,
      .inputs = {x},
      .outputs = {y},
      .attributes = window_attributes({"filter_h", "filter_w"}),
      .builtin = {{builtin,
                   code,
                   "Pool2DOptions",
                   5,
                   {{"padding"},
                    {"stride_w"},
                    {"stride_h"},
                    {"filter_w", "filter_width"},
                    {"filter_h", "filter_height"},
                    kActivationOption},
                   version_by_type<>}},
      .rules = {{"C1", kOperands},
                {"U1", kTypes},
                {"U2", kScales},
                {"C2", kRankFour},
                {"C3", kPositiveWindow},
                {"C4", kNoNegativeSize},
                {"U3", kBoundsFit},
                {"U7", kFinite}},
      .pattern = pooling(),
      .forms = {{{q8, q8}, rule},
                {{qu8, qu8}, rule, {}, "ui8"},
                {{f32, f32}, in_floats, {}, "f32"},
                {{q16, q16}, rule, {}, "i16"}},
      .caveats =
          {kWideWindow,
           {Level::extended,
            "the output's zero point is not that of x, or their scales differ by more than 10^-6",
            changes_quantization}},
      .features = concatenate({kElements, kActivation}, window_features()),
      .parameters =
          concatenate(std::vector{kActivationMin, kActivationMax}, window_parameters(), filter),
      .can_be_prepared = has_narrow_window,
      .is_tuned = true};
}

}  // namespace

Op average() {
  Op own = pool("tfl.average_pool_2d", "the mean of each window: i8, ui8, i16, f32",
                "AVERAGE_POOL_2D", 1, mean, mean_in_floats);
  own.harmless = {{"unclamped-in-16-bits", "a mean lies between its terms"}};
  return own;
}

Op largest() {
  return pool("tfl.max_pool_2d", "the greatest element of each window: i8, ui8, i16, f32",
              "MAX_POOL_2D", 17, maximum, maximum_in_floats);
}

Op euclidean() {
  Op own = pool("tfl.l2_pool_2d", "the root of the mean square of each window: f32", "L2_POOL_2D",
                12, nullptr, nullptr);
  own.forms = {{{f32, f32}, root_mean_square}};
  own.rules = {{"C1", kOperands},       {"U1", kTypes},          {"C2", kRankFour},
               {"C3", kPositiveWindow}, {"C4", kNoNegativeSize}, {"U2", kFinite}};
  own.caveats = {kWideWindow};
  own.is_tuned = false;
  own.harmless = {{"y-no-floor", "a root is never negative"}};
  return own;
}

}  // namespace assay::tfl::pools

namespace assay::tfl::average_pool_2d {
frame::Op declare() { return pools::average(); }
}  // namespace assay::tfl::average_pool_2d

namespace assay::tfl::max_pool_2d {
frame::Op declare() { return pools::largest(); }
}  // namespace assay::tfl::max_pool_2d

namespace assay::tfl::l2_pool_2d {
frame::Op declare() { return pools::euclidean(); }
}  // namespace assay::tfl::l2_pool_2d
