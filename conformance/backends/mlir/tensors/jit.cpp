// Lowers kernels to LLVM and has mlir-runner run them. Operands are read at run time, so nothing
// can be folded.
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "conformance/backends/mlir/tensors/result.h"
#include "conformance/backends/mlir/tools/program.h"

namespace assay::mlir_backend {
namespace {

constexpr std::string_view kProgram = R"(
llvm.func @malloc(i64) -> !llvm.ptr
llvm.func @read(i32, !llvm.ptr, i64) -> i64
llvm.func @write(i32, !llvm.ptr, i64) -> i64
{kernels}
func.func @main() {{
  %stdout = arith.constant 1 : i32
  %data_file = arith.constant 3 : i32
  %in_size = arith.constant {in_size} : i64
  %out_size = arith.constant {out_size} : i64
  %in = llvm.call @malloc(%in_size) : (i64) -> !llvm.ptr
  %out = llvm.call @malloc(%out_size) : (i64) -> !llvm.ptr
  %got = llvm.call @read(%data_file, %in, %in_size) : (i32, !llvm.ptr, i64) -> i64
{calls}  %sent = llvm.call @write(%stdout, %out, %out_size) : (i32, !llvm.ptr, i64) -> i64
  return
}}
)";

constexpr std::string_view kCall =
    R"(  %a{n} = llvm.getelementptr %in[{first}] : (!llvm.ptr) -> !llvm.ptr, i8
  %b{n} = llvm.getelementptr %in[{second}] : (!llvm.ptr) -> !llvm.ptr, i8
  %y{n} = llvm.getelementptr %out[{result}] : (!llvm.ptr) -> !llvm.ptr, i8
  %count{n} = arith.constant {count} : i64
  call @kernel{kernel}(%a{n}, %b{n}, %y{n}, %count{n}) : (!llvm.ptr, !llvm.ptr, !llvm.ptr, i64) -> ()
)";

std::size_t result_size(const Operation& operation) {
  std::size_t size = 0;
  for (const Operand& result : operation.results) size += result.bytes.size();
  return size;
}

std::string flags_for(const Tools& tools, const Operation& operation) {
  if (tools.mode != Mode::emulate)
    return mlir_text::lowering_flags(operation, tools.release).value();
  const std::string expansions =
      tools.release < mlir_text::kCurrentRelease ? "" : " include-f4e2m1 include-f8e8m0";
  return fmt::format(
      "--pass-pipeline=builtin.module(arith-emulate-unsupported-floats{{source-types={} "
      "target-type=f32}},arith-expand{{include-bf16{}}},convert-vector-to-scf,convert-scf-to-cf,"
      "convert-vector-to-llvm,convert-to-llvm,reconcile-unrealized-casts)",
      operation.result_type, expansions);
}

struct Program {
  std::string text;
  std::string data;
  std::size_t output_size = 0;
};

Program program_for(std::span<const Operation> operations, int release) {
  Program program;
  std::map<std::string, std::size_t> numbers;
  std::string kernels;
  std::string calls;
  for (std::size_t n = 0; n < operations.size(); ++n) {
    const Operation& operation = operations[n];
    const auto [kernel, is_new] =
        numbers.try_emplace(mlir_text::kernel_body(operation, release), numbers.size());
    if (is_new)
      kernels += mlir_text::kernel_function(fmt::format("kernel{}", kernel->second), kernel->first);
    calls += fmt::format(
        kCall, fmt::arg("n", n), fmt::arg("first", program.data.size()),
        fmt::arg("second",
                 program.data.size() +
                     (operation.operands.empty() ? 0 : operation.operands[0].bytes.size())),
        fmt::arg("result", program.output_size), fmt::arg("count", result_lanes(operation)),
        fmt::arg("kernel", kernel->second));
    for (const Operand& operand : operation.operands) program.data += operand.bytes;
    program.output_size += result_size(operation);
  }
  program.text = fmt::format(kProgram, fmt::arg("kernels", kernels), fmt::arg("calls", calls),
                             fmt::arg("in_size", program.data.size()),
                             fmt::arg("out_size", program.output_size));
  return program;
}

}  // namespace

// The operations have one type, and so one pipeline.
std::vector<Result> compile_and_run(const Tools& tools, std::span<const Operation> operations) {
  const Program program = program_for(operations, tools.release);
  const std::string flags = flags_for(tools, operations[0]);
  Finished finished = tools.mode == Mode::emulate
                          ? run_program(tools.opt, "", program.text, {flags})
                          : run_program(tools.opt, flags, program.text);
  if (finished.succeeded()) {
    finished = run_program(tools.runner, "-O2 -e main --entry-point-result=void", finished.output,
                           tools.libraries, program.data);
  }
  std::vector<Result> results;
  if (finished.succeeded() && finished.output.size() == program.output_size) {
    std::size_t at = 0;
    for (const Operation& operation : operations) {
      results.push_back(
          {Result::Kind::computed, finished.output.substr(at, result_size(operation))});
      at += result_size(operation);
    }
  } else if (operations.size() > 1) {
    results = compile_and_run(tools, operations.first(operations.size() / 2));
  } else {
    results.push_back(failure_of(finished));
  }
  return results;
}

}  // namespace assay::mlir_backend
