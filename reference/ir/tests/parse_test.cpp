#include "reference/ir/parse.h"

#include <gtest/gtest.h>

#include "reference/ir/literals.h"
#include "reference/ir/print.h"

namespace assay::ir {
namespace {

std::string error_in(const std::string& source) {
  return std::get<SyntaxError>(parse(source)).describe(source);
}

TEST(GenericForm, IsPrintedAsItWasRead) {
  const std::string source =
      R"(%0:2 = "x.y"(%a, %b#1)[^bb1] <{set = affine_set<(d0) : (d0 >= 0)>, unit}> ({
^bb0(%i: memref<?xf32, strided<[1], offset: ?>>):
  "x.z"() {text = "a, \"b\" }"} : () -> ()
}, {
}) : (vector<[4]xi1>, (i8) -> i8) -> (index, tensor<?x2xbf16>)
)";
  const Operation op = std::get<0>(parse(source)).at(0);
  EXPECT_EQ(generic_text(op), source);
  EXPECT_EQ(op.results[1].name, "%0#1");
  EXPECT_FALSE(op.results[1].type.is_fixed);
  EXPECT_EQ(op.operands[1].type.container, Type::Container::other);
}

TEST(GenericForm, AnErrorHasItsLineAndColumn) {
  EXPECT_EQ(error_in("// x\n  %0 = \"a.b\"(%x) : () -> i8"), "2:22: each operand needs one type");
  EXPECT_EQ(error_in("func.func @f()"),
            "1:1: expected an op in the generic form, as --mlir-print-op-generic gives");
  std::string deep;
  for (std::size_t i = 0; i <= kMostNesting; ++i) deep += "\"a.b\"() ({";
  EXPECT_TRUE(error_in(deep).ends_with("regions are nested past the limit of 200"));
}

TEST(Literals, AreReadToTheNearestCode) {
  const auto bits = [](const char* attribute, const char* type) {
    return read_constant(attribute, Scalar::named(type).value()).value();
  };
  using Numbers = std::vector<terms::Number>;
  EXPECT_EQ(bits("dense<[[1.000000e-01], [-0.000000e+00]]> : vector<2x1xf32>", "f32"),
            (Numbers{0x3dcccccd, 0x80000000}));
  EXPECT_EQ(bits("1.401300e-45 : f32", "f32"), Numbers{1});
  EXPECT_EQ(bits("0x7E00 : f16", "f16"), Numbers{0x7e00});
  EXPECT_EQ(bits("-1 : i200", "i200"), Numbers{terms::all_ones(200)});
  EXPECT_FALSE(read_constant("256 : i8", Scalar::integer(8)));
}

}  // namespace
}  // namespace assay::ir
