#include "tools/deriver/c_helpers.h"

#include <algorithm>
#include <array>
#include <ranges>

#include "reference/core/text.h"

namespace assay::derive {
namespace {

struct Helper {
  std::string_view key;
  std::string_view definition;
  std::string_view calls = {};  // the key of an earlier one
};

constexpr auto kHelpers = std::to_array<Helper>({
    {"rescale:either", R"(/* x * multiplier * 2^(shift - 31), rounded twice as TFLite does. */
static int32_t rescale(int32_t x, int32_t multiplier, int32_t shift) {
  const int32_t right = shift < 0 ? -shift : 0;
  const int64_t high = ((int64_t)x * (INT32_C(1) << (shift + right)) * multiplier + (1 << 30)) >> 31;
  const int64_t half = ((int64_t)1 << right) >> 1;
  return (int32_t)(high < 0 ? -((half - high) >> right) : (high + half) >> right);
})"},
    {"rescale:right",
     R"(/* x * multiplier * 2^(shift - 31), rounded twice as TFLite does. The shift is not positive. */
static int32_t rescale(int32_t x, int32_t multiplier, int32_t shift) {
  const int64_t high = ((int64_t)x * multiplier + (1 << 30)) >> 31;
  const int64_t half = ((int64_t)1 << -shift) >> 1;
  return (int32_t)(high < 0 ? -((half - high) >> -shift) : (high + half) >> -shift);
})"},
    {"high_product", R"(/* a * b / 2^31, with ties up, kept within int32. */
static int32_t high_product(int32_t a, int32_t b) {
  const int64_t high = ((int64_t)a * b + (1 << 30)) >> 31;
  return high > INT32_MAX ? INT32_MAX : (int32_t)high;
})"},
    {"magnitude", "static int32_t magnitude(int32_t x) { return x < 0 ? -x : x; }"},
    {"shift_ties_up", R"(/* x / 2^bits, to the nearest integer. */
static int64_t shift_ties_up(int64_t x, int32_t bits) {
  return bits == 0 ? x : (x >> bits) + ((x >> (bits - 1)) & 1);
})"},
    {"shift_ties_away", R"(/* x / 2^bits, to the nearest integer, with ties away from zero. */
static int64_t shift_ties_away(int64_t x, int32_t bits) {
  const int64_t mask = ((int64_t)1 << bits) - 1;
  return (x >> bits) + ((x & mask) > (mask >> 1) + (x < 0));
})"},
    {"divide_ties_away", R"(/* x / divisor, to the nearest integer, with ties away from zero. */
static int64_t divide_ties_away(int64_t x, int64_t divisor) {
  const int64_t rest = x % divisor;
  return x / divisor + (rest >= divisor - divisor / 2) - (-rest >= divisor - divisor / 2);
})"},
    {"divide_down", R"(/* x / divisor, rounded down. The divisor is positive. */
static int64_t divide_down(int64_t x, int64_t divisor) { return x / divisor - (x % divisor < 0); })"},
    {"square_root", R"(/* Without a math library. Newton's steps fall until they reach the root. */
static float square_root(float x) {
  const float zero = 0;
  if (x < 0) return x * zero / zero; /* NaN */
  if (!(x > 0) || x * 0.5F == x) return x;
  double root = x > 1 ? x : 1;
  for (double next; (next = (root + x / root) / 2) < root;) root = next;
  return (float)root;
})"},
    {"bit_length", R"(static int32_t bit_length(int64_t x) {
  int32_t bits = 0;
  for (; x > 0; x >>= 1) ++bits;
  return bits;
})"},
    {"nearest", R"(/* The nearest integer, with ties away from zero. It must fit. */
static int32_t nearest(float x) {
  const int32_t whole = (int32_t)x;
  const float fraction = x - (float)whole;
  return whole + (fraction >= 0.5F) - (fraction <= -0.5F);
})"},
    {"truncated", R"(/* Toward zero, and at most 2^61 in size. NaN gives 0. */
static int64_t truncated(double x) {
  if (x > -0x1p61 && x < 0x1p61) return (int64_t)x;
  return ((x > 0) - (x < 0)) * ((int64_t)1 << 61);
})"},
    {"round_ties_away", R"(static int64_t round_ties_away(double x) {
  const int64_t whole = truncated(x);
  const double fraction = x - (double)whole;
  return whole + (fraction >= 0.5 && fraction < 1) - (fraction <= -0.5 && fraction > -1);
})",
     "truncated"},
    {"round_ties_to_even", R"(static int64_t round_ties_to_even(double x) {
  const int64_t away = round_ties_away(x);
  const double error = (double)away - x;
  return away % 2 != 0 ? away - (error == 0.5) + (error == -0.5) : away;
})",
     "round_ties_away"},
    {"round_down", R"(static int64_t round_down(double x) {
  const int64_t whole = truncated(x);
  return whole - ((double)whole > x);
})",
     "truncated"},
    {"wide_exponential", R"(/* exp(x) - 1, without a math library. */
static double wide_exponential(double x) {
  const double ln2 = 0.6931471805599453;
  const int doublings = (int)(x / ln2);
  const double rest = x - doublings * ln2;
  double y = 0;
  for (int n = 16; n > 0; --n) y = (1 + y) * rest / n;
  for (int n = 0; n < doublings; ++n) y = 2 * y + 1;
  for (int n = 0; n > doublings; --n) y = (y - 1) / 2;
  return y;
})"},
    {"exponential", R"(static float exponential(float x) {
  if (!(x > -110.0F)) return x < 0 ? 0.0F : x;
  const double size = x < 0 ? -x : x;
  const double power = 1 + wide_exponential(size < 110 ? size : 110);
  return (float)(x < 0 ? 1 / power : power);
})",
     "wide_exponential"},
    {"exponential_minus_one", R"(static float exponential_minus_one(float x) {
  if (!(x > -110.0F)) return x < 0 ? -1.0F : x;
  return (float)wide_exponential(x < 110 ? x : 110);
})",
     "wide_exponential"},
    {"logarithm", R"(/* Without a math library. log m is 2 atanh((m - 1) / (m + 1)). */
static float logarithm(float x) {
  const float zero = 0;
  if (x <= 0) return (x == 0 ? -1 : zero) / zero;
  if (!(x < 1e39)) return x;
  double m = x;
  int exponent = 0;
  while (m > 1.5) {
    m /= 2;
    ++exponent;
  }
  while (m < 0.75) {
    m *= 2;
    --exponent;
  }
  const double t = (m - 1) / (m + 1);
  double series = 0;
  for (int odd = 15; odd > 0; odd -= 2) series = 1.0 / odd + series * t * t;
  return (float)(exponent * 0.6931471805599453 + 2 * t * series);
})"},
    {"turned_sine", R"(/* sin(x + quarters * pi / 2), without a math library. */
static float turned_sine(float x, int quarters) {
  /* 2 / pi in digits of 24 bits, whose products with a float are exact. */
  static const int32_t digits[] = {0xa2f983, 0x6e4e44, 0x1529fc, 0x2757d1, 0xf534dd, 0xc0db62, 0x95993c, 0x439041, 0xfe5163};
  if (!(x > -1e39 && x < 1e39)) return x * 0;
  double rest = 0;
  double scaled = x;
  for (int i = 0; i < 9; ++i) {
    const double part = (scaled *= 0x1p-24) * digits[i];
    if (part > 0x1p52 || part < -0x1p52) continue; /* whole turns */
    rest += part - (double)(int64_t)part;
    const int carry = (rest > 0.5) - (rest < -0.5);
    rest -= carry;
    quarters += (int)((int64_t)part & 3) + carry + 4;
  }
  rest = x == 0 ? x : rest * 1.5707963267948966;
  double series = 1;
  for (int n = 15 - quarters % 2; n > 1; n -= 2) series = 1 - series * rest * rest / (n * (n - 1));
  const double size = quarters % 2 == 1 ? series : series * rest;
  return (float)(quarters % 4 < 2 ? size : -size);
})"},
    {"sine", "static float sine(float x) { return turned_sine(x, 0); }", "turned_sine"},
    {"cosine", "static float cosine(float x) { return turned_sine(x, 1); }", "turned_sine"},
    {"float_bits", R"(static uint32_t float_bits(float x) {
  const union { float number; uint32_t bits; } both = {x};
  return both.bits;
})"},
    {"clamp", R"(static int32_t clamp(int32_t x, int32_t min, int32_t max) {
  if (x < min) x = min;
  return x > max ? max : x;
})"},
    {"clamp64", R"(static int64_t clamp64(int64_t x, int64_t min, int64_t max) {
  if (x < min) x = min;
  return x > max ? max : x;
})"},
    {"clamp_float", R"(/* NaN passes through. */
static float clamp_float(float x, float min, float max) {
  if (x < min) x = min;
  return x > max ? max : x;
})"},
});

}  // namespace

std::string helper_definitions(const std::set<std::string_view>& keys) {
  std::set<std::string_view> all = keys;
  if (all.contains("rescale:either")) all.erase("rescale:right");
  for (const Helper& helper : std::views::reverse(kHelpers)) {
    if (all.contains(helper.key) && !helper.calls.empty()) all.insert(helper.calls);
  }
  std::string lines;
  for (const Helper& helper : kHelpers) {
    if (all.contains(helper.key)) lines += text(helper.definition, "\n\n");
  }
  return lines;
}

bool is_reserved_name(std::string_view name) {
  constexpr std::array kKeywords{
      "auto",  "bool",     "break",  "case",     "char",   "const",    "continue", "default",
      "do",    "double",   "else",   "enum",     "extern", "false",    "float",    "for",
      "goto",  "if",       "inline", "int",      "long",   "register", "restrict", "return",
      "short", "signed",   "sizeof", "static",   "struct", "switch",   "true",     "typedef",
      "union", "unsigned", "void",   "volatile", "while"};
  return std::ranges::count(kKeywords, name) > 0 ||
         std::ranges::any_of(kHelpers, [&](const Helper& helper) {
           return helper.key.substr(0, helper.key.find(':')) == name;
         });
}

}  // namespace assay::derive
