#include "vectors/functions/families.h"

#include <algorithm>

#include "reference/affine/print.h"
#include "reference/ops/mlir/function/descriptor.h"
#include "vectors/functions/draft.h"
#include "vectors/functions/rewrites.h"

namespace assay::ir {
namespace {

using Ops = std::vector<const OpDefinition*>;
using Chain = Ops;

template <typename Wanted>
Ops ops_where(const Wanted& is_wanted) {
  Ops ops;
  for (const OpDefinition& one : all_definitions()) {
    if (is_wanted(one)) ops.push_back(&one);
  }
  return ops;
}

Ops ops_named(std::initializer_list<std::string_view> parts) {
  return ops_where([&](const OpDefinition& op) {
    const bool has_operands = !op.name.ends_with("constant") && !op.name.ends_with("sizeof");
    return has_operands && std::ranges::any_of(parts, [&](std::string_view part) {
             return op.name.starts_with(part);
           });
  });
}

bool is_on_integers(const OpDefinition& op) {
  return op.form != Form::own && op.form <= Form::index_cast;
}

Ops integer_arithmetic() {
  return ops_where([](const OpDefinition& op) {
    return op.name == "arith.select" || (op.name.starts_with("arith.") && is_on_integers(op));
  });
}
Ops float_arithmetic() {
  return ops_where([](const OpDefinition& op) {
    return op.name == "arith.select" || op.form >= Form::one_float;
  });
}

std::vector<Chain> chains_of(const Ops& ops, int length) {
  std::vector<Chain> chains{{}};
  for (; length > 0; --length) {
    std::vector<Chain> longer;
    for (const Chain& chain : chains) {
      for (const OpDefinition* op : ops) longer.emplace_back(chain).push_back(op);
    }
    chains = std::move(longer);
  }
  return chains;
}

// Ops that one rewrite is likely to match together.
std::vector<Chain> related_chains(int length) {
  std::vector<Chain> all;
  for (const Ops& kin :
       {ops_named({"arith.addi", "arith.subi", "arith.muli"}),
        ops_named({"arith.extui", "arith.extsi", "arith.trunci", "arith.index_cast"}),
        ops_named({"arith.muli", "arith.divui", "arith.divsi", "arith.shli", "arith.shr"}),
        ops_named({"arith.andi", "arith.ori", "arith.xori", "arith.cmpi", "arith.select"}),
        ops_named({"arith.extf", "arith.truncf", "arith.sitofp", "arith.uitofp", "arith.cmpf"}),
        ops_named(
            {"index.add", "index.mul", "index.max", "index.min", "index.cmp", "index.sub"})}) {
    std::ranges::move(chains_of(kin, length), std::back_inserter(all));
  }
  return all;
}

std::vector<Chain> chains_across(const Ops& ours, const Ops& theirs) {
  std::vector<Chain> chains;
  for (const OpDefinition* one : ours) {
    for (const OpDefinition* other : theirs)
      chains.insert(chains.end(), {{one, other}, {other, one}});
  }
  return chains;
}

bool has_maps(const Ops& ops) {
  return std::ranges::any_of(ops, [](const OpDefinition* op) { return op->has_property("map"); });
}

Type start_for(Random& random, const Chain& chain) {
  const auto has = [&](std::string_view dialect) {
    return std::ranges::any_of(
        chain, [&](const OpDefinition* op) { return op->name.starts_with(dialect); });
  };
  const OpDefinition& first = *chain[0];
  const bool wants_float = first.form == Form::own || first.form == Form::same_width
                               ? random.one_in(4)
                               : takes(first.form, Scalar::real(kSingle));
  Scalar element = wants_float ? any_float(random) : any_integer(random);
  if ((has("affine.") || has("index.")) && !random.one_in(4)) return Type::of(Scalar::index());
  if (has("vector."))
    return random.one_in(12)
               ? Type::vector_of(element, {})
               : Type::of(element, small_shape(random, random.pick({0, 1, 1, 2, 2, 2, 3})));
  return random.one_in(8)
             ? Type::vector_of(element, small_shape(random, random.pick({1, 1, 1, 2, 0})))
             : Type::of(element);
}

// How the first op gets its main operand, and what is made of the last one's result.
enum class Setting { plain, on_constants, in_ranges, with_flags };

// The value, and comparisons that show what a pass believes of its range.
std::vector<Value> observed(Draft& draft, const Value& value) {
  std::vector results{value};
  if (value.type.element.is_float() || draft.random.one_in(3)) return results;
  const int width = value.type.element.width;
  const bool takes_each = width <= 3;
  for (int i = 0; i < (takes_each ? 1 << width : 3); ++i) {
    const Property predicate{
        "predicate",
        text(takes_each ? 0 : draft.random.below(kIntegerPredicates.size()), " : i64")};
    const Value bound =
        takes_each ? draft.constant(value.type, {i}) : draft.edge_constant(value.type);
    results.push_back(draft.add("arith.cmpi", {value, bound}, {value.type.with(Scalar::integer(1))},
                                {predicate})[0]);
  }
  return results;
}

std::optional<Operation> try_chain(Random& random, const Chain& chain, Setting setting) {
  Mood mood = Mood::drawn(random);
  Type start = start_for(random, chain);
  mood.has_maps = has_maps(chain);
  if (setting == Setting::with_flags) {
    // In a narrow type, most pairs of constants are near an end.
    mood = {.constants_in_eight = 7, .flags = Mood::Flags::all, .has_one_flag = !random.one_in(4)};
    start = Type::of(Scalar::integer(random.pick({3, 4, 4, 8})));
  }
  if (setting == Setting::on_constants) mood.constants_in_eight = 8;
  if (setting == Setting::in_ranges) {
    mood.has_ranges = true;
    // So few values can all be compared with.
    if (start.element.is_integer() && random.one_in(2)) start = start.with(Scalar::integer(3));
  }
  Draft draft(random, mood);
  std::optional<Value> latest =
      setting == Setting::on_constants ? draft.edge_constant(start) : draft.input(start);
  for (std::size_t i = 0; latest && i < chain.size(); ++i) {
    // Some rewrites want the same op on both operands of the next.
    if (i + 1 < chain.size() && random.one_in(5)) draft.apply_to_another(*chain[i], *latest);
    latest = draft.apply(*chain[i], *latest);
  }
  if (!latest) return std::nullopt;
  std::vector results = draft.operations().back().results;
  if (setting == Setting::in_ranges || results.size() == 1 || random.one_in(2)) results = {*latest};
  if (setting == Setting::in_ranges) results = observed(draft, *latest);
  return tidied(std::move(draft).finish(results));
}

Case random_function(Random& random, const Ops& ops) {
  Mood mood = Mood::drawn(random);
  mood.has_maps = has_maps(ops);
  Draft draft(random, mood);
  std::vector results{draft.input(start_for(random, {random.pick(ops)}))};
  for (std::int64_t wanted = random.between(3, 6), tries = 0; wanted > 0 && tries < 100; ++tries) {
    const Value main = random.one_in(4) ? random.pick(draft.values()) : results.back();
    const OpDefinition& op = *random.pick(ops);
    const std::optional<Value> next = draft.apply(op, main);
    if (!next) continue;
    --wanted;
    if (main.name == results.back().name) results.pop_back();
    results.push_back(*next);
  }
  return mlir::function::case_of(tidied(std::move(draft).finish(results)));
}

// Two ops may have no type in common, and the first of them then stands alone.
Case chain_function(Random& random, Chain chain, Setting setting) {
  constexpr int kMostTries = 24;
  for (int tries = 1;; ++tries) {
    if (const auto function = try_chain(random, chain, setting))
      return mlir::function::case_of(*function);
    if (tries % kMostTries == 0 && chain.size() > 1) chain.pop_back();
  }
}

Family family_of(const char* name, std::string_view catches, std::size_t count,
                 std::function<Case(Draw&)> make) {
  return {.name = name,
          .catches = catches,
          .make = std::move(make),
          .shares = {{kIndex, count, 8}},
          .subject = "func",
          .is_endless = true};
}

// Each chain comes in turn, so many times.
Family enumerating(const char* name, std::string_view catches, std::vector<Chain> chains,
                   std::size_t times, Setting setting = Setting::plain) {
  const std::size_t count = chains.size() * times;
  return family_of(name, catches, count, [chains = std::move(chains), setting](Draw& draw) {
    draw.spread_over(chains.size());
    return chain_function(draw.random, draw.each(chains), setting);
  });
}

// Every binary op on every two of these.
Family on_ends() {
  constexpr std::size_t kEnds = 7;
  const Ops ops = ops_where(
      [](const OpDefinition& op) { return is_on_integers(op) && operand_count(op.form) == 2; });
  return family_of(
      "ends", "the folding and the range of each integer op at the ends of its type",
      ops.size() * kEnds * kEnds, [ops](Draw& draw) {
        const OpDefinition& op = *draw.each(ops);
        const Type type = Type::of(op.name.starts_with("index.")
                                       ? Scalar::index()
                                       : Scalar::integer(draw.random.pick({4, 8, 16, 32, 64})));
        const terms::Number all = terms::all_ones(type.element.width);
        const std::array<terms::Number, kEnds> ends{0, 1, 2, all, all - 1, all / 2, all / 2 + 1};
        Draft draft(draw.random, Mood::drawn(draw.random));
        const std::vector operands{draft.constant(type, {draw.each(ends)}),
                                   draft.constant(type, {draw.each(ends)})};
        std::vector<Type> types;
        for (const Scalar element : results_of(op.form, type.element))
          types.push_back(Type::of(element));
        const std::vector results =
            draft.add(op.name, operands, types, draft.properties_for(op, type.element));
        return mlir::function::case_of(std::move(draft).finish(results));
      });
}

// A symbol that is divided by itself again and again, which is what rewrites try to cancel.
Case with_one_symbol(Draw& draw) {
  using affine::Kind;
  const affine::Expr symbol(Kind::symbol, 0);
  constexpr std::array kKinds{Kind::floordiv, Kind::ceildiv, Kind::mod, Kind::mul, Kind::add};
  const bool has_constants = draw.digit(2) == 1;
  affine::Expr chain = symbol;
  for (std::size_t length = 3 + draw.digit(2); length > 0; --length) {
    const Kind kind = kKinds.at(draw.digit(kKinds.size()));
    const bool by_constant = has_constants && draw.random.one_in(3);
    chain = {kind, chain, by_constant ? affine::Expr(draw.random.between(2, 4)) : symbol};
  }
  Draft draft(draw.random, {.has_maps = true});
  const Value index = draft.argument(Type::of(Scalar::index()));
  const std::vector results =
      draft.add("affine.apply", {index}, {index.type},
                {{"map", text("affine_map<", to_text(affine::Map{0, 1, {chain}}), ">")}});
  return mlir::function::case_of(std::move(draft).finish(results));
}

// An op on a row of two elements and the constant 2.
Case past_the_row(Random& random, const std::string& op) {
  Draft draft(random, {});
  const Value row = draft.argument(Type::named("vector<2xi8>"));
  const Value far = draft.constant(Type::of(Scalar::index()), {2});
  const std::vector results =
      draft.add(op, {row, far}, {Type::named("i8")}, {{"static_position", array_text({kDynamic})}});
  return mlir::function::case_of(std::move(draft).finish(results));
}

Family bad_functions() {
  return {.name = "bad-functions",
          .catches = "a pass that takes what is no valid function",
          .make =
              [](Draw& draw) {
                const std::size_t kind = draw.digit(3);
                Case test = past_the_row(draw.random, kind == 1 ? "arith.addi" : "vector.extract");
                if (kind == 0) test.attributes.set("function", std::string("\"func.func\"("));
                if (kind == 2) test.inputs.emplace_back(Tensor(kI8, {}));
                return test;
              },
          .shares = {{kIndex, 3, 3}},
          .subject = "func"};
}

Family undefined_functions() {
  return {.name = "undefined",
          .catches = "nothing: a constant position is out of range",
          .make = [](Draw& draw) { return past_the_row(draw.random, "vector.extract"); },
          .shares = {{kIndex, 1, 1}},
          .subject = "func"};
}

}  // namespace

Case any_function(Random& random) {
  static const std::array pools{integer_arithmetic(),
                                integer_arithmetic(),
                                float_arithmetic(),
                                ops_named({"vector."}),
                                ops_named({"affine.", "index.", "arith.index_cast"}),
                                ops_named({"arith.", "vector."})};
  return random_function(random, pools.at(random.below(pools.size())));
}

Families function_families() {
  const Ops integers = integer_arithmetic();
  const Ops vectors = ops_named({"vector."});
  const Ops maps = ops_named({"affine."});
  const Ops every = ops_named({"arith.", "index.", "vector.", "affine."});
  const Ops ranged = ops_where([](const OpDefinition& op) {
    return is_on_integers(op) || op.name == "arith.select" || op.name.starts_with("affine.");
  });
  std::vector<Chain> conversions;
  for (const OpDefinition* first : ops_named({"arith.sitofp", "arith.uitofp", "arith.extf"})) {
    for (const OpDefinition* second : ops_named({"arith.cmpf", "arith.truncf", "arith.fpto"}))
      conversions.push_back({first, second});
  }
  return {
      family_of("random", "what needs several ops at once", 2500,
                [](Draw& draw) { return any_function(draw.random); }),
      enumerating("one-op", "the identities of each op, and its expansion", chains_of(every, 1),
                  40),
      enumerating("constants", "the folding of each op on edge constants", chains_of(every, 1), 30,
                  Setting::on_constants),
      on_ends(),
      enumerating("ranges", "a wrong range of each integer op, and what is done with it",
                  chains_of(ranged, 1), 130, Setting::in_ranges),
      enumerating("vector-ranges", "ranges that pass through vectors", chains_of(vectors, 1), 40,
                  Setting::in_ranges),
      enumerating("conversions", "a comparison or a rounding that is moved past a conversion",
                  conversions, 80),
      enumerating("integer-pairs", "rewrites of any two integer ops", chains_of(integers, 2), 4),
      enumerating("float-pairs", "rewrites of any two float ops", chains_of(float_arithmetic(), 2),
                  4),
      enumerating("related-pairs", "flags and constants in the rewrites of two related ops",
                  related_chains(2), 32),
      enumerating("flags", "a flag that is kept where constants are joined or an op is moved",
                  chains_of(ops_named({"arith.addi", "arith.subi", "arith.muli", "arith.shli",
                                       "arith.trunci"}),
                            2),
                  120, Setting::with_flags),
      enumerating("related-triples", "rewrites of three related ops", related_chains(3), 2),
      enumerating("vector-pairs", "elements that two vector ops put in the wrong place",
                  chains_of(vectors, 2), 28),
      enumerating("vector-shapes", "two changes of shape that are made one",
                  chains_of(ops_named({"vector.broadcast", "vector.shape_cast", "vector.transpose",
                                       "vector.extract", "vector.insert_strided"}),
                            2),
                  90),
      enumerating("vector-triples", "the same for three", chains_of(vectors, 3), 1),
      enumerating("vector-arithmetic", "arithmetic that is moved past a vector op",
                  chains_across(vectors, ops_named({"arith.addi", "arith.divsi", "arith.extsi",
                                                    "arith.trunci", "arith.select", "arith.cmpi",
                                                    "arith.bitcast"})),
                  4),
      enumerating("maps", "the simplification and lowering of one map",
                  chains_of(ops_named({"affine.apply", "affine.m"}), 1), 400),
      family_of("one-symbol", "a division by a symbol that is cancelled wrongly", 500,
                with_one_symbol),
      enumerating("affine-pairs", "maps and bases that are composed or cancelled",
                  chains_of(maps, 2), 50),
      bad_functions(),
      undefined_functions()};
}

}  // namespace assay::ir
