#include "conformance/compile/adapters.h"

#include <algorithm>

#include "conformance/launch/installation.h"

namespace assay {

std::vector<std::filesystem::path> Adapter::files() const {
  std::vector<std::filesystem::path> all{
      std::filesystem::directory_iterator(shared_source("adapters") / folder), {}};
  std::ranges::sort(all);
  return all;
}

}  // namespace assay
