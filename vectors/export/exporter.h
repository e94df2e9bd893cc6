// Turns golden vectors into the files of one format.
#pragma once

#include <memory>
#include <optional>

#include "vectors/format/vector_writer.h"

namespace assay {

class Exporter {
 public:
  virtual ~Exporter() = default;

  // False if the format cannot express the case.
  virtual bool add(const Golden& golden, VectorWriter& out) = 0;
  virtual void finish(VectorWriter& /*out*/) {}

  // For a format with a budget: what it takes of that without any case, and for each that it can
  // express.
  virtual std::size_t fixed_bytes() const { return 0; }
  virtual std::optional<std::size_t> bytes_for(const Golden& /*golden*/) const {
    return std::nullopt;
  }
  // A board that runs a model has the memory for its layers, however large.
  virtual void lift_memory_limit() {}
};

std::unique_ptr<Exporter> jsonl_exporter();
std::unique_ptr<Exporter> mlir_exporter();
std::unique_ptr<Exporter> testfloat_exporter();
std::unique_ptr<Exporter> npy_exporter();
std::unique_ptr<Exporter> tflite_exporter();
std::unique_ptr<Exporter> circle_exporter();

// For the formats that have no sweeps: a short one as its lanes, and any other case as it is.
Golden with_lanes(const Golden& golden);

}  // namespace assay
