// The cases of the opt-in forms that are recast from a usual form's.
#include <algorithm>
#include <stdexcept>

#include "reference/patterns/weighted_sum.h"
#include "vectors/cases/recast.h"
#include "vectors/derived/derived.h"

namespace assay::derived {
using namespace frame;
namespace {

bool has_several_scales(const Case& test) {
  return std::ranges::any_of(test.inputs, [](const std::optional<Tensor>& x) {
    return x && is_per_axis(x->quantization);
  });
}

bool keeps_its_weights(const Form& form) {
  return form.slots[0].type == kI16 && form.slots[1].type == kI8 &&
         form.slots[1].coding == Slot::weights;
}

bool keeps_its_answers(const Case& test) {
  return test.op->has_answer(test) && std::ranges::all_of(test.earlier, test.op->has_answer);
}

// A family that aims at a sum past 32 bits needs all 16 bits of each input that it widens.
Case recast_to_the_brim(Random& random, const Case& usual, const Form& form) {
  const auto is_full = [](const std::optional<Tensor>& before, const std::optional<Tensor>& after) {
    return !before || before->type() != kI8 || after->type() != kI16 ||
           after->integer(0) == INT16_MAX;
  };
  for (;;) {
    Case test = recast(random, usual, form);
    if (std::ranges::equal(usual.inputs, test.inputs, is_full)) return test;
  }
}

// The form has one scale for each tensor, so a case that has just that loses the least. One that
// the form cannot take gives way to the next of the family.
Case drawn_and_recast(Draw& draw, const Family& usual, const Form& form) {
  constexpr std::size_t kDrawsOfOne = 4;
  const std::size_t whole =
      std::ranges::find(usual.shares, draw.type, &Family::Share::type)->standard;
  if (draw.number < whole) draw.spread_over(whole);
  for (std::size_t draws = 0; draws < 100 * kDrawsOfOne; ++draws) {
    const std::size_t next = draw.number + draws / kDrawsOfOne;
    Draw own{Random(draw.random.next(), ""), draw.type, usual.is_endless ? next : next % whole,
             draw.op};
    Case test = usual.make(own);
    const bool is_cheap = !usual.is_large() && !usual.is_from_factors && !keeps_its_weights(form);
    if (is_cheap && has_several_scales(test) && (draws + 1) % kDrawsOfOne != 0) continue;
    const bool has_great_sums = usual.name == "deep-sums" || usual.name == "great-sums";
    test = has_great_sums ? recast_to_the_brim(draw.random, test, form)
                          : recast(draw.random, std::move(test), form);
    if (keeps_its_answers(test) && find_form(test) == &form) return test;
  }
  throw std::logic_error(text(draw.op->name, " has no ", usual.name, " in ", form.opt_in_label));
}

// The usual form has tried the arithmetic, so a part of each family is enough, and a smaller part
// where there are many forms.
std::size_t recast_cases(const Family& family, std::size_t whole, std::size_t forms) {
  if (forms > 20)
    return family.is_large() || family.is_from_factors || family.name == "tiles" ? 0 : 2;
  const bool are_many = forms > 8;
  if (family.is_large()) return std::min<std::size_t>(whole, are_many ? 1 : 6);
  const std::size_t least = std::min<std::size_t>(whole, are_many ? 6 : 16);
  return std::clamp<std::size_t>(whole / (are_many ? 24 : 6), least, 400);
}

// Without an attribute that names the type of the bias, a case that has none is of another form.
bool is_told_by_its_bias(const OpDescriptor& op, const Form& form) {
  return form.opt_in_label == "i16-b32" && !names_its_bias_type(Case(op));
}

bool has_few_values(const Op& op, const Form& form) {
  return op.pattern->kind() == Pattern::Kind::elementwise && op.inputs.size() == 1 &&
         form.slots[0].type->width() <= 16;
}

// Recasting would leave gaps among them.
Family whole_types(const Family& ordinary, const Op& op, const std::vector<const Form*>& forms) {
  const auto make = [ordinary](Draw& draw) {
    Case test = ordinary.make(draw);
    const Tensor& old = *test.data();
    test.inputs[0] = Tensor(old.type(), {std::int64_t{1} << old.type().width()}, old.quantization);
    for (std::size_t lane = 0; lane < test.data()->size(); ++lane)
      test.inputs[0]->set_bits(lane, lane);
    return test;
  };
  Family own{"whole-type", "a fault at any one value of the input", make, {}};
  for (const Form* form : forms) {
    if (has_few_values(op, *form))
      own.shares.push_back({.type = *drawn_form(op, *form)->slots[0].type,
                            .standard = form->slots[0].is_quantized() ? 4U : 1U,
                            .smoke = 0,
                            .opt_in_label = form->opt_in_label});
  }
  return own;
}

}  // namespace

void add_recast_forms(OpGenerators& own) {
  const Op* op = own.op->declared;
  if (!op) return;
  std::vector<const Form*> forms;
  for (const Form& form : op->forms) {
    if (is_recast(*op, form)) forms.push_back(&form);
  }
  for (Family& family : own.families) {
    if (forms.empty() || family.name.starts_with("bad-") || family.name == "undefined") continue;
    const Family usual = family;
    for (const Form* form : forms) {
      const ElementType type = *drawn_form(*op, *form)->slots[op->data].type;
      const auto share = std::ranges::find(usual.shares, type, &Family::Share::type);
      const std::size_t count =
          share == usual.shares.end() ? 0 : recast_cases(family, share->standard, forms.size());
      if (count == 0 || (family.name == "no-bias" && is_told_by_its_bias(*own.op, *form))) continue;
      family.shares.push_back({.type = type,
                               .standard = count,
                               .smoke = &family == own.families.data() ? 1U : 0U,
                               .opt_in_label = form->opt_in_label});
    }
    family.make = [usual, forms](Draw& draw) {
      const auto form = std::ranges::find(forms, draw.opt_in_label, &Form::opt_in_label);
      return form == forms.end() ? usual.make(draw) : drawn_and_recast(draw, usual, **form);
    };
  }
  if (forms.empty()) return;
  if (Family whole = whole_types(own.families[0], *op, forms); !whole.shares.empty())
    own.families.push_back(std::move(whole));
}

}  // namespace assay::derived
