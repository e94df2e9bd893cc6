// The backends mlir:fold, mlir:jit and mlir:emulate.
// Arguments: fold|jit|emulate RELEASE MLIR-OPT [MLIR-RUNNER LIBRARY...]
#include <algorithm>
#include <cstring>
#include <deque>
#include <map>
#include <utility>

#include "assay/host.h"
#include "conformance/backends/mlir/tensors/op_names.h"
#include "conformance/backends/mlir/tensors/result.h"
#include "conformance/backends/mlir/tools/program.h"
#include "vectors/mlir/types.h"

namespace assay::mlir_backend {
namespace {

Operation operation_of(assay_call* call) {
  Operation operation{.name = call->op,
                      .result_type = call->output_count > 0 ? call->outputs[0].type : ""};
  if (!mlir_text::knows(operation.name)) {
    operation.properties = assay_attr_text(call, "properties");
  } else if (!is_extraction(operation)) {
    operation.fastmath = assay_attr_text(call, "fastmath");
  }
  for (const assay_tensor& output : std::span(call->outputs, call->output_count)) {
    operation.results.push_back({output.type,
                                 output.element_size,
                                 {output.shape, output.shape + output.rank},
                                 std::string(output.count * output.element_size, '\0')});
  }
  for (const assay_tensor& input : std::span(call->inputs, call->input_count)) {
    if (!input.type) continue;
    const auto* bytes = static_cast<const char*>(input.data);
    operation.operands.push_back({input.type,
                                  input.element_size,
                                  {input.shape, input.shape + input.rank},
                                  {bytes, bytes + input.count * input.element_size}});
  }
  return operation;
}

// Only such an operation can be put into a kernel. MLIR's verifier is asked about the rest.
bool has_usual_form(const Operation& operation) {
  // The results of a case that must be rejected have no shape.
  if (!mlir_text::knows(operation.name)) return !operation.results[0].bytes.empty();
  const std::vector<Operand>& operands = operation.operands;
  const Operand& first = operands[0];
  if (operation.result_type != first.type) return false;
  if (!is_extraction(operation)) {
    return operands.size() == 2 && mlir_text::is_float(first.type) &&
           operands[1].type == first.type && operands[1].shape == first.shape;
  }
  if (first.shape.size() > 1 || first.count() == 0 || operands.size() != first.shape.size() + 1)
    return false;
  return first.shape.empty() || (operands[1].shape.empty() && operands[1].type.starts_with('i'));
}

bool is_out_of_range(const Operation& operation) {
  if (!is_extraction(operation) || operation.operands.size() < 2) return false;
  unsigned __int128 position = 0;
  std::memcpy(&position, operation.operands[1].bytes.data(), operation.operands[1].element_size);
  return position >= operation.operands[0].count();
}

// Starting MLIR costs as much as hundreds of cases, so each start takes many of those that wait.
class Batcher {
 public:
  explicit Batcher(Tools tools) : tools_(std::move(tools)) {}

  void expect(assay_call* call) {
    if (Operation operation = operation_of(call);
        !operation.results.empty() && is_lowered(operation))
      waiting_.push_back(std::move(operation));
  }

  assay_status answer(assay_call* call) {
    const Operation operation = operation_of(call);
    if (operation.results.empty()) return assay_reject(call, "it has no result");
    if (!is_lowered(operation))
      return assay_exclude(call, "types and shapes that MLIR lowers to LLVM");
    if (!done_.contains(operation)) run_from(operation);
    const Result& result = done_.at(operation);
    if (result.kind == Result::Kind::crashed)
      return assay_child_crashed(call, result.content.c_str());
    if (result.kind == Result::Kind::rejected) return assay_reject(call, result.content.c_str());
    if (result.kind == Result::Kind::not_done) {
      if (!mlir_text::knows(operation.name))
        return assay_exclude(call, "operands on which MLIR folds the op");
      const bool is_poison = has_usual_form(operation) && is_out_of_range(operation);
      return is_poison ? ASSAY_OK : assay_decline(call, result.content.c_str());
    }
    for (std::size_t i = 0, at = 0; i < call->output_count; ++i) {
      const std::size_t size = call->outputs[i].count * call->outputs[i].element_size;
      if (!result.poison.contains(i) && at < result.content.size())
        result.content.copy(static_cast<char*>(call->outputs[i].data), size, at);
      at += size;
    }
    return ASSAY_OK;
  }

 private:
  // So that no start is silent for long.
  static constexpr std::size_t kMostOperations = 400;
  static constexpr std::size_t kMostThatMayFail = 32;
  static constexpr std::size_t kMostLanes = 65536;

  bool folds() const { return tools_.mode == Mode::fold; }

  bool is_lowered(const Operation& operation) const {
    return folds() || mlir_text::knows(operation.name) ||
           mlir_text::lowering_flags(operation, tools_.release);
  }

  void run_from(const Operation& first) {
    waiting_.erase(waiting_.begin(), std::ranges::find(waiting_, first));
    if (!waiting_.empty()) waiting_.pop_front();
    std::vector<Operation> batch{first};
    const auto goes_along = [&](const Operation& next) {
      return has_usual_form(first) && has_usual_form(next) && first.name == next.name &&
             (mlir_text::knows(first.name) || batch.size() < kMostThatMayFail) &&
             (folds() || mlir_text::lowering_flags(first, tools_.release) ==
                             mlir_text::lowering_flags(next, tools_.release)) &&
             (tools_.mode != Mode::emulate || first.result_type == next.result_type);
    };
    for (std::size_t lanes = result_lanes(first);
         !waiting_.empty() && batch.size() < kMostOperations && lanes < kMostLanes &&
         goes_along(waiting_.front());
         waiting_.pop_front()) {
      batch.push_back(std::move(waiting_.front()));
      lanes += result_lanes(batch.back());
    }
    std::vector<Result> results =
        folds() || !has_usual_form(first) ? fold(tools_, batch) : compile_and_run(tools_, batch);
    done_.clear();
    for (std::size_t i = 0; i < results.size(); ++i) done_.emplace(batch[i], std::move(results[i]));
    waiting_.insert(waiting_.begin(), batch.begin() + std::ssize(results), batch.end());
  }

  Tools tools_;
  std::deque<Operation> waiting_;
  std::map<Operation, Result> done_;
};

struct Entry {
  const char* op;
  std::string types;
  const char* limits = nullptr;
};

// What each release has, lowers or folds.
std::vector<Entry> entries_for(Mode mode, int release) {
  const bool is_old = release < mlir_text::kCurrentRelease;
  const auto subf = [](std::string types) {
    return Entry{"arith.subf", std::move(types), "rounding=0"};
  };
  if (mode == Mode::emulate) return {subf(is_old ? "bf16" : "bf16 f4E2M1FN f8E8M0FNU")};
  const bool folds = mode == Mode::fold;
  std::string floats = folds ? "f16 bf16 tf32 f32 f64 f80 f128" : "f16 bf16 f32 f64 f80 f128";
  if (folds || !is_old) floats += " f8E5M2 f8E4M3 f8E4M3FN f8E5M2FNUZ f8E4M3FNUZ f8E4M3B11FNUZ";
  if (!is_old) floats += " f8E3M4 f6E2M3FN f6E3M2FN f4E2M1FN f8E8M0FNU";
  const std::string all_types = "i1 i4 i8 i16 i24 i32 i64 i128 index " + floats;
  std::vector<Entry> entries{
      subf(floats + " i32"),
      {"vector.extractelement", all_types, is_old && folds ? "rank=1 top_bit=0" : nullptr}};
  // The properties of the other ops are written as the current release has them.
  if (is_old) return entries;
  for (const char* op : kOpsByProperties) entries.push_back({op, all_types});
  return entries;
}

Mode mode_named(std::string_view name) {
  if (name == "fold") return Mode::fold;
  return name == "emulate" ? Mode::emulate : Mode::jit;
}

}  // namespace
}  // namespace assay::mlir_backend

int main(int argc, char** argv) {
  using namespace assay::mlir_backend;
  if (argc < 4) return 2;
  const std::string mode = argv[1];
  Tools tools{.release = std::stoi(argv[2]),
              .opt = argv[3],
              .runner = argc > 4 ? argv[4] : "",
              .libraries = {},
              .mode = mode_named(mode)};
  for (int i = 5; i < argc; ++i) tools.libraries.push_back(std::string("--shared-libs=") + argv[i]);
  const std::string name = "mlir:" + mode + ", " + version_of(tools.opt);
  const std::vector<Entry> entries = entries_for(tools.mode, tools.release);
  Batcher batcher(std::move(tools));
  std::vector<assay_op> ops;
  for (const Entry& entry : entries) {
    ops.push_back(
        {.name = entry.op,
         .run = [](assay_call* call) { return static_cast<Batcher*>(call->user)->answer(call); },
         .types = entry.types.c_str(),
         .limits = entry.limits,
         .user = &batcher,
         .preview = [](assay_call* call) { static_cast<Batcher*>(call->user)->expect(call); }});
  }
  const assay_backend backend{.name = name.c_str(), .ops = ops.data(), .op_count = ops.size()};
  return assay_serve_stdio(&backend);
}
