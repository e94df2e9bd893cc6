#include "reference/profiles/profiles.h"

#include <algorithm>
#include <array>

#include "reference/core/concatenate.h"
#include "reference/core/spelling.h"

namespace assay {
namespace frame {
namespace {

// The lists of departures that profiles are made of, in the order in which they apply. A choice
// that is named overrules what an implementation does.
enum Part : std::uint8_t {
  tflm,
  litert,
  optimized,
  avx2,
  xnnpack,
  flush_subnormals,
  strict_nan,
  keep_infinities,
  shift_ties_up,
  single_rounding,
  float_rescale,
  f64_rescale,
  f32_ratios,
  f32_product,
  f64_ratios,
  float_softmax,
  no_power_of_two,
  shared_shift,
  kParts,
};

bool has_parameter(const Op& op, std::string_view name) {
  return std::ranges::count(op.parameters, name, &ParameterSpec::name) > 0;
}

bool rescales(const Op& op) {
  return has_parameter(op, "output_offset") &&
         (has_parameter(op, "multiplier") || has_parameter(op, "multipliers") ||
          has_parameter(op, "output_multiplier"));
}

// ADD and SUB rescale three times, and no kernel does that in floats.
bool rescales_once(const Op& op) { return rescales(op) && !has_parameter(op, "input1_multiplier"); }

bool clamps_floats(const Op& op) {
  return computes_in_floats(op) && has_parameter(op, "activation_min");
}

Departures departures_of(Part part) {
  switch (part) {
    case tflm: return tflm_departures();
    case litert: return litert_departures();
    case optimized: return optimized_departures();
    case avx2: return avx2_departures();
    case xnnpack: return xnnpack_departures();
    case flush_subnormals:
      return {{computes_in_floats, choose<&Method::flushes_subnormals>, is_in_floats}};
    case strict_nan: return {{computes_in_floats, choose<&Method::limits_nan_payloads>}};
    case keep_infinities: return {{clamps_floats, choose<&Method::keeps_infinities>}};
    case shift_ties_up:
      return {{rescales_once, round_with<Rounder::ties_up>},
              {{"tfl.add"}, round_with<Rounder::ties_up>}};
    case single_rounding: return {{rescales, round_with<Rounder::once>}};
    case float_rescale:
      return {{rescales_once, rescale_in_f32},
              {{"tfl.max_pool_2d"}, choose<&Method::rounds_bounds_to_even>}};
    case f64_rescale: return {{rescales_once, rescale_in_f64}};
    case f32_ratios: return {{rescales, derive_ratios<RatioRule::f32>}};
    case f32_product: return {{rescales_once, derive_ratios<RatioRule::f32_product>}};
    case f64_ratios: return {{rescales_once, derive_ratios<RatioRule::f64>}};
    case float_softmax: return {{{"tfl.softmax"}, compute_with<softmax_in_f32>, has_8_bits}};
    case no_power_of_two:
      return {{.ops = {"tfl.add", "tfl.sub"},
               .change = skip_the_power_of_two_path,
               .changes_rules = true}};
    case shared_shift: return one_shift(/*is_delegated=*/false);
    case kParts: break;
  }
  return {};
}

template <typename... Parts>
constexpr std::uint64_t bits(Parts... parts) {
  return (0 | ... | (std::uint64_t{1} << parts));
}

template <typename Visit>
void for_each_departure(std::uint64_t parts, const Op& op, Visit visit) {
  static const auto lists = [] {
    std::array<Departures, kParts> all;
    for (std::size_t part = 0; part < all.size(); ++part)
      all[part] = departures_of(static_cast<Part>(part));
    return all;
  }();
  for (std::size_t part = 0; parts >> part != 0; ++part) {
    if ((parts & bits(part)) == 0) continue;
    for (const Departure& departure : lists[part]) {
      if (departure.ops.include(op)) visit(departure);
    }
  }
}

using enum NamedProfile::Kind;

constexpr std::array kProfiles{
    NamedProfile{"tflite", implementation,
                 "TFLite's reference kernels: multipliers derived in float64, products rounded "
                 "twice; IEEE floats",
                 0},
    NamedProfile{"flush-subnormals", choice,
                 "subnormal operands and results are zeros of their sign, as on Helium",
                 bits(flush_subnormals)},
    NamedProfile{"strict-nan", choice, "a computed NaN must have a payload that LLVM allows",
                 bits(strict_nan)},
    NamedProfile{"tflm", implementation,
                 "TFLite Micro: SUB, ABS and the RELUs divide their scales in float32, and MUL in "
                 "float64; ADD and SUB "
                 "have no power-of-two path; floats are summed in order",
                 bits(tflm)},
    NamedProfile{"tflm-single-rounding", implementation,
                 "tflm built for single rounding: each product is rounded once, and ties go up",
                 bits(tflm, single_rounding)},
    NamedProfile{"tflite-optimized", implementation,
                 "TFLite's vector kernels on x86: ties of a shift go up, softmax is in float32, "
                 "and whole blocks of 16 in an i16 SUB truncate their products",
                 bits(optimized, avx2)},
    NamedProfile{"litert", implementation,
                 "LiteRT's reference kernels: most ratios are in float64, "
                 "FULLY_CONNECTED rescales in float64, an i8 LOGISTIC or TANH is in float32, "
                 "an i8 LSTM takes series, and i16 levels are ordered without their scales; floats "
                 "are summed in order",
                 bits(litert)},
    NamedProfile{"litert-optimized", implementation,
                 "tflite-optimized as LiteRT has it on PyPI: no AVX2, and every ratio in float64",
                 bits(litert, optimized)},
    NamedProfile{
        "xnnpack", implementation,
        "the XNNPACK delegate: 8-bit ADD and SUB round once, with ties up; products and sums are "
        "rescaled in float32; f32 keeps infinities and flushes subnormals; the rest is "
        "tflite-optimized",
        bits(optimized, avx2, xnnpack)},
    NamedProfile{"xnnpack-without-avx2", implementation,
                 "xnnpack as LiteRT has it on PyPI: the rest is litert-optimized",
                 bits(litert, optimized, xnnpack)},
    NamedProfile{"single-rounding", choice,
                 "each product is rounded once, and ties go up, not away from zero",
                 bits(single_rounding)},
    NamedProfile{"shift-ties-up", choice,
                 "the shift after the product sends ties up, not away from zero",
                 bits(shift_ties_up)},
    NamedProfile{"float-rescale", choice,
                 "a sum is multiplied by its ratio in float32, and ties go to even",
                 bits(float_rescale)},
    NamedProfile{"f64-rescale", choice,
                 "a sum is multiplied by its ratio in float64, and ties go away from zero",
                 bits(f64_rescale)},
    NamedProfile{"f32-ratios", choice, "scales are divided in float32, not float64",
                 bits(f32_ratios)},
    NamedProfile{"f32-product", choice,
                 "two scales are multiplied in float32, then divided in float64",
                 bits(f32_product)},
    NamedProfile{"f64-ratios", choice, "scales are multiplied and divided in float64",
                 bits(f64_ratios)},
    NamedProfile{"float-softmax", choice, "softmax takes its exponentials and their sum in float32",
                 bits(float_softmax)},
    NamedProfile{"no-power-of-two", choice,
                 "pot_scale_int16 is ignored, so i16 always takes the general path",
                 bits(no_power_of_two)},
    NamedProfile{"one-shift", choice,
                 "8-bit operands get 21-bit multipliers that share one shift, with ties up; "
                 "bounds round to even",
                 bits(shared_shift)},
    NamedProfile{"keep-infinities", choice,
                 "a missing activation bound is infinite, not the largest finite value",
                 bits(keep_infinities)},
};

// Every way to take at most one choice from each group, and at least one in all, joined by "+".
std::vector<std::string> mixes_of(const Op& op, const std::vector<std::vector<Part>>& groups) {
  std::vector<std::string> mixes;
  for (const std::vector<Part>& group : groups) {
    const std::vector<std::string> before = mixes;
    for (const Part part : group) {
      bool bears_on_it = false;
      for_each_departure(bits(part), op, [&](const Departure&) { bears_on_it = true; });
      if (!bears_on_it) continue;
      const std::string_view name =
          std::ranges::find(kProfiles, bits(part), &NamedProfile::parts)->name;
      mixes.emplace_back(name);
      for (std::string mix : before) mixes.push_back(mix.append("+").append(name));
    }
  }
  return mixes;
}

}  // namespace

Method method_for_rules(const Case& typed, const Profile& profile) {
  Method method;
  for_each_departure(profile.parts, op_of(typed), [&](const Departure& one) {
    if (one.changes_rules && (!one.when || one.when(typed))) one.change(method);
  });
  return method;
}

Methods methods_for(const Case& valid, const Profile& profile) {
  Methods all;
  for_each_departure(profile.parts, op_of(valid), [&](const Departure& one) {
    if (one.when && !one.when(valid)) return;
    one.change(all.in_blocks);
    if (one.only_in) {
      all.blocks = one.only_in(valid);
    } else {
      one.change(all.usual);
    }
  });
  return all;
}

// A choice about floats never meets one about quantized values in the same element.
std::vector<std::string> mixes_for(const Op& op) {
  return concatenate(mixes_of(op, {{flush_subnormals}, {strict_nan}, {keep_infinities}}),
                     mixes_of(op, {{single_rounding, shift_ties_up},
                                   {f32_ratios, f32_product, f64_ratios},
                                   {no_power_of_two},
                                   {shared_shift}}),
                     mixes_of(op, {{float_rescale, f64_rescale, float_softmax}}));
}

}  // namespace frame

std::span<const NamedProfile> all_profiles() { return frame::kProfiles; }

Profile find_profile(std::string_view names) {
  Profile profile{.name = ""};
  for (std::size_t start = 0; start <= names.size();) {
    const std::size_t end = std::min(names.find_first_of("+,", start), names.size());
    const NamedProfile& part =
        find_named("profile", frame::kProfiles, names.substr(start, end - start));
    profile.parts |= part.parts;
    profile.name.append(start == 0 ? "" : "+").append(part.name);
    start = end + 1;
  }
  return profile;
}

}  // namespace assay
