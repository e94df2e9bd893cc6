// The ops that convert an element to another type, in arith and in index.
#include "reference/ir/definition.h"

namespace assay::ir {
namespace {

Term as_unsigned(Lane& l) { return resize_unsigned(l.a, l.step.width_of(l.out)); }
Term as_signed(Lane& l) { return resize_signed(l.a, l.step.width_of(l.out)); }

Term truncate(Lane& l) {
  const Term result = as_unsigned(l);
  if (l.has("nsw")) l.poison_if(differ(resize_signed(result, l.a.width()), l.a));
  if (l.has("nuw")) l.poison_if(differ(resize_unsigned(result, l.a.width()), l.a));
  return result;
}

Rounding rounding_of(const Step& s) {
  if (!s.op.property("roundingmode")) return Rounding::to_nearest_even;
  return static_cast<Rounding>(s.choice_among("roundingmode", kRoundingNames.size()));
}

Term widen_float(Lane& l) {
  const std::optional<Element> skipped =
      l.has("contract") ? l.step.before_rounding(l.a, l.out) : std::nullopt;
  if (!skipped) return l.rounded(unpack(l.a, *l.in.format));
  l.result.is_any_nan = unpack(skipped->bits, *l.out.format).is_nan;
  return skipped->bits;
}

Term narrow_float(Lane& l) {
  const Term code = l.rounded(unpack(l.a, *l.in.format), rounding_of(l.step));
  if (l.has("contract")) l.step.note_rounding(code, l.first, l.in);
  return code;
}

// The steps of a scaling, each as the op that its documents give for it.
class Scaling {
 public:
  explicit Scaling(Lane& l) : l_(l) {}

  Term converted(Term code, Scalar from, Scalar to) const {
    if (from == to) return code;
    const terms::Packed packed = pack(unpack(code, *from.format), *to.format);
    l_.poison_if(l_.step.open(OpenPoint::missing_code, packed.has_no_code));
    return flagged(packed.code, to);
  }

  Term scale_as(Scalar type) const {
    const Scalar power = Scalar::named("f8E8M0FNU").value();
    return converted(converted(l_.b, l_.step.type_of(1).element, power), power, type);
  }

  Term computed(std::string_view op, Scalar type, Term a, Term b) const {
    Lane inner{l_.step, type, type, {a}, {b}, a, b, l_.result};
    const Term code = find_definition(op)->each(inner);
    l_.result = inner.result;
    return flagged(code, type);
  }

 private:
  Term flagged(Term code, Scalar type) const {
    if (l_.has("nnan")) l_.poison_if(unpack(code, *type.format).is_nan);
    if (l_.has("ninf")) l_.poison_if(unpack(code, *type.format).is_infinite);
    return code;
  }

  Lane& l_;
};

Term scale_up(Lane& l) {
  const Scaling steps(l);
  const Term scale = steps.scale_as(l.out);
  return steps.computed("arith.mulf", l.out, steps.converted(l.a, l.in, l.out), scale);
}

Term scale_down(Lane& l) {
  const Scaling steps(l);
  const Term scaled = steps.computed("arith.divf", l.in, l.a, steps.scale_as(l.in));
  return l.rounded(unpack(scaled, *l.in.format), rounding_of(l.step));
}

template <bool is_signed>
Term from_an_integer(Lane& l) {
  return l.rounded(from_integer(l.a, is_signed));
}

template <bool is_signed>
Term to_an_integer(Lane& l) {
  const auto [value, is_out_of_range] =
      to_integer(unpack(l.a, *l.in.format), l.step.width_of(l.out), is_signed);
  l.poison_if(l.step.open(OpenPoint::conversion_range, is_out_of_range && !l.first.is_poison));
  return value;
}

Term same_bits(Lane& l) {
  if (l.first.cast_from && l.first.cast_from->second == l.out) {
    l.result = l.first.cast_from->first;
    return l.result.bits;
  }
  l.result.cast_from = l.first.cast_from;
  // Nobody says what such an f80 is worth.
  if (l.out.is_float())
    l.result.is_loose = l.result.is_loose || differ(canonical(l.a, *l.out.format), l.a);
  return l.a;
}

}  // namespace

OpDefinitions cast_ops() {
  using enum Form;
  constexpr std::string_view kSigned = "to or from index; it extends the sign, or drops high bits";
  constexpr std::string_view kUnsigned = "to or from index; it adds zeros, or drops high bits";
  return {
      {"arith.extui", "a wider integer, with zeros above", wider_integer, as_unsigned},
      {"arith.extsi", "a wider integer, with the sign extended", wider_integer, as_signed},
      {"arith.trunci", "the low bits", narrower_integer, truncate, {"overflowFlags"}},
      {"arith.index_cast", kSigned, index_cast, as_signed},
      {"arith.index_castui", kUnsigned, index_cast, as_unsigned},
      {"index.casts", kSigned, index_cast, as_signed},
      {"index.castu", kUnsigned, index_cast, as_unsigned},
      {"arith.extf", "the nearest value of a wider float", wider_float, widen_float, {"fastmath"}},
      {"arith.truncf",
       "a narrower float, in one of five roundings",
       narrower_float,
       narrow_float,
       {"fastmath", "roundingmode"}},
      {"arith.scaling_extf",
       "x0 in a wider float, times the power of two nearest to x1",
       scaled_wider,
       scale_up,
       {"fastmath"}},
      {"arith.scaling_truncf",
       "x0 over the power of two nearest to x1, in a narrower float",
       scaled_narrower,
       scale_down,
       {"fastmath", "roundingmode"}},
      {"arith.uitofp", "the float nearest to an unsigned integer", integer_to_float,
       from_an_integer<false>},
      {"arith.sitofp", "the float nearest to a signed integer", integer_to_float,
       from_an_integer<true>},
      {"arith.fptoui", "an unsigned integer, rounded toward zero", float_to_integer,
       to_an_integer<false>},
      {"arith.fptosi", "a signed integer, rounded toward zero", float_to_integer,
       to_an_integer<true>},
      {"arith.bitcast", "the same bits as another type", same_width, same_bits}};
}

}  // namespace assay::ir
