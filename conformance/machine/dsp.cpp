// The DSP extension. Each model takes the instruction's source registers in their order.
#include "conformance/machine/arithmetic.h"
#include "conformance/machine/builtins.h"

namespace assay::machine {
namespace {

constexpr int kWord = 32;
constexpr int kBottom = 0;
constexpr int kTop = 1;

Term product_of_halves(const Call& call, int first, int second) {
  const Term a = call[0].lane(first, 16).as_signed();
  return a * call[1].lane(second, 16).as_signed();
}

// Where it is given, the third register is added.
Bits accumulated(const Call& call, const Term& products) {
  if (call.arguments.size() == 2) return {products, kWord};
  return {call[2].up_to_wrapping() + products, call[2].width()};
}

Model multiply_halves(int first, int second) {
  return
      [=](const Call& call) { return accumulated(call, product_of_halves(call, first, second)); };
}

Model multiply_both(bool exchanges) {
  return [=](const Call& call) {
    const Term bottom = product_of_halves(call, kBottom, exchanges ? kTop : kBottom);
    return accumulated(call, bottom + product_of_halves(call, kTop, exchanges ? kBottom : kTop));
  };
}

Model high_word(bool rounds) {
  return [=](const Call& call) {
    const Term a = call[0].as_signed();
    const Term product = a * call[1].as_signed();
    return accumulated(call, (product + (rounds ? exact::power_of_two(31) : 0)) >> kWord);
  };
}

// With two registers, the first is added.
Model extend_bytes(bool is_unsigned) {
  return [=](const Call& call) {
    return each_lane({kWord, 2}, [&](int i) {
      const Term byte = number_in(call.arguments.back().lane(2 * i, 8), is_unsigned);
      return Bits(call.arguments.size() == 1 ? byte : byte + call[0].lane(i, 16).up_to_wrapping(),
                  16);
    });
  };
}

Model in_parallel(int width, int sign, bool saturates) {
  return [=](const Call& call) {
    std::array<Term, 4> flags;
    Bits result = each_lane({kWord, kWord / width}, [&](int i) {
      const Term a = call[0].lane(i, width).as_signed();
      const Term b = call[1].lane(i, width).as_signed() * sign;
      if (saturates) return saturated(a + b, width);
      std::fill_n(flags.begin() + i * width / 8, width / 8, !less(a, -b));
      return Bits(a + b, width);
    });
    if (!saturates) call.state.greater_or_equal = flags;
    return result;
  };
}

Bits select_bytes(const Call& call) {
  if (!call.state.greater_or_equal) throw Unmodelled{"uses sel with flags that are not known"};
  const std::array<Term, 4>& flags = *call.state.greater_or_equal;
  const int width = flags[0].is(flags[1]) && flags[2].is(flags[3]) ? 16 : 8;
  return each_lane({kWord, kWord / width}, [&](int i) {
    return select(flags.at(i * width / 8), call[0].lane(i, width), call[1].lane(i, width));
  });
}

Model saturate_to_bits(bool is_unsigned, int lanes) {
  return [=](const Call& call) {
    const auto bits = static_cast<int>(call.number(1));
    const Interval range =
        is_unsigned ? Interval{0, exact::power_of_two(bits) - 1} : exact::signed_range(bits);
    return each_lane({kWord, lanes}, [&](int i) {
      return Bits(clamp(call[0].lane(i, kWord / lanes).as_signed(), range), kWord / lanes);
    });
  };
}

}  // namespace

const Models& dsp_models() {
  static const Models models{
      {"smulbb", multiply_halves(kBottom, kBottom)},
      {"smulbt", multiply_halves(kBottom, kTop)},
      {"smultb", multiply_halves(kTop, kBottom)},
      {"smultt", multiply_halves(kTop, kTop)},
      {"smlabb", multiply_halves(kBottom, kBottom)},
      {"smlabt", multiply_halves(kBottom, kTop)},
      {"smlatb", multiply_halves(kTop, kBottom)},
      {"smlatt", multiply_halves(kTop, kTop)},
      {"smuad", multiply_both(false)},
      {"smuadx", multiply_both(true)},
      {"smlad", multiply_both(false)},
      {"smladx", multiply_both(true)},
      {"smlald", multiply_both(false)},
      {"smmul", high_word(false)},
      {"smmulr", high_word(true)},
      {"smmla", high_word(false)},
      {"smmlar", high_word(true)},
      {"sxtb16", extend_bytes(false)},
      {"uxtb16", extend_bytes(true)},
      {"sxtab16", extend_bytes(false)},
      {"uxtab16", extend_bytes(true)},
      {"sadd8", in_parallel(8, 1, false)},
      {"ssub8", in_parallel(8, -1, false)},
      {"sadd16", in_parallel(16, 1, false)},
      {"ssub16", in_parallel(16, -1, false)},
      {"qadd8", in_parallel(8, 1, true)},
      {"qsub8", in_parallel(8, -1, true)},
      {"qadd16", in_parallel(16, 1, true)},
      {"qsub16", in_parallel(16, -1, true)},
      {"qadd", in_parallel(kWord, 1, true)},
      {"qsub", in_parallel(kWord, -1, true)},
      {"sel", select_bytes},
      {"ssat", saturate_to_bits(false, 1)},
      {"usat", saturate_to_bits(true, 1)},
      {"ssat16", saturate_to_bits(false, 2)},
      {"pkhbt", [](const Call& call) { return call[1].with(0, call[0].slice(0, 16)); }},
      {"pkhtb", [](const Call& call) { return call[0].with(0, call[1].slice(0, 16)); }}};
  return models;
}

}  // namespace assay::machine
