// Has mlir-opt fold operations on constants, and reads the constants that it leaves.
#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <sstream>

#include "conformance/backends/mlir/tensors/result.h"
#include "conformance/backends/mlir/tools/program.h"
#include "vectors/mlir/types.h"

namespace assay::mlir_backend {
namespace {

constexpr const char* kFlags =
    "--pass-pipeline=builtin.module(func.func(canonicalize)) --mlir-disable-threading "
    "--mlir-print-elementsattrs-with-hex-if-larger=-1";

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

// From the lines of a function's body, the last of which returns the results.
Result read_body(std::span<const std::string> body, const Operation& operation) {
  constexpr std::string_view kConstant = "constant ";
  Result result{Result::Kind::computed, ""};
  std::size_t at = 0;
  for (const Operand& like : operation.results) {
    at = body.back().find('%', at + 1);
    const std::string name = body.back().substr(at, body.back().find_first_of(", ", at) - at);
    const auto line = std::ranges::find_if(
        body, [&](const std::string& one) { return one.starts_with(name + " = "); });
    const bool is_poison = line != body.end() && line->find("ub.poison") != std::string::npos;
    if (!is_poison && (line == body.end() || line->find(kConstant) == std::string::npos))
      return {Result::Kind::not_done, "not folded"};
    if (is_poison) result.poison.insert(&like - operation.results.data());
    const std::size_t start = line->find(kConstant) + kConstant.size();
    const std::string lanes =
        is_poison ? like.bytes
                  : lanes_in(line->substr(start, line->find(" :", start) - start), like);
    for (std::size_t size = 0; !lanes.empty() && size < like.bytes.size(); size += lanes.size())
      result.content += lanes;
  }
  return result;
}

// Of the first operations, as far as mlir-opt got.
std::vector<Result> read_functions(const std::string& printed,
                                   std::span<const Operation> operations) {
  std::vector<std::string> lines;
  std::istringstream stream(printed);
  for (std::string line; std::getline(stream >> std::ws, line);) lines.push_back(line);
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
  // A crash loses all output. The dumps that follow the pass on each function are slow, but show
  // how far it gets.
  const bool needs_dumps = finished.signal != 0 && operations.size() > 1;
  std::vector<Result> results = read_functions(
      needs_dumps ? run_program(tools.opt, kFlags, module, {"--mlir-print-ir-after-all"}).log
                  : finished.output,
      operations);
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
