#include "reference/frame/frame.h"
#include "reference/patterns/arranging.h"
#include "reference/patterns/gather.h"
#include "reference/patterns/indexed.h"

namespace assay::tfl::shape {
using namespace frame;
namespace {

constexpr Input x{0, "x"};
constexpr Output y{0, "y"};

const std::string& out_type(const Case& c) { return c.attributes.get<std::string>("out_type"); }

Reading reading(const Case& c) {
  const Shape shape{std::ssize(c[x].shape())};
  return {.shape = shape,
          .source = [](std::size_t /*input*/, const Index& at) { return at[0]; },
          .data = [&c, shape] { return constant_of(c[x].shape(), shape); }};
}

std::string notation(const Case& c) { return text("an extent of ", c[x].describe_type()); }

// A scalar would have an empty result.
void draw_result_type(Random& random, Case& c) {
  Shape shape = c[x].shape();
  if (shape.empty()) shape = {1};
  if (random.one_in(16)) shape.insert(shape.begin(), 17, 1);
  give_shape(*c.inputs[x.position], shape);
  const bool is_wide = random.one_in(4);
  c.attributes.set("out_type", std::string(is_wide ? "INT64" : "INT32"));
  c.outputs[0] = {is_wide ? kI64 : kI32};
}

bool has_wide_result(const Case& c) { return type_of(c, *find_form(c), y) == kI64; }

constexpr Condition kResultType{
    "`out_type` is the type of the output: `INT32` for i32, and `INT64` for i64",
    [](const Case& c) {
      return unless(out_type(c) == (has_wide_result(c) ? "INT64" : "INT32"), "it is ", out_type(c));
    }};

}  // namespace

Op declare() {
  constexpr std::string_view kWhy = "the result is one short row";
  return {.name = "tfl.shape",
          .summary = "the extents of x: any type",
          .inputs = {x},
          .outputs = {y},
          .attributes = {type_attribute("out_type", "INT32")},
          .builtin = {{"SHAPE", 77, "ShapeOptions", 55, {{"out_type"}}}},
          .rules = {{"C1", kOperands}, {"U1", kTypes}, {"U2", kResultType}},
          .pattern = indexed({reading, notation, draw_result_type, /*reads_its_data=*/false}),
          .forms = {{{any_type, i32}, moved}, {{any_type, i64}, moved}},
          .caveats = {{Level::extended, "the output is i64", has_wide_result}},
          .features = {kInputRank,
                       kElements,
                       {"wide_result", "1 if the output is i64", number<has_wide_result>}},
          .harmless = {{"short-index", kWhy}, {"first-row", kWhy}}};
}

}  // namespace assay::tfl::shape
