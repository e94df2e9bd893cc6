// The backend mlir:flatten: MLIR's own parser, folder and flattener. Given a .mlir file in place of
// a host, it prints the flattening of the map in it.
#include <llvm/Config/llvm-config.h>
#include <llvm/Support/raw_ostream.h>
#include <mlir/AsmParser/AsmParser.h>
#include <mlir/IR/AffineExprVisitor.h>
#include <mlir/IR/AffineMap.h>
#include <mlir/IR/BuiltinAttributes.h>
#include <mlir/IR/Diagnostics.h>
#include <mlir/IR/IntegerSet.h>
#include <mlir/IR/MLIRContext.h>

#include <array>
#include <cstring>
#include <fstream>
#include <map>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "assay/host.h"
#include "conformance/backends/mlir/attribute_text.h"

namespace assay::mlir_backend {
namespace {

using Row = std::vector<std::int64_t>;

class RecordingFlattener final : public mlir::SimpleAffineExprFlattener {
 public:
  using SimpleAffineExprFlattener::SimpleAffineExprFlattener;

  std::map<std::size_t, Row> definitions;  // the divisor, then the dividend

 protected:
  void addLocalFloorDivId(mlir::ArrayRef<std::int64_t> dividend, std::int64_t divisor,
                          mlir::AffineExpr text) override {
    Row& definition = definitions[numLocals] = {divisor};
    definition.insert(definition.end(), dividend.begin(), dividend.end());
    SimpleAffineExprFlattener::addLocalFloorDivId(dividend, divisor, text);
  }
};

// Each case has a context of its own, which keeps memory flat and cases apart.
struct Input {
  explicit Input(const std::string& text) {
    const mlir::ScopedDiagnosticHandler handler(
        &context, [&](mlir::Diagnostic& error) { problem = error.str(); });
    const mlir::Attribute attribute = mlir::parseAttribute(attribute_text(text.c_str()), &context);
    if (const auto as_map = llvm::dyn_cast_or_null<mlir::AffineMapAttr>(attribute))
      map = as_map.getValue();
    if (const auto as_set = llvm::dyn_cast_or_null<mlir::IntegerSetAttr>(attribute)) {
      set = as_set.getValue();
      map = mlir::AffineMap::get(set.getNumDims(), set.getNumSymbols(), set.getConstraints(),
                                 &context);
    }
  }

  mlir::MLIRContext context{mlir::MLIRContext::Threading::DISABLED};
  mlir::AffineMap map;
  mlir::IntegerSet set;
  std::string problem;
};

struct Flattened {
  std::string locals;
  std::vector<Row> rows;
};

std::optional<Flattened> flatten(Input& input) {
  const mlir::AffineMap map = input.map;
  RecordingFlattener flattener(map.getNumDims(), map.getNumSymbols());
  for (const mlir::AffineExpr result : map.getResults()) {
    if (mlir::failed(flattener.walkPostOrder(result))) return std::nullopt;
  }
  Flattened flat;
  llvm::raw_string_ostream(flat.locals) << mlir::AffineMap::get(
      map.getNumDims(), map.getNumSymbols(), flattener.localExprs, &input.context);
  for (const auto& row : flattener.operandExprStack) flat.rows.emplace_back(row.begin(), row.end());
  for (std::size_t i = 0; i < flattener.numLocals; ++i)
    flat.rows.push_back(flattener.definitions[i]);
  return flat;
}

assay_status run_flatten(assay_call* call) {
  Input input(assay_attr_text(call, "map"));
  if (!input.map || call->input_count > 0) return assay_reject(call, input.problem.c_str());
  const std::optional<Flattened> flat = flatten(input);
  if (!flat) return assay_reject(call, "the flattener failed");
  assay_return_text(call, flat->locals.c_str());
  for (const Row& row : flat->rows) assay_return_row(call, row.data(), row.size());
  return ASSAY_OK;
}

// What does not fold to a constant has no value, and then any will do.
Row values_at(Input& input, std::span<const std::int64_t> point) {
  std::vector<mlir::AffineExpr> constants;
  for (const std::int64_t x : point)
    constants.push_back(mlir::getAffineConstantExpr(x, &input.context));
  const mlir::ArrayRef<mlir::AffineExpr> all(constants);
  Row values;
  bool inside = true;
  for (const mlir::AffineExpr result : input.map.getResults()) {
    const auto folded = llvm::dyn_cast<mlir::AffineConstantExpr>(result.replaceDimsAndSymbols(
        all.take_front(input.map.getNumDims()), all.drop_front(input.map.getNumDims())));
    const std::int64_t value = folded ? folded.getValue() : 0;
    if (input.set)
      inside = inside &&
               (input.set.isEq(static_cast<unsigned>(values.size())) ? value == 0 : value >= 0);
    values.push_back(value);
  }
  return input.set ? Row{inside} : values;
}

assay_status run_apply(assay_call* call) {
  Input input(assay_attr_text(call, "map"));
  if (!input.map) return assay_reject(call, input.problem.c_str());
  const std::size_t variables = input.map.getNumInputs();
  const assay_tensor* points = call->input_count == 1 ? call->inputs : nullptr;
  if (!points || points->rank == 0 ||
      std::cmp_not_equal(points->shape[points->rank - 1], variables)) {
    return assay_reject(call, "the input is not a list of points");
  }
  const assay_tensor& y = call->outputs[0];
  const auto* coordinates = static_cast<const std::int64_t*>(points->data);
  for (std::size_t lane = 0; lane < y.count; coordinates += variables) {
    for (const std::int64_t value : values_at(input, {coordinates, variables})) {
      std::memcpy(static_cast<char*>(y.data) + y.element_size * lane++, &value, y.element_size);
    }
  }
  return ASSAY_OK;
}

int show(const char* path) {
  std::stringstream file;
  file << std::ifstream(path).rdbuf();
  const std::string text = file.str();
  const std::size_t start = std::min(text.find("affine_"), text.size());
  Input input(text.substr(start, text.find(">}", start) + 1 - start));
  const std::optional<Flattened> flat = input.map ? flatten(input) : std::nullopt;
  if (!flat) {
    llvm::errs() << path << ": not flattened. " << input.problem << "\n";
    return 1;
  }
  llvm::outs() << "parsed: " << input.map << "\nlocals: " << flat->locals << "\n";
  for (const Row& row : std::span(flat->rows).first(input.map.getNumResults())) {
    llvm::interleaveComma(row, llvm::outs() << "row: ");
    llvm::outs() << "\n";
  }
  return 0;
}

}  // namespace
}  // namespace assay::mlir_backend

int main(int argc, char** argv) {
  using namespace assay::mlir_backend;
  if (argc > 1) return show(argv[1]);
  const std::array<assay_op, 2> ops{
      {{.name = "affine.flatten", .run = run_flatten},
       {.name = "affine.apply", .run = run_apply, .types = "index i64"}}};
  const assay_backend backend{.name = "MLIR's flattener, LLVM version " LLVM_VERSION_STRING,
                              .ops = ops.data(),
                              .op_count = ops.size()};
  return assay_serve_stdio(&backend);
}
