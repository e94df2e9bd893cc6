// The backend mlir:opt. Arguments: MLIR-OPT FLAG...
#include <sys/resource.h>

#include <algorithm>
#include <deque>
#include <map>
#include <sstream>

#include "assay/host.h"
#include "conformance/backends/mlir/passes/passes.h"

namespace assay::mlir_backend {
namespace {

constexpr std::string_view kName = "sym_name = \"";

std::string with_name(std::string function, const std::string& name) {
  if (const std::size_t at = function.find(kName); at != std::string::npos) {
    const std::size_t start = at + kName.size();
    function.replace(start, function.find('"', start) - start, name);
  }
  return function;
}

// mlir-opt numbers values through the whole module, and an answer must not depend on its batch.
std::string renumbered(const std::string& function) {
  std::map<std::string, std::size_t> numbers;
  std::string out;
  for (std::size_t at = 0; at < function.size();) {
    const std::size_t end =
        function[at] == '%' ? function.find_first_of(" ,:#)", at) : function.find('%', at);
    const std::string part = function.substr(at, end - at);
    out += function[at] == '%'
               ? "%" + std::to_string(numbers.try_emplace(part, numbers.size()).first->second)
               : part;
    at = end;
  }
  return out;
}

// The functions of a printed module, by their names.
std::map<std::string, std::string> functions_in(const std::string& module) {
  std::map<std::string, std::string> functions;
  std::string* open = nullptr;
  std::istringstream lines(module);
  for (std::string line; std::getline(lines, line);) {
    const std::size_t name = line.find(kName);
    if (line.starts_with("  \"") && name != std::string::npos) {
      const std::size_t start = name + kName.size();
      open = &functions[line.substr(start, line.find('"', start) - start)];
    }
    if (open && line.starts_with("  ")) *open += line.substr(2) + "\n";
  }
  return functions;
}

// Starting mlir-opt costs as much as hundreds of functions, so each run takes all that are waiting.
class PassBatcher {
 public:
  explicit PassBatcher(Passes passes) : passes_(std::move(passes)) {}

  void expect(assay_call* call) { waiting_.emplace_back(assay_attr_text(call, "function")); }

  assay_status answer(assay_call* call) {
    const std::string function = assay_attr_text(call, "function");
    if (call->input_count > 0) return assay_reject(call, "it takes no tensors");
    if (!done_.contains(function)) run_from(function);
    const auto& [kind, text] = done_.at(function);
    if (kind == Transformed::Kind::crashed) return assay_child_crashed(call, text.c_str());
    if (kind == Transformed::Kind::invalid)
      return assay_reject(call, ("the output is invalid: " + text).c_str());
    if (kind == Transformed::Kind::refused)
      return assay_exclude(call, "a function that mlir-opt reads, and that its passes take");
    assay_return_text(call, renumbered(text).c_str());
    return ASSAY_OK;
  }

 private:
  // So that no run is silent for long.
  static constexpr std::size_t kMostFunctions = 512;

  void run_from(const std::string& first) {
    waiting_.erase(waiting_.begin(), std::ranges::find(waiting_, first));
    if (waiting_.empty()) waiting_.push_back(first);
    const auto end =
        waiting_.begin() + static_cast<std::ptrdiff_t>(std::min(waiting_.size(), kMostFunctions));
    const std::vector<std::string> batch(waiting_.begin(), end);
    done_.clear();
    const std::size_t settled =
        batch.size() > 1 && run_in_one_module(batch) ? batch.size() : run_apart(batch);
    waiting_.erase(waiting_.begin(), waiting_.begin() + static_cast<std::ptrdiff_t>(settled));
  }

  // Ten times as fast, but one function that goes wrong spoils it.
  bool run_in_one_module(const std::vector<std::string>& batch) {
    std::string module;
    for (std::size_t i = 0; i < batch.size(); ++i) module += with_name(batch[i], std::to_string(i));
    const Finished finished = passes_.run(module);
    const std::map<std::string, std::string> functions = functions_in(finished.output);
    if (!finished.succeeded() || functions.size() != batch.size()) return false;
    for (std::size_t i = 0; i < batch.size(); ++i) {
      const auto found = functions.find(std::to_string(i));
      if (found == functions.end()) return false;
      done_[batch[i]] = {Transformed::Kind::done, with_name(found->second, "f")};
    }
    return true;
  }

  // Returns how many it settled.
  std::size_t run_apart(const std::vector<std::string>& batch) {
    std::vector<std::string> modules;
    modules.reserve(batch.size());
    for (const std::string& function : batch) modules.push_back(with_name(function, "f"));
    std::vector<Transformed> results = passes_.run_on_first(modules);
    for (std::size_t i = 0; i < results.size(); ++i) {
      if (results[i].kind == Transformed::Kind::done)
        results[i].text = functions_in(results[i].text)["f"];
      done_[batch[i]] = std::move(results[i]);
    }
    return results.size();
  }

  Passes passes_;
  std::deque<std::string> waiting_;
  std::map<std::string, Transformed> done_;
};

// A pass that reads a wild size would fill the machine's memory, and a slow batch would be blamed
// on an innocent function. A build with AddressSanitizer cannot start under the limit.
void limit_the_memory_of(const std::string& mlir_opt) {
  constexpr rlim_t kMostBytes = rlim_t{1} << 30;
  rlimit given{};
  getrlimit(RLIMIT_DATA, &given);
  const rlimit lower{std::min(given.rlim_cur, kMostBytes), given.rlim_max};
  setrlimit(RLIMIT_DATA, &lower);
  if (!run_program(mlir_opt, "--version", "").succeeded()) setrlimit(RLIMIT_DATA, &given);
}

}  // namespace
}  // namespace assay::mlir_backend

int main(int argc, char** argv) {
  using namespace assay::mlir_backend;
  if (argc < 3) return 2;
  limit_the_memory_of(argv[1]);
  PassBatcher batcher(
      {.program = argv[1], .flags = {argv + 2, argv + argc}, .explains_refusals = false});
  const std::string name = "mlir-opt, " + version_of(argv[1]);
  const assay_op op{
      .name = "mlir.function",
      .run = [](assay_call* call) { return static_cast<PassBatcher*>(call->user)->answer(call); },
      .user = &batcher,
      .preview = [](assay_call* call) { static_cast<PassBatcher*>(call->user)->expect(call); }};
  const assay_backend backend{.name = name.c_str(), .ops = &op, .op_count = 1};
  return assay_serve_stdio(&backend);
}
