#include "reference/frame/frame.h"
#include "reference/patterns/elementwise.h"

namespace assay::tfl::div {
using namespace frame;
namespace {

constexpr Input a{0, "a"};
constexpr Input b{1, "b"};
constexpr Output y{0, "y"};

Word real(Lane& l) { return clamp(step("quotient", fdiv(l[a], l[b])), l.activation()); }

int version(const Case& c) {
  return c.has(b) && c[a].shape() != c[b].shape() && std::max(c[a].rank(), c[b].rank()) > 4 ? 2 : 1;
}

}  // namespace

Op declare() {
  return {.name = "tfl.div",
          .summary = "a / b with broadcasting and a fused activation: f32",
          .inputs = {a, b},
          .outputs = {y},
          .attributes = {activation_attribute()},
          .builtin = {{"DIV", 42, "DivOptions", 29, {kActivationOption}, {}, nullptr, version}},
          .rules = {{"C1", kOperands}, {"U1", kTypes}, {"C2", kShapesBroadcast}},
          .pattern = elementwise(),
          .forms = {{{f32, f32, f32}, real}},
          .features = binary_features(),
          .parameters = {kActivationMin, kActivationMax}};
}

}  // namespace assay::tfl::div
