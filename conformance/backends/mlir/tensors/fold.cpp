// Has mlir-opt fold operations on constants, and reads the constants that it leaves.
#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "conformance/backends/mlir/tensors/result.h"
#include "conformance/backends/mlir/tools/program.h"
#include "vectors/mlir/types.h"

namespace assay::mlir_backend {
namespace {

// The result is printed only at the end, and a crash would lose it all. So each operation has a
// function of its own, and the answers are read from the dump that follows the pass on each.
constexpr const char* kFlags =
    "--pass-pipeline=builtin.module(func.func(canonicalize)) --mlir-disable-threading "
    "--mlir-print-ir-after-all --mlir-print-elementsattrs-with-hex-if-larger=-1 -o /dev/null";

// The integers and booleans of an attribute such as dense<[[1, -2], [3, 4]]>.
std::string lanes_in(std::string_view attribute, const Operand& like) {
  const int width = mlir_text::width_of(like.type);
  std::string lanes;
  for (std::size_t at = attribute.starts_with("dense") ? 5 : 0;
       (at = attribute.find_first_of("-0123456789tf", at)) != std::string_view::npos;) {
    const std::size_t end = std::min(attribute.find_first_of(",]>", at), attribute.size());
    unsigned __int128 value = attribute[at] == 't' ? 1 : 0;
    for (const char digit : attribute.substr(at, end - at)) {
      if (std::isdigit(digit) != 0) value = value * 10 + (digit - '0');
    }
    value = (attribute[at] == '-' ? -value : value) << (128 - width) >> (128 - width);
    lanes.append(reinterpret_cast<const char*>(&value), like.element_size);
    at = end;
  }
  return lanes;
}

// From the lines of a function's body.
Result read_body(std::span<const std::string> body, const Operation& operation) {
  const std::string_view constant = "arith.constant ";
  const std::string& line = body.front();
  if (body.size() == 2 && line.find("ub.poison") != std::string::npos)
    return {Result::Kind::poison, ""};
  if (body.size() != 2 || line.find(constant) == std::string::npos)
    return {Result::Kind::not_done, "not folded"};
  const std::size_t start = line.find(constant) + constant.size();
  const Operand& like = operation.operands[0];
  const std::string lanes = lanes_in(line.substr(start, line.find(" :", start) - start), like);
  Result result{Result::Kind::computed, lanes};
  const bool is_splat = lanes.size() == like.element_size;
  for (std::size_t i = 1; is_splat && i < result_lanes(operation); ++i) result.content += lanes;
  return result;
}

// Of the first operations, as far as mlir-opt got.
std::vector<Result> read_dumps(const Finished& finished, std::span<const Operation> operations) {
  const std::vector<std::string> lines = finished.log_lines();
  std::vector<Result> results;
  for (auto line = lines.begin(); line != lines.end() && results.size() < operations.size();
       ++line) {
    if (!line->starts_with(fmt::format("func.func @f{}()", results.size()))) continue;
    const auto end = std::find(line, lines.end(), "}");
    if (end == lines.end()) break;
    results.push_back(read_body({line + 1, end}, operations[results.size()]));
  }
  return results;
}

}  // namespace

std::vector<Result> fold(const Tools& tools, std::span<const Operation> operations) {
  std::string module;
  for (std::size_t i = 0; i < operations.size(); ++i)
    module += mlir_text::folding_function(fmt::format("f{}", i), operations[i], tools.release);
  const Finished finished = run_program(tools.opt, kFlags, module);
  std::vector<Result> results = read_dumps(finished, operations);
  if (results.size() == operations.size()) return results;
  if (operations.size() == 1) return {failure_of(finished)};
  // Only a run of its own can blame an operation. A crash points at one; the verifier stops all.
  const std::span<const Operation> rest = operations.subspan(results.size());
  const std::size_t suspects = finished.signal != 0 ? 1 : (rest.size() + 1) / 2;
  for (const auto part : {rest.first(suspects), rest.subspan(suspects)}) {
    if (!part.empty()) std::ranges::move(fold(tools, part), std::back_inserter(results));
  }
  return results;
}

}  // namespace assay::mlir_backend
