#include "vectors/export/exporter.h"

#include "reference/core/error.h"
#include "reference/core/sweep.h"
#include "vectors/cases/generators.h"
#include "vectors/format/case_json.h"

namespace assay {
namespace {

class JsonLines final : public Exporter {
  bool add(const Golden& golden, VectorWriter& out) override {
    const std::string line = to_line(golden);
    if (line.size() > kMaxObjectBytes) {
      throw Error(text(golden.test.id, ": its line would be past the limit of ",
                       kMaxObjectBytes >> 20, " MiB of text, and could not be read back"));
    }
    out.append(text(golden.test.op->name, ".jsonl"), line, 1);
    return true;
  }
};

class TestFloatLines final : public Exporter {
  bool add(const Golden& golden, VectorWriter& out) override {
    const auto lines = generators_of(*golden.test.op).testfloat;
    const std::optional<FilePart> part = lines ? lines(with_lanes(golden)) : std::nullopt;
    if (part) out.append(part->file, part->text, 1);
    return part.has_value();
  }
};

}  // namespace

std::unique_ptr<Exporter> jsonl_exporter() { return std::make_unique<JsonLines>(); }
std::unique_ptr<Exporter> testfloat_exporter() { return std::make_unique<TestFloatLines>(); }

Golden with_lanes(const Golden& golden) {
  constexpr std::uint64_t kMostLanes = 65536;
  const std::optional<Sweep>& sweep = golden.test.sweep;
  if (!sweep || sweep->count > kMostLanes) return golden;
  return make_golden(lanes_of_sweep(golden.test, 0, sweep->count), golden.profile);
}

}  // namespace assay
