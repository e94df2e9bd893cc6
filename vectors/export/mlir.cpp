// A self-checking program for mlir-runner, one for each op and type. It calls only the C library.
#include <fmt/format.h>

#include <map>
#include <utility>

#include "vectors/cases/mlir_operation.h"
#include "vectors/export/exporter.h"
#include "vectors/mlir/types.h"

namespace assay {
namespace {

using mlir_text::kCurrentRelease;

enum class LaneRule : char { exact, either_sign, any_nan, anything };

constexpr std::string_view kHead =
    R"(// Prints a line for each wrong lane, and exits with 1 if there is one.
// RUN: mlir-opt %s {flags} | mlir-runner -O2 -e main --entry-point-result=void --shared-libs={libraries}
llvm.func @printf(!llvm.ptr, ...) -> i32
llvm.func @exit(i32)
llvm.mlir.global internal constant @wrong_lane("FAIL %s element %ld\0A\00")
llvm.mlir.global internal constant @summary("%ld cases, %ld wrong lanes\0A\00")

// Rules: 0 these bits, 1 these but for the sign, 2 any NaN, 3 anything.
func.func @check(%id: !llvm.ptr, %got: !llvm.ptr, %expected: !llvm.ptr, %rules: !llvm.ptr, %count: i64) -> i64
    attributes {{passthrough = ["noinline"]}} {{
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %either_sign = arith.constant 1 : i8
  %any_nan = arith.constant 2 : i8
  %anything = arith.constant 3 : i8
  %magnitude_mask = arith.constant {magnitude_mask} : {lane}
  %greatest_number = arith.constant {greatest_number} : {lane}
  %total = scf.for %i = %zero to %count step %one iter_args(%wrong = %zero) -> i64 : i64 {{
    %got_at = llvm.getelementptr %got[%i] : (!llvm.ptr, i64) -> !llvm.ptr, {lane}
    %expected_at = llvm.getelementptr %expected[%i] : (!llvm.ptr, i64) -> !llvm.ptr, {lane}
    %rule_at = llvm.getelementptr %rules[%i] : (!llvm.ptr, i64) -> !llvm.ptr, i8
    %maybe_poison = llvm.load %got_at {{alignment = 1}} : !llvm.ptr -> {lane}
    %y = llvm.freeze %maybe_poison : {lane}
    %right = llvm.load %expected_at {{alignment = 1}} : !llvm.ptr -> {lane}
    %rule = llvm.load %rule_at : !llvm.ptr -> i8
    %magnitude = arith.andi %y, %magnitude_mask : {lane}
    %right_magnitude = arith.andi %right, %magnitude_mask : {lane}
    %same_bits = arith.cmpi eq, %y, %right : {lane}
    %same_magnitude = arith.cmpi eq, %magnitude, %right_magnitude : {lane}
    %is_nan = arith.cmpi ugt, %magnitude, %greatest_number : {lane}
    %sign_is_free = arith.cmpi eq, %rule, %either_sign : i8
    %nan_is_free = arith.cmpi eq, %rule, %any_nan : i8
    %is_free = arith.cmpi eq, %rule, %anything : i8
    %by_sign = arith.andi %sign_is_free, %same_magnitude : i1
    %by_nan = arith.andi %nan_is_free, %is_nan : i1
    %by_bits = arith.ori %same_bits, %is_free : i1
    %by_rule = arith.ori %by_sign, %by_nan : i1
    %allowed = arith.ori %by_bits, %by_rule : i1
    %next = scf.if %allowed -> i64 {{
      scf.yield %wrong : i64
    }} else {{
      %format = llvm.mlir.addressof @wrong_lane : !llvm.ptr
      %printed = llvm.call @printf(%format, %id, %i) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, !llvm.ptr, i64) -> i32
      %more = arith.addi %wrong, %one : i64
      scf.yield %more : i64
    }}
    scf.yield %next : i64
  }}
  return %total : i64
}}
)";

constexpr std::string_view kCase = R"(llvm.mlir.global internal constant @id{n}("{id}\00")
llvm.mlir.global internal @got{n}(dense<0> : tensor<{count}x{lane}>) : !llvm.array<{count} x {lane}>
func.func @case{n}() -> i64 {{
  %count = arith.constant {count} : i64
  %id = llvm.mlir.addressof @id{n} : !llvm.ptr
  %first = llvm.mlir.addressof @first{n} : !llvm.ptr
  %last = llvm.mlir.addressof @{last}{n} : !llvm.ptr
  %got = llvm.mlir.addressof @got{n} : !llvm.ptr
  %expected = llvm.mlir.addressof @expected{n} : !llvm.ptr
  %rules = llvm.mlir.addressof @rules{n} : !llvm.ptr
  call @kernel{kernel}(%first, %last, %got, %count) : (!llvm.ptr, !llvm.ptr, !llvm.ptr, i64) -> ()
  %wrong = call @check(%id, %got, %expected, %rules, %count) : (!llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr, i64) -> i64
  return %wrong : i64
}}
)";

constexpr std::string_view kTail = R"(  %cases = arith.constant {0} : i64
  %format = llvm.mlir.addressof @summary : !llvm.ptr
  %printed = llvm.call @printf(%format, %cases, %wrong{0}) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i64, i64) -> i32
  %failed = arith.cmpi ne, %wrong{0}, %wrong0 : i64
  %status = arith.extui %failed : i1 to i32
  llvm.call @exit(%status) : (i32) -> ()
  return
}}
)";

std::optional<LaneRule> rule_of(const Freedom* freedom, ElementType type) {
  if (!freedom) return LaneRule::exact;
  if (freedom->kind == Freedom::Kind::anything) return LaneRule::anything;
  if (freedom->kind == Freedom::Kind::any_nan) return LaneRule::any_nan;
  if (freedom->kind == Freedom::Kind::within) return std::nullopt;
  const std::vector<Bits>& choices = freedom->choices;
  const bool differ_in_sign = type.is_float() && choices.size() == 2 &&
                              (choices[0] ^ choices[1]) == type.format().sign_mask();
  return differ_in_sign ? std::optional(LaneRule::either_sign) : std::nullopt;
}

std::optional<mlir_text::Operand> rules_of(const ExpectedTensor& expected) {
  mlir_text::Operand rules{"i8", 1, {}, {}};
  for (std::size_t lane = 0; lane < expected.tensor().size(); ++lane) {
    const auto rule = rule_of(expected.freedom_of(lane), expected.tensor().type());
    if (!rule) return std::nullopt;
    rules.bytes += static_cast<char>(*rule);
  }
  return rules;
}

// Not constant, so that nothing is folded before it runs.
std::string global(std::string_view name, std::size_t number, mlir_text::Operand lanes) {
  lanes.type = mlir_text::storage_type(lanes);
  lanes.shape = {static_cast<std::int64_t>(lanes.count())};
  return fmt::format("llvm.mlir.global @{0}{1}({2} : tensor<{3}x{4}>) : !llvm.array<{3} x {4}>\n",
                     name, number, mlir_text::dense_literal(lanes), lanes.count(), lanes.type);
}

std::string escaped(std::string_view id) {
  std::string out;
  for (const char c : id) {
    const bool is_plain = c >= ' ' && c <= '~' && c != '"' && c != '\\';
    out += is_plain ? std::string(1, c) : fmt::format("\\{:02X}", static_cast<std::uint8_t>(c));
  }
  return out;
}

std::string head(ElementType type, const std::string& lane, const std::string& flags) {
  const Bits mask = type.is_float() ? type.format().magnitude_mask() : type.mask();
  const Bits greatest = type.is_float() ? type.format().greatest_below_nans().value_or(mask) : mask;
  const bool uses_apfloat = flags.find("apfloat") != std::string::npos;
  return fmt::format(kHead, fmt::arg("flags", flags), fmt::arg("lane", lane),
                     fmt::arg("libraries", uses_apfloat ? "LIBDIR/libmlir_apfloat_wrappers.so"
                                                        : "LIBDIR/libmlir_c_runner_utils.so"),
                     fmt::arg("magnitude_mask", hexadecimal(mask, type.width())),
                     fmt::arg("greatest_number", hexadecimal(greatest, type.width())));
}

class SelfCheckingMlir final : public Exporter {
  bool add(const Golden& given, VectorWriter& out) override {
    const Golden golden = with_lanes(given);
    const auto operation = mlir_operation(golden.test);
    const auto* outputs = std::get_if<ExpectedOutputs>(&golden.expected);
    if (!operation || !outputs || !golden.test.op->has_answer(golden.test)) return false;
    const Tensor& right = outputs->at(0).tensor();
    const auto flags = mlir_text::lowering_flags(*operation, kCurrentRelease);
    const auto rules = rules_of(outputs->at(0));
    if (!flags || !rules || right.size() == 0 || !has_own_form(golden)) return false;

    const std::string name = text(operation->name, ".", operation->result_type, ".mlir");
    const mlir_text::Operand expected = mlir_operand(right);
    const std::string lane = mlir_text::storage_type(expected);
    Program& program = programs_[name];
    const std::size_t n = program.cases++;
    std::string part = n == 0 ? head(right.type(), lane, *flags) : "";
    const auto [kernel, is_new] = program.kernels.try_emplace(
        mlir_text::kernel_body(*operation, kCurrentRelease), program.kernels.size());
    if (is_new)
      part += "\n" + mlir_text::kernel_function(text("kernel", kernel->second), kernel->first);
    const bool is_binary = operation->operands.size() > 1;
    part += "\n" + global("first", n, operation->operands[0]) +
            (is_binary ? global("second", n, operation->operands[1]) : "") +
            global("expected", n, expected) + global("rules", n, *rules) +
            fmt::format(kCase, fmt::arg("n", n), fmt::arg("id", escaped(golden.test.id)),
                        fmt::arg("count", right.size()), fmt::arg("lane", lane),
                        fmt::arg("last", is_binary ? "second" : "first"),
                        fmt::arg("kernel", kernel->second));
    out.append(name, part, 1);
    return true;
  }

  void finish(VectorWriter& out) override {
    for (const auto& [name, program] : programs_) {
      std::string main = "\nfunc.func @main() {\n  %wrong0 = arith.constant 0 : i64\n";
      for (std::size_t n = 0; n < program.cases; ++n) {
        main += fmt::format(
            "  %of{0} = call @case{0}() : () -> i64\n"
            "  %wrong{1} = arith.addi %wrong{0}, %of{0} : i64\n",
            n, n + 1);
      }
      out.append(name, main + fmt::format(kTail, program.cases), 0);
    }
  }

  // A file may expect another type or shape than the op gives, and the kernel would overrun.
  static bool has_own_form(const Golden& golden) {
    const Expectation own = golden.test.op->evaluate(golden.test, kDefaultProfile, nullptr);
    return std::get<ExpectedOutputs>(own).at(0).tensor().describe_type() ==
           std::get<ExpectedOutputs>(golden.expected).at(0).tensor().describe_type();
  }

  struct Program {
    std::size_t cases = 0;
    std::map<std::string, std::size_t> kernels;
  };

  std::map<std::string, Program> programs_;
};

}  // namespace

std::unique_ptr<Exporter> mlir_exporter() { return std::make_unique<SelfCheckingMlir>(); }

}  // namespace assay
