// The traits of a declared op's cases, from its operands, attributes and pattern.
#include <algorithm>
#include <utility>

#include "reference/frame/frame.h"
#include "reference/patterns/gather.h"
#include "reference/patterns/weighted_sum.h"
#include "vectors/derived/derived.h"
#include "vectors/derived/operand_kinds.h"

namespace assay::derived {
using namespace frame;
namespace {

struct CaseTrait {
  std::string phrase;
  std::function<bool(const Case& valid, const Layout& layout)> holds;
  bool is_incidental = false;
};

bool has_attribute(const Op& op, std::string_view name) {
  return std::ranges::count(op.attributes, name, &AttributeSpec::name) > 0;
}

bool has_zero_point(const MaybeQuantized& own) {
  return own && std::ranges::any_of(own->zero_points, [](std::int32_t one) { return one != 0; });
}

bool any_form_quantizes(const Op& op, std::size_t slot) {
  return std::ranges::any_of(op.forms,
                             [&](const Form& form) { return form.slots[slot].is_quantized(); });
}

bool quantizes(const Case& valid, std::size_t slot) {
  return find_form(valid)->slots[slot].is_quantized();
}

void add_scale_traits(const Op& op, std::vector<CaseTrait>& all) {
  const bool has_two = op.pattern->kind() == Pattern::Kind::elementwise && op.inputs.size() == 2;
  if (any_form_quantizes(op, op.data)) {
    all.push_back({has_two ? "when an input has a zero point"
                           : text("when ", op.inputs[op.data].name, " has a zero point"),
                   [&op, has_two](const Case& c, const Layout&) {
                     return quantizes(c, op.data) &&
                            (has_zero_point(c.inputs[op.data]->quantization) ||
                             (has_two && has_zero_point(c.inputs[1]->quantization)));
                   },
                   true});
  }
  if (any_form_quantizes(op, op.inputs.size()) && !op.outputs[0].derive_quantization) {
    all.push_back({"when the output has a zero point",
                   [&op](const Case& c, const Layout&) {
                     return quantizes(c, op.inputs.size()) &&
                            has_zero_point(c.outputs[0].quantization);
                   },
                   true});
  }
  if (has_two && any_form_quantizes(op, 0)) {
    all.push_back({"when the input scales differ",
                   [](const Case& c, const Layout&) {
                     return quantizes(c, 0) && input_of(c, 0).scale != input_of(c, 1).scale;
                   },
                   true});
  }
}

void add_broadcast_traits(const Op& op, std::vector<CaseTrait>& all) {
  const auto least = [](const Case& c) {
    return std::min(c.inputs[0]->size(), c.inputs[1]->size());
  };
  all.push_back(
      {"when broadcasting", [=](const Case& c, const Layout& y) { return least(c) < y.lanes(); }});
  for (const Input& input : op.inputs) {
    all.push_back(
        {text("when ", input.name, " is broadcast"),
         [input](const Case& c, const Layout& y) { return c[input].size() < y.lanes(); }});
  }
  all.push_back({"when an operand is a single value",
                 [=](const Case& c, const Layout& y) { return y.lanes() > 1 && least(c) == 1; }});
}

void add_window_traits(bool dilates, std::vector<CaseTrait>& all) {
  const auto add = [&](const char* phrase, bool (*holds)(const WindowAxis& axis)) {
    all.push_back({phrase, [=](const Case& c, const Layout&) {
                     const auto [rows, columns] = window_of(c);
                     return holds(rows) || holds(columns);
                   }});
  };
  add("with a filter larger than 1 x 1", [](const WindowAxis& axis) { return axis.filter > 1; });
  add("with padding", [](const WindowAxis& axis) { return axis.total_padding() > 0; });
  add("with an odd padding", [](const WindowAxis& axis) { return axis.total_padding() % 2 == 1; });
  add("with a stride", [](const WindowAxis& axis) { return axis.stride > 1; });
  add("when the last window ends before x does",
      [](const WindowAxis& axis) { return axis.total_padding() < 0; });
  if (dilates) add("with dilation", [](const WindowAxis& axis) { return axis.dilation > 1; });
  all.push_back(
      {"with a batch", [](const Case& c, const Layout&) { return c.inputs[0]->shape()[0] > 1; }});
}

void add_contraction_traits(const Op& op, std::vector<CaseTrait>& all) {
  all.push_back({"with a scale for each channel",
                 [](const Case& c, const Layout&) { return is_per_axis(c[kWeights].quantization); },
                 true});
  if (!has_attribute(op, "stride_h")) {
    all.push_back(
        {"with a batch", [](const Case& c, const Layout&) { return layer_of(c).batch > 1; }});
    all.push_back({"when x is no matrix",
                   [](const Case& c, const Layout&) { return c[kSummed].rank() != 2; }});
    return;
  }
  if (!has_attribute(op, "depth_multiplier")) {
    all.push_back(
        {"with groups", [](const Case& c, const Layout&) { return layer_of(c).groups() > 1; }});
    return;
  }
  all.push_back({"with a depth multiplier", [](const Case& c, const Layout&) {
                   const Layer layer = layer_of(c);
                   return layer.output_channels > layer.input_channels;
                 }});
}

void add_operand_traits(const Op& op, std::vector<CaseTrait>& all) {
  const bool is_layer = op.pattern->arrange == nullptr;
  for (const Input& input : op.inputs) {
    if (input.presence != Input::optional) continue;
    // Most layers have a bias, and most other optional inputs are left out.
    all.push_back({text(is_layer ? "without a " : "with a ", input.name),
                   [=](const Case& c, const Layout&) { return c.has(input) != is_layer; }});
  }
  for (const Output& output : op.outputs) {
    if (!output.replaces) continue;
    const Input& state = op.inputs[*output.replaces];
    all.push_back({text("when ", state.name, " is not all 0"),
                   [&state](const Case& c, const Layout&) {
                     return std::ranges::any_of(c[state].bytes(), std::identity());
                   },
                   true});
  }
  if (op.inputs.size() < 2 || op.pattern->kind() == Pattern::Kind::elementwise) return;
  std::string_view others =
      is_layer ? "with weights that are" : "when an input that gives a shape is";
  if (op.pattern->kind() == Pattern::Kind::indexed) others = "when another input is";
  all.push_back({text(others, " not constant"), [&op](const Case& c, const Layout&) {
                   return std::ranges::any_of(op.inputs, [&](const Input& input) {
                     return input.position != op.data && c.has(input) && !c[input].constant &&
                            std::ranges::count(c.op->states, input.position, &State::input) == 0;
                   });
                 }});
}

void add_joining_traits(const Op& op, std::vector<CaseTrait>& all) {
  const auto parts = [&op](const Case& c) { return std::span(c.inputs).subspan(op.data); };
  const auto add_if_any = [&](const char* phrase, bool (*holds)(const Tensor& x, const Case& c)) {
    all.push_back({phrase, [=](const Case& c, const Layout&) {
                     return std::ranges::any_of(parts(c), [&](auto& x) { return holds(*x, c); });
                   }});
  };
  for (const std::size_t count : {2, 10}) {
    all.push_back({text("with more than ", count, " inputs"),
                   [=](const Case& c, const Layout&) { return parts(c).size() > count; }});
  }
  add_if_any("when the inputs differ in size",
             [](const Tensor& x, const Case& c) { return x.size() != c.data()->size(); });
  add_if_any("with an empty input", [](const Tensor& x, const Case&) { return x.size() == 0; });
  all.push_back({"when the inputs alternate in the result", [=](const Case& c, const Layout& y) {
                   const auto before = std::span(y.shape).first(joined_axis(c).value());
                   return parts(c).size() > 1 && element_count({before.begin(), before.end()}) > 1;
                 }});
}

void add_packing_traits(const Input& w, std::vector<CaseTrait>& all) {
  const auto add = [&](std::string phrase, bool (*holds)(const Tensor& packed),
                       bool is_incidental) {
    all.push_back({std::move(phrase),
                   [=](const Case& c, const Layout&) { return c[w].type() == kI4 && holds(c[w]); },
                   is_incidental});
  };
  add(
      "with an odd number of int4 weights", [](const Tensor& x) { return x.size() % 2 == 1; },
      true);
  add(
      text("when a row of ", w.name, " starts inside a byte"),
      [](const Tensor& x) {
        return x.shape().back() % 2 == 1 && std::cmp_greater(x.size(), x.shape().back());
      },
      false);
  add(
      "with an int4 weight of -8",
      [](const Tensor& x) { return std::ranges::count(x.integers(), kI4.min()) > 0; }, true);
}

void add_attribute_traits(const Op& op, std::vector<CaseTrait>& all) {
  for (const AttributeSpec& spec : op.attributes) {
    if (spec.name == "activation")
      all.push_back({"with an activation",
                     [](const Case& c, const Layout&) { return has_bounded_activation(c); }});
    if (spec.name == "axis")
      all.push_back({"with a negative axis",
                     [](const Case& c, const Layout&) { return has_negative_axis(c); }});
    if (spec.kind == AttributeKind::boolean && !std::get<bool>(spec.default_value))
      all.push_back({text("with ", spec.name), [&spec](const Case& c, const Layout&) {
                       return c.attributes.get<bool>(spec.name);
                     }});
    if (spec.kind != AttributeKind::real) continue;
    const float usual = std::get<float>(spec.default_value);
    all.push_back({text("when ", spec.name, " is not ", usual),
                   [&spec, usual](const Case& c, const Layout&) {
                     return c.attributes.get<float>(spec.name) != usual;
                   },
                   true});
  }
}

std::vector<CaseTrait> case_traits(const Op& op) {
  const Pattern::Kind kind = op.pattern->kind();
  std::vector<CaseTrait> all;
  if (kind == Pattern::Kind::elementwise && op.inputs.size() == 2) add_broadcast_traits(op, all);
  add_attribute_traits(op, all);
  add_scale_traits(op, all);
  add_operand_traits(op, all);
  if (kind == Pattern::Kind::gather && op.is_variadic()) add_joining_traits(op, all);
  if (const Input* w = packed_input(op)) add_packing_traits(*w, all);
  if (kind == Pattern::Kind::contraction) add_contraction_traits(op, all);
  if (has_attribute(op, "stride_h") && !op.pattern->arrange)
    add_window_traits(has_attribute(op, "dilation_h"), all);
  if (kind == Pattern::Kind::reduction) {
    all.push_back(
        {"with several rows", [](const Case&, const Layout& y) { return y.lanes() > y.run; }});
    all.push_back({"with rows of 256 elements or more",
                   [](const Case&, const Layout& y) { return y.run > 255; }});
  }
  for (const Form& form : op.forms) {
    // At scales of 1 a path is taken by default, and then changes nothing.
    if (!form.path.is_taken) continue;
    all.push_back({text("on the ", form.path.name, " path"), [&form](const Case& c, const Layout&) {
                     return find_form(c) == &form && (input_of(c, 0).scale != input_of(c, 1).scale);
                   }});
  }
  if (!op.outputs.back().counted_by.empty()) {
    all.push_back({"with several outputs",
                   [](const Case& c, const Layout&) { return c.output_count() > 1; }});
  }
  if (!has_attribute(op, "stride_h")) {
    all.push_back(
        {"at rank 5 or more", [](const Case&, const Layout& y) { return y.shape.size() >= 5; }});
  }
  all.push_back(
      {"with an empty result", [](const Case&, const Layout& y) { return y.lanes() == 0; }});
  all.push_back({"with 65,536 elements or more",
                 [](const Case&, const Layout& y) { return y.lanes() > UINT16_MAX; }});
  return all;
}

}  // namespace

Traits traits(const OpDescriptor& op) {
  Traits own;
  const std::vector<CaseTrait> of_case = case_traits(*op.declared);
  for (const CaseTrait& trait : of_case) {
    if (trait.is_incidental) own.incidental |= TraitSet{1} << own.case_phrases.size();
    own.case_phrases.push_back(trait.phrase);
  }
  own.of_case = [of_case](const Case& valid) {
    const std::unique_ptr<Layout> layout = layout_of(valid);
    TraitSet set = 0;
    for (std::size_t i = 0; i < of_case.size(); ++i)
      set |= of_case[i].holds(valid, *layout) ? TraitSet{1} << i : 0;
    return set;
  };
  add_element_traits(op, own);
  return own;
}

}  // namespace assay::derived
