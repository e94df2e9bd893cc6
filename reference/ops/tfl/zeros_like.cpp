#include "reference/frame/frame.h"
#include "reference/patterns/indexed.h"

namespace assay::tfl::zeros_like {
using namespace frame;
namespace {

constexpr Input x{0, "x"};
constexpr Output y{0, "y", declared_or_inherited};

Word real_zero(Lane& l) { return l.offset("output_offset", y); }
Word zero(Lane& l) { return l.output_type() == kF32 ? l.real_constant(0) : l[x] * 0; }

Reading reading(const Case& c) { return {c[x].shape()}; }

std::string notation(const Case& c) {
  return text("real zeros in the shape of ", c[x].describe_type());
}

void leave_as_it_is(Random& /*random*/, Case& /*c*/) {}

}  // namespace

Op declare() {
  constexpr std::string_view kWhy = "all elements of the result are the same";
  return {
      .name = "tfl.zeros_like",
      .summary = "real zeros in the shape of x: i8, f32, i32, i64",
      .inputs = {x},
      .outputs = {y},
      .builtin = {{"ZEROS_LIKE", 93, "ZerosLikeOptions", 67}},
      .rules = {{"C1", kOperands}, {"U1", kTypes}, {"U2", kScales}},
      .pattern = indexed({reading, notation, leave_as_it_is, /*reads_its_data=*/false}),
      .forms = {{{q8, q8}, real_zero}, {{f32, f32}, zero}, {{i32, i32}, zero}, {{i64, i64}, zero}},
      .features = {kRank, kElements},
      .parameters = {kOutputOffset},
      .harmless = {{"short-index", kWhy}, {"first-row", kWhy}, {"short-row", kWhy}}};
}

}  // namespace assay::tfl::zeros_like
