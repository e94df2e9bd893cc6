// The cases of the opt-in forms that are recast from a usual form's.
#include <algorithm>
#include <stdexcept>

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

bool keeps_its_answers(const Case& test) {
  return test.op->has_answer(test) && std::ranges::all_of(test.earlier, test.op->has_answer);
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
    const bool is_cheap = !usual.is_large() && !usual.is_from_factors;
    if (is_cheap && has_several_scales(test) && (draws + 1) % kDrawsOfOne != 0) continue;
    test = recast(draw.random, std::move(test), form);
    if (keeps_its_answers(test) && find_form(test) == &form) return test;
  }
  throw std::logic_error(text(draw.op->name, " has no ", usual.name, " in ", form.opt_in_label));
}

// The usual form has tried the arithmetic, so a part of each family is enough, and a smaller part
// where there are many forms.
std::size_t recast_cases(const Family& family, std::size_t whole, std::size_t forms) {
  if (family.is_large()) return std::min<std::size_t>(whole, forms > 4 ? 1 : 6);
  const std::size_t least = std::min<std::size_t>(whole, forms > 4 ? 6 : 16);
  return std::clamp<std::size_t>(whole / (forms > 4 ? 24 : 6), least, 400);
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
      if (share == usual.shares.end()) continue;
      family.shares.push_back({.type = type,
                               .standard = recast_cases(family, share->standard, forms.size()),
                               .smoke = &family == own.families.data() ? 1U : 0U,
                               .opt_in_label = form->opt_in_label});
    }
    family.make = [usual, forms](Draw& draw) {
      const auto form = std::ranges::find(forms, draw.opt_in_label, &Form::opt_in_label);
      return form == forms.end() ? usual.make(draw) : drawn_and_recast(draw, usual, **form);
    };
  }
}

}  // namespace assay::derived
