// The backend mlir:simplify. Its argument is the mlir-opt to drive.
#include <algorithm>
#include <map>
#include <utility>

#include "assay/host.h"
#include "conformance/backends/mlir/attribute_text.h"
#include "conformance/backends/mlir/simplify/mlir_opt.h"
#include "conformance/backends/mlir/tools/program.h"

namespace assay::mlir_backend {
namespace {

// Starting mlir-opt costs as much as a thousand maps, so each run takes all that are waiting.
class Simplifier {
 public:
  explicit Simplifier(std::string program) : program_(std::move(program)) {}

  void expect(assay_call* call) { waiting_.push_back(attribute_of(call)); }

  assay_status answer(assay_call* call) {
    if (call->input_count > 0) {
      std::erase(waiting_, attribute_of(call));
      return assay_reject(call, "it takes no tensors");
    }
    const std::string attribute = attribute_of(call);
    if (!done_.contains(attribute)) run_from(attribute);
    const OptRun& run = done_.at(attribute);
    if (!run.simplified.empty()) {
      assay_return_text(call, run.simplified[0].c_str());
      return ASSAY_OK;
    }
    if (run.death.empty()) return assay_reject(call, run.complaint.c_str());
    return assay_child_crashed(call, run.death.c_str());
  }

 private:
  static std::string attribute_of(assay_call* call) {
    return attribute_text(assay_attr_text(call, "map"));
  }

  void run_from(const std::string& attribute) {
    done_.clear();
    waiting_.erase(waiting_.begin(), std::ranges::find(waiting_, attribute));
    if (waiting_.empty()) waiting_.push_back(attribute);
    // Only a run of its own can blame an attribute, so the one at which the last run stopped has
    // one.
    std::size_t count =
        std::exchange(stopped_short_, false) ? 1 : std::min(waiting_.size(), reach_);
    OptRun run = run_mlir_opt(program_, std::span(waiting_).first(count));
    if (run.simplified.empty() && count > 1) {
      reach_ = std::max<std::size_t>(count / 4, 1);  // the parser stops before any pass has run
      count = 1;
      run = run_mlir_opt(program_, std::span(waiting_).first(1));
    } else {
      reach_ = std::min(2 * reach_, kLongestReach);
    }
    const std::size_t settled = std::clamp<std::size_t>(run.simplified.size(), 1, count);
    for (std::size_t i = 0; i < settled; ++i)
      done_[waiting_[i]] = run.simplified.empty() ? run : OptRun{{run.simplified[i]}};
    stopped_short_ = settled < count;
    waiting_.erase(waiting_.begin(), waiting_.begin() + static_cast<std::ptrdiff_t>(settled));
  }

  static constexpr std::size_t kLongestReach = 4096;

  std::string program_;
  std::vector<std::string> waiting_;
  std::map<std::string, OptRun> done_;
  std::size_t reach_ = kLongestReach;
  bool stopped_short_ = false;
};

}  // namespace
}  // namespace assay::mlir_backend

int main(int argc, char** argv) {
  using namespace assay::mlir_backend;
  if (argc != 2) return 2;
  Simplifier simplifier(argv[1]);
  const std::string name = "mlir-opt, " + version_of(argv[1]);
  const assay_op op{
      .name = "affine.simplify",
      .run = [](assay_call* call) { return static_cast<Simplifier*>(call->user)->answer(call); },
      .user = &simplifier,
      .preview = [](assay_call* call) { static_cast<Simplifier*>(call->user)->expect(call); }};
  const assay_backend backend{.name = name.c_str(), .ops = &op, .op_count = 1};
  return assay_serve_stdio(&backend);
}
