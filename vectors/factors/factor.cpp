#include "vectors/factors/factor.h"

#include <algorithm>

#include "reference/frame/frame.h"

namespace assay {
namespace {

std::optional<std::size_t> position_in(const std::vector<Factor>& all, std::string_view name) {
  const auto found = std::ranges::find(all, name, &Factor::name);
  return found == all.end() ? std::nullopt : std::optional<std::size_t>(found - all.begin());
}

}  // namespace

std::optional<std::size_t> Factor::band_of(std::int64_t value) const {
  const auto found = std::ranges::find_if(bands, [&](const Band& band) {
    return band.low <= value && value <= band.high && value % band.multiple == 0;
  });
  return found == bands.end() ? std::nullopt : std::optional<std::size_t>(found - bands.begin());
}

std::int64_t FactorValues::get(std::string_view name, std::int64_t absent) const {
  const std::optional<std::size_t> position = position_in(*factors_, name);
  return position ? numbers[*position] : absent;
}

void FactorValues::set(std::string_view name, std::int64_t value) {
  if (const auto position = position_in(*factors_, name)) numbers[*position] = value;
}

FactorValues Factors::measure(const Case& valid) const {
  FactorValues values(all);
  for (std::size_t i = 0; i < all.size(); ++i) values.numbers[i] = all[i].of(valid);
  return values;
}

std::optional<std::size_t> Factors::position_of(std::string_view name) const {
  return position_in(all, name);
}

Joint joint_of(const Factors& own, std::vector<std::string_view> names,
               const std::function<bool(const FactorValues& values)>& can_hold,
               Joint::Grain grain) {
  std::erase_if(names, [&](std::string_view name) { return !own.position_of(name); });
  std::vector<Integers> examples;
  Shape counts;
  for (const std::string_view name : names) {
    Integers& all = examples.emplace_back();
    for (const Band& band : own.all[*own.position_of(name)].bands) {
      const std::span own_examples(band.examples);
      std::ranges::copy(
          grain == Joint::bands ? own_examples.subspan(own_examples.size() / 2, 1) : own_examples,
          std::back_inserter(all));
    }
    counts.push_back(std::ssize(all));
  }
  Joint joint{names, grain};
  FactorValues values(own.all);
  for_each_index(counts, [&](std::size_t, const Index& index) {
    Integers together;
    for (std::size_t i = 0; i < names.size(); ++i)
      values.set(names[i], together.emplace_back(examples[i][index[i]]));
    if (can_hold(values)) joint.values.push_back(std::move(together));
  });
  return joint;
}

bool would_show_an_error(const Golden& golden) {
  constexpr std::size_t kFew = 4;
  const auto* outputs = std::get_if<ExpectedOutputs>(&golden.expected);
  if (!outputs || golden.level > Level::extended) return false;
  const Case& test = golden.test;
  const Tensor& y = outputs->front().tensor();
  bool differs = y.size() < (y.type() == kI1 ? 8 * kFew : kFew);
  for (std::size_t lane = 1; !differs && lane < y.size(); ++lane)
    differs = y.bits(lane) != y.bits(0);
  const frame::Pattern::Kind kind = frame::op_of(test).pattern->kind();
  if (frame::op_of(test).pattern->arrange) return y.size() > 0;
  // Most results of a long row of probabilities are rightly at the least value.
  if (kind == frame::Pattern::Kind::reduction) return differs || y.shape().back() == 1;
  if (!differs || !y.quantization) return differs;
  const auto [low, high] =
      frame::has_activation(test)
          ? quantized_range(frame::activation_of(test.attributes), y.type(), frame::output_of(test))
                .range
          : frame::IntegerRange{y.type().min(), y.type().max()};
  std::size_t inside = 0;
  bool reaches_a_bound = y.size() < kFew || (low == y.type().min() && high == y.type().max());
  for (std::size_t lane = 0; lane < y.size(); ++lane) {
    const std::int64_t value = y.integer(lane);
    inside += low < value && value < high ? 1 : 0;
    reaches_a_bound |=
        (value == low && low > y.type().min()) || (value == high && high < y.type().max());
  }
  return reaches_a_bound && 3 * inside >= y.size();
}

}  // namespace assay
