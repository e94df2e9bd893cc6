#include "vectors/functions/draft.h"

#include <algorithm>

#include "reference/ir/print.h"
#include "vectors/cases/values.h"

namespace assay::ir {
namespace {

using terms::Number;

Number edge_float(Random& random, const FloatFormat& format) {
  const ElementType type = ElementType::floating(format);
  Bits code = 0;
  const std::uint64_t kind = random.below(8);
  if (kind < 3) {
    code = random.pick(special_floats(format));
  } else if (kind < 6) {
    const bool is_negative = random.one_in(3) && !format.exponent_only;
    const Bits significand = random.pick({0U, 1U, 1U, 1U, 3U, 5U, 255U, 257U});
    const int exponent = random.pick({0, 0, 0, 1, -1, 3, 7, 31});
    code = nearest_code(format, {is_negative, significand, exponent}).value_or(0);
  } else {
    code = random_bits(random, type);
  }
  if (!format.stores_leading_bit) return terms::number_of(code);
  terms::Graph graph;
  return canonical(graph.constant(format.width(), terms::number_of(code)), format).value();
}

Number edge_integer(Random& random, int width) {
  Number half = Number(1) << (width - 1);
  switch (random.below(12)) {
    case 0: return 0;
    case 1: return 1;
    case 2: return -1;
    case 3: return half;
    case 4: return half + random.pick({-1, -1, 1, -2});
    case 5:
    case 6: return random.between(2, 9);
    case 7: return random.one_in(2) ? random.between(-9, -2) : width - random.between(0, 1);
    case 8:
    case 9: {
      const int exponent =
          random.pick({width / 2, width / 2 - 1, 7, 8, 15, 16, 31, 32, width - 2, 3});
      const Number near = (Number(1) << std::max(exponent % width, 0)) + random.between(-1, 1);
      return random.one_in(4) ? Number(-near) : near;
    }
    default: {
      Number any = 0;
      for (int bits = 0; bits < width; bits += 64) any = (any << 64) + random.next();
      return any;
    }
  }
}

std::string flags_text(std::string_view kind, const Words& flags) {
  return text("#arith.", kind, "<", flags.empty() ? "none" : listed(flags, std::identity()), ">");
}

}  // namespace

Mood Mood::drawn(Random& random) {
  constexpr int kAnyNumber = 1000;
  return {random.pick({1U, 4U, 4U, 7U, 8U}),
          random.pick({Flags::none, Flags::some, Flags::some, Flags::all}),
          random.one_in(8) ? kAnyNumber : 12};
}

Number edge_value(Random& random, Scalar type) {
  if (type.is_float()) return edge_float(random, *type.format);
  if (type.width == 0) return 0;
  return edge_integer(random, type.width) & terms::all_ones(type.width);
}

Scalar any_integer(Random& random) {
  const int width = random.pick(
      {1, 1, 2, 3, 4, 4, 4, 4, 8, 8, 8, 8, 8, 16, 16, 32, 32, 64, 64, 64, 128, 0, 0, 0});
  return width == 0 ? Scalar::index() : Scalar::integer(width);
}

Scalar any_float(Random& random) {
  if (random.one_in(4))
    return Scalar::real(kFloatFormats.at(random.between(7, kFloatFormats.size() - 1)));
  return Scalar::named(random.pick({"f4E2M1FN", "f8E5M2", "f8E4M3FN", "f8E8M0FNU", "f16", "f16",
                                    "bf16", "bf16", "f32", "f32", "f32", "f64"}))
      .value();
}

Shape small_shape(Random& random, std::size_t rank) {
  Shape shape(rank);
  for (std::int64_t& extent : shape)
    extent = rank < 3 ? random.pick({1, 1, 2, 2, 2, 3, 4}) : random.pick({1, 1, 2, 2, 3});
  return shape;
}

bool can_take(const OpDefinition& definition, Scalar type) {
  const std::string_view name = definition.name;
  if (name == "index.bool.constant") return type == Scalar::integer(1);
  if (name.starts_with("affine.") ||
      (name.starts_with("index.") && definition.form != Form::index_cast))
    return type.is_index();
  if (name.ends_with("reduction")) return !type.is_float();
  if (definition.form == Form::own) return name != "vector.bitcast" || !type.is_index();
  const std::array ends{Scalar::index(),       Scalar::integer(1),
                        Scalar::integer(64),   Scalar::integer(type.width),
                        Scalar::real(kDouble), Scalar::named("f4E2M1FN").value()};
  return takes(definition.form, type) &&
         (!results_of(definition.form, type).empty() || std::ranges::any_of(ends, [&](Scalar to) {
           return converts(definition.form, type, to);
         }));
}

Draft::Draft(Random& source, const Mood& mood, const Operation& function) : Draft(source, mood) {
  const Block& body = function.regions[0][0];
  values_ = arguments_ = body.arguments;
  operations_.assign(body.operations.begin(), body.operations.end() - 1);
  for (const Operation& op : operations_) {
    if (!op.operands.empty()) values_.insert(values_.end(), op.results.begin(), op.results.end());
  }
}

std::vector<Value> Draft::add(std::string_view name, std::vector<Value> operands,
                              const std::vector<Type>& results, Properties properties) {
  Operation op{std::string(name), std::move(operands), {}, std::move(properties)};
  for (const Type& type : results) {
    op.results.push_back(
        {text("%", operations_.size(), results.size() > 1 ? text("#", op.results.size()) : ""),
         type});
    if (!op.operands.empty()) values_.push_back(op.results.back());
  }
  return operations_.emplace_back(std::move(op)).results;
}

Value Draft::argument(const Type& type) {
  mood_.input_bits -= type.element.width;
  arguments_.push_back({text("%arg", arguments_.size()), type});
  return values_.emplace_back(arguments_.back());
}

Value Draft::constant(const Type& type, const std::vector<Number>& elements) {
  return add("arith.constant", {}, {type}, {{"value", constant_text(elements, type)}})[0];
}

Value Draft::edge_constant(const Type& type) {
  std::vector<Number> elements(random.one_in(2) ? type.count() : 1);
  const bool is_moderate = mood_.has_maps && type.element.is_index();
  for (Number& one : elements)
    one = is_moderate
              ? terms::as_signed(edge_value(random, Scalar::integer(16)), 16) & terms::all_ones(64)
              : edge_value(random, type.element);
  return constant(type, elements);
}

Value Draft::in_a_range(const Type& type) {
  const Scalar element = type.element;
  const std::uint64_t kind = random.below(8);
  if (kind < 3 || element.width < 3) {
    const Value condition = argument(type.with(Scalar::integer(1)));
    const Value first = edge_constant(type);
    return add("arith.select", {condition, first, edge_constant(type)}, {type})[0];
  }
  if (element.width <= 4 && kind < 7) {
    const bool is_signed = random.one_in(2);
    Value clamped = argument(type);
    if (kind != 3)
      clamped =
          add(is_signed ? "arith.maxsi" : "arith.maxui", {clamped, edge_constant(type)}, {type})[0];
    return kind == 4 ? clamped
                     : add(is_signed ? "arith.minsi" : "arith.minui",
                           {clamped, edge_constant(type)}, {type})[0];
  }
  const int width = random.pick({2, 4, 4, 8, 8});
  const Value narrow = argument(type.with(
      Scalar::integer(std::min({width, element.width - 1, std::max(mood_.input_bits, 2)}))));
  const bool is_signed = random.one_in(2);
  const std::string_view cast = is_signed ? "arith.index_cast" : "arith.index_castui";
  const std::string_view extension = is_signed ? "arith.extsi" : "arith.extui";
  Value wide = add(element.is_index() ? cast : extension, {narrow}, {type})[0];
  if (kind < 6) return wide;
  const std::string_view spread =
      random.pick({"arith.addi", "arith.addi", "arith.muli", "arith.xori"});
  return add(spread, {wide, edge_constant(type)}, {type})[0];
}

Value Draft::input(const Type& type) {
  const Scalar element = type.element;
  const bool fits = element.width <= (mood_.has_ranges ? 1 : std::max(mood_.input_bits, 4));
  if (mood_.takes_only_arguments || element.is_float() || fits) return argument(type);
  return in_a_range(type);
}

Value Draft::operand(const Type& type) {
  if (mood_.takes_only_arguments) return argument(type);
  if (random.one_in(64)) return add("ub.poison", {}, {type})[0];
  if (random.below(8) < mood_.constants_in_eight) return edge_constant(type);
  std::vector<Value> earlier;
  std::ranges::copy_if(values_, std::back_inserter(earlier),
                       [&](const Value& one) { return one.type == type; });
  return !earlier.empty() && random.one_in(2) ? random.pick(earlier) : input(type);
}

Value Draft::index_up_to(std::int64_t most) {
  const Type index = Type::of(Scalar::index());
  if (mood_.takes_only_arguments) return argument(index);
  if (most == 0 || random.one_in(2)) return constant(index, {random.between(0, most)});
  return add("arith.index_castui", {argument(Type::of(Scalar::integer(most < 3 ? 1 : 2)))},
             {index})[0];
}

Properties Draft::properties_for(const OpDefinition& definition, Scalar operand) {
  const auto is_set = [&](std::uint64_t odds) {
    return mood_.flags != Mood::Flags::none &&
           random.one_in(mood_.flags == Mood::Flags::all ? 1 : odds);
  };
  Properties properties;
  for (const std::string_view name : definition.properties) {
    std::string value;
    if (name == "overflowFlags" && is_set(2))
      value = flags_text(
          "overflow", random.pick({Words{"nsw"}, Words{"nsw"}, Words{"nuw"}, Words{"nsw", "nuw"}}));
    if (name == "overflowFlags" && mood_.has_one_flag)
      value = overflow_flags_ = overflow_flags_.empty() ? value : overflow_flags_;
    if (name == "fastmath" && is_set(3))
      value =
          flags_text("fastmath", random.pick({Words{"nnan"}, Words{"ninf"}, Words{"nsz"},
                                              Words{"nnan", "nsz"}, Words{"nnan", "ninf", "nsz"}}));
    if (name == "roundingmode" && is_set(2))
      value = text(random.below(kRoundingNames.size()), " : i32");
    if (name == "predicate")
      value = text(
          random.below(operand.is_float() ? kFloatPredicates.size() : kIntegerPredicates.size()),
          " : i64");
    if (name == "pred") value = text("#index<cmp_predicate ", random.pick(kIntegerPredicates), ">");
    if (!value.empty() || (name == "isExact" && is_set(3)))
      properties.push_back({std::string(name), value});
  }
  return properties;
}

// Casts that undo one another are what most rewrites of casts are about, so it prefers an earlier
// type.
std::optional<Scalar> Draft::converted(Form form, Scalar from) {
  constexpr int kMostTries = 40;
  for (int tries = 0; tries < kMostTries; ++tries) {
    Scalar to = Scalar::integer(from.width);
    if (tries < 4 && !values_.empty() && random.one_in(2)) {
      to = random.pick(values_).type.element;
    } else if (form != Form::same_width || random.one_in(2)) {
      to = random.one_in(2) ? any_integer(random) : any_float(random);
    }
    if (converts(form, from, to)) return to;
  }
  return std::nullopt;
}

std::optional<Value> Draft::apply_to_each(const OpDefinition& definition, const Value& main) {
  const Form form = definition.form;
  const Scalar from = main.type.element;
  const bool is_for_indices = definition.name.starts_with("index.");
  if (!takes(form, from) || (is_for_indices && (!main.type.is_scalar() ||
                                                (form != Form::index_cast && !from.is_index()))))
    return std::nullopt;
  std::vector<Scalar> elements = results_of(form, from);
  const bool is_a_cast = elements.empty();
  if (is_a_cast) {
    const std::optional<Scalar> to = converted(form, from);
    if (!to) return std::nullopt;
    elements = {*to};
  }
  std::vector<Value> operands{main};
  if (operand_count(form) == 2 && is_a_cast) {
    operands.push_back(operand(
        main.type.with(Scalar::named(random.pick({"f8E8M0FNU", "f8E8M0FNU", "f32"})).value())));
  } else if (operand_count(form) == 2) {
    operands.push_back(operand(main.type));
    if (!mood_.takes_only_arguments && random.one_in(3)) std::swap(operands[0], operands[1]);
  }
  std::vector<Type> results;
  results.reserve(elements.size());
  for (const Scalar element : elements) results.push_back(main.type.with(element));
  return random.pick(add(definition.name, operands, results, properties_for(definition, from)));
}

Value Draft::choose(const Value& main) {
  const bool is_the_condition =
      main.type.element == Scalar::integer(1) && !mood_.takes_only_arguments && !random.one_in(3);
  const Type type = is_the_condition
                        ? main.type.with(values_.empty() ? any_integer(random)
                                                         : random.pick(values_).type.element)
                        : main.type;
  const Type truth =
      random.one_in(3) ? Type::of(Scalar::integer(1)) : type.with(Scalar::integer(1));
  std::vector<Value> operands{is_the_condition ? main : input(truth),
                              is_the_condition ? operand(type) : main, operand(type)};
  if (!mood_.takes_only_arguments && random.one_in(2)) std::swap(operands[1], operands[2]);
  return add("arith.select", operands, {type})[0];
}

std::optional<Value> Draft::apply(const OpDefinition& definition, const Value& main) {
  if (definition.form != Form::own) return apply_to_each(definition, main);
  if (definition.name == "arith.select") return choose(main);
  if (definition.name.starts_with("affine."))
    return apply_to_an_index(*this, definition.name, main);
  return definition.name.starts_with("vector.") ? apply_to_a_vector(*this, definition.name, main)
                                                : std::nullopt;
}

std::optional<Value> Draft::make(const OpDefinition& definition, const Type& type) {
  const std::string_view name = definition.name;
  if (name == "arith.constant") return edge_constant(type);
  if (name == "ub.poison" || (name == "index.sizeof" && type.text == "index"))
    return add(name, {}, {type})[0];
  if ((name != "index.constant" || type.text != "index") &&
      (name != "index.bool.constant" || type.text != "i1"))
    return std::nullopt;
  return add(name, {}, {type},
             {{"value", constant_text({edge_value(random, type.element)}, type)}})[0];
}

Operation Draft::finish(std::vector<Value> results) && {
  return function_of(std::move(arguments_), std::move(operations_), std::move(results));
}

}  // namespace assay::ir
