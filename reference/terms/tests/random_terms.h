// Random terms, each with its value at one point as plain integer arithmetic gives it.
#pragma once

#include "reference/random/random.h"
#include "reference/terms/evaluate.h"

namespace assay::terms {

class RandomTerms {
 public:
  struct Known {
    Term term;
    Number value;
  };

  RandomTerms(std::uint64_t seed, std::vector<int> widths)
      : random_(seed, "terms"), widths_(std::move(widths)) {}

  int any_width() { return random_.pick(widths_); }

  Known any(int width, int depth) {
    std::vector<Known>& earlier = made_[width];
    if (!earlier.empty() && random_.one_in(depth == 0 ? 2 : 5)) return random_.pick(earlier);
    Known made = depth == 0 ? leaf(width) : inner(width, depth - 1);
    made.value &= all_ones(width);
    return made_[width].emplace_back(made);
  }

  Graph graph;
  Assignment point;

 private:
  Known leaf(int width) {
    const Number any = (Number(random_.next()) << 90) + random_.next();
    const Number value =
        random_.pick<Number>({0, 1, -1, 2, 7, Number(1) << (width - 1), any}) & all_ones(width);
    if (random_.one_in(2)) return {graph.constant(width, value), value};
    const Term variable = graph.variable(width);
    point[variable.id()] = value;
    return {variable, value};
  }

  Known reshaped(int width, int depth) {
    if (width > 1 && random_.one_in(3)) {
      const auto low_width = static_cast<int>(random_.between(1, width - 1));
      const Known high = any(width - low_width, depth);
      const Known low = any(low_width, depth);
      return {concatenate(high.term, low.term), (high.value << low_width) + low.value};
    }
    const int from = any_width();
    const Known x = any(from, depth);
    if (from > width) {
      const auto low = static_cast<int>(random_.one_in(2) ? 0 : random_.between(0, from - width));
      return {extract(x.term, low, width), x.value >> low};
    }
    if (random_.one_in(2)) return {resize_unsigned(x.term, width), x.value};
    return {resize_signed(x.term, width), as_signed(x.value, from)};
  }

  Known inner(int width, int depth) {
    if (random_.one_in(3)) return reshaped(width, depth);
    const bool compares = width == 1 && random_.one_in(2);
    const int own = compares ? any_width() : width;
    const Known a = any(own, depth);
    const Known b = any(own, random_.one_in(2) ? 0 : depth);
    if (!compares && random_.one_in(8)) {
      const Known truth = any(1, depth);
      return {select(truth.term, a.term, b.term), truth.value != 0 ? a.value : b.value};
    }
    const auto between = [&](Kind first, Kind last) {
      return static_cast<Kind>(random_.between(static_cast<int>(first), static_cast<int>(last)));
    };
    const Kind kind = compares ? between(Kind::equal, Kind::signed_less)
                               : between(Kind::add, Kind::signed_shift_right);
    return {binary(kind, a.term, b.term), plainly(kind, a.value, b.value, own)};
  }

  static Number floored(const Number& x, const Number& y) {
    Number quotient;
    mpz_fdiv_q(quotient.get_mpz_t(), x.get_mpz_t(), y.get_mpz_t());
    return quotient;
  }

  static Number plainly(Kind kind, const Number& a, const Number& b, int width) {
    using enum Kind;
    const Number x = as_signed(a, width);
    const Number y = as_signed(b, width);
    const auto count = b < width ? b.get_ui() : width;
    const bool has_no_quotient = kind >= floor_quotient ? y <= 0 : b == 0;
    if (divides(kind) && has_no_quotient)
      return kind == unsigned_quotient || kind == signed_quotient || kind == floor_quotient ? 0 : a;
    switch (kind) {
      case add: return a + b;
      case subtract: return a - b;
      case multiply: return a * b;
      case unsigned_quotient: return a / b;
      case unsigned_remainder: return a % b;
      case signed_quotient: return x / y;
      case signed_remainder: return x % y;
      case floor_quotient: return floored(x, y);
      case floor_remainder: return x - y * floored(x, y);
      case bit_and: return a & b;
      case bit_or: return a | b;
      case bit_xor: return a ^ b;
      case shift_left: return a << count;
      case shift_right: return a >> count;
      case signed_shift_right: return x >> count;
      case equal: return a == b;
      case unsigned_less: return a < b;
      default: return x < y;
    }
  }

  Random random_;
  std::vector<int> widths_;
  std::map<int, std::vector<Known>> made_;
};

}  // namespace assay::terms
