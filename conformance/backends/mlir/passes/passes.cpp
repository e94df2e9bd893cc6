#include "conformance/backends/mlir/passes/passes.h"

#include <algorithm>

namespace assay::mlir_backend {
namespace {

using Kind = Transformed::Kind;
using Modules = std::span<const std::string>;

constexpr std::string_view kMarker = "// -----";

std::string first_error(const Finished& finished) {
  constexpr std::string_view kLead = "error: ";
  for (const std::string& line : finished.log_lines()) {
    if (const std::size_t at = line.find(kLead); at != std::string::npos)
      return line.substr(at + kLead.size());
  }
  return "a pass failed";
}

// The assertion that failed, or else the innermost of MLIR's functions on the stack.
std::string place_of_crash(const Finished& finished) {
  std::string place;
  for (const std::string& line : finished.log_lines()) {
    for (const std::string_view lead : {"Assertion `", "LLVM ERROR: ", "UNREACHABLE "}) {
      if (const std::size_t at = line.find(lead); at != std::string::npos)
        return ": " + line.substr(at);
    }
    const std::size_t address = line.find(" 0x");
    const std::size_t name = line.find(" mlir::", address);
    if (place.empty() && name != std::string::npos && name == line.find(' ', address + 1))
      place = " in" + line.substr(name, line.find_first_of("(<", name) - name);
  }
  return place;
}

Finished run_split(const Passes& passes, Modules modules, std::vector<std::string> more) {
  // mlir-opt misreads a marker on the first line.
  std::string source = " ";
  for (const std::string& module : modules)
    source += (&module == modules.data() ? "" : "\n" + std::string(kMarker) + "\n") + module;
  more.emplace_back("--split-input-file");
  return passes.run(source, more);
}

bool is_blank(const std::string& text) {
  return text.find_first_not_of(" \n") == std::string::npos;
}

Transformed run_alone(const Passes& passes, const std::string& module, bool is_taken = false) {
  const Finished finished = passes.run(module);
  if (finished.succeeded()) return {Kind::done, finished.output};
  if (finished.signal != 0) return {Kind::crashed, finished.death() + place_of_crash(finished)};
  if (is_taken) return {Kind::invalid, first_error(finished)};
  // Without the verifier, a pass that refuses still does.
  const Finished unverified = passes.run(module, {"--verify-each=false"});
  return {unverified.succeeded() || unverified.signal != 0 ? Kind::invalid : Kind::refused,
          first_error(finished)};
}

// mlir-opt names its pipeline as it starts on each module, so its log says where it crashed.
std::size_t modules_begun(const Finished& finished) {
  return std::ranges::count_if(finished.log_lines(), [](const std::string& line) {
    return line.starts_with("Pass Manager with");
  });
}

// The output for each of the first modules, which is blank if it gave none. They end before one
// that may have crashed.
std::vector<std::string> outputs_of(const Passes& passes, Modules modules,
                                    const std::vector<std::string>& more) {
  if (modules.empty()) return {};
  std::vector<std::string> flags = more;
  flags.emplace_back("--dump-pass-pipeline");
  const Finished finished = run_split(passes, modules, flags);
  std::vector<std::string> outputs = splits_of(finished.output);
  if (finished.signal == 0 && outputs.size() == modules.size()) return outputs;
  // What it had not yet written is lost, and the last part may be cut short.
  const std::size_t suspect =
      std::clamp<std::size_t>(modules_begun(finished), 1, modules.size()) - 1;
  outputs.resize(finished.signal != 0 ? std::min(outputs.size() - 1, suspect) : 0);
  std::ranges::move(
      outputs_of(passes, modules.subspan(outputs.size(), suspect - outputs.size()), more),
      std::back_inserter(outputs));
  return outputs;
}

}  // namespace

std::vector<std::string> splits_of(std::string_view source) {
  std::vector<std::string> parts;
  std::size_t start = 0;
  for (std::size_t at = 0; (at = source.find(kMarker, at)) != std::string_view::npos;) {
    at += kMarker.size();
    if (source.substr(at).starts_with('-')) continue;  // a longer rule is only a comment
    parts.emplace_back(source.substr(start, at - kMarker.size() - start));
    start = at;
  }
  parts.emplace_back(source.substr(start));
  return parts;
}

Finished Passes::run(const std::string& source, const std::vector<std::string>& more) const {
  std::vector<std::string> all = flags;
  all.insert(all.end(), more.begin(), more.end());
  return run_program(
      program,
      "--allow-unregistered-dialect --mlir-disable-threading --mlir-print-op-generic "
      "--mlir-print-local-scope "
      "--mlir-print-elementsattrs-with-hex-if-larger=-1 --mlir-print-op-on-diagnostic=false",
      source, all);
}

std::vector<Transformed> Passes::run_on_first(Modules modules) const {
  constexpr std::size_t kMostRunAlone = 8;
  std::vector<std::string> outputs =
      modules.size() > 1 ? outputs_of(*this, modules, {}) : std::vector<std::string>{};
  std::vector<std::string> failed;
  for (std::size_t i = 0; i < outputs.size() && !explains_refusals; ++i) {
    if (is_blank(outputs[i])) failed.push_back(modules[i]);
  }
  const std::vector<std::string> unverified = outputs_of(*this, failed, {"--verify-each=false"});
  std::vector<Transformed> results;
  for (std::size_t i = 0, failure = 0, alone = 0;
       i <= outputs.size() && i < modules.size() && alone < kMostRunAlone; ++i) {
    if (i < outputs.size() && !is_blank(outputs[i])) {
      results.push_back({Kind::done, std::move(outputs[i])});
      continue;
    }
    const std::string* without_the_verifier =
        failure < unverified.size() ? &unverified[failure++] : nullptr;
    const bool is_refused = without_the_verifier && is_blank(*without_the_verifier);
    results.push_back(is_refused ? Transformed{Kind::refused, ""}
                                 : run_alone(*this, modules[i], without_the_verifier != nullptr));
    alone += is_refused ? 0 : 1;
  }
  return results;
}

std::vector<Transformed> Passes::run_on_each(Modules modules) const {
  std::vector<Transformed> results;
  while (results.size() < modules.size())
    std::ranges::move(run_on_first(modules.subspan(results.size())), std::back_inserter(results));
  return results;
}

}  // namespace assay::mlir_backend
