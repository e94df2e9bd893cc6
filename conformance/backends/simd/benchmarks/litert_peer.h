// The XNNPACK inside LiteRT, which only Python can reach. It runs beside us and times itself.
#pragma once

#include <filesystem>
#include <memory>

#include "conformance/launch/process_tree.h"

namespace assay::simd {

class LitertPeer {
 public:
  explicit LitertPeer(const std::filesystem::path& model);

  // The mean of that many passes through the layers that XNNPACK takes. Throws Error if it has
  // ended.
  double nanoseconds(int passes);

 private:
  FileHandle socket_;
  std::unique_ptr<ProcessTree> process_;
};

}  // namespace assay::simd
