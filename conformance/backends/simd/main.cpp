// The backend `simd`. An argument forces one instruction set.
#include <hwy/targets.h>
#include <strings.h>

#include <cstdio>
#include <string>

#include "assay/host.h"
#include "conformance/backends/simd/backend.h"

int main(int argc, char** argv) {
  std::string available;
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {  // the best comes first
    const char* target_name = target == HWY_EMU128 ? "SCALAR" : hwy::TargetName(target);
    available += std::string(" ") + target_name;
    if (argc > 1 && strcasecmp(argv[1], target_name) != 0) continue;
    hwy::SetSupportedTargetsForTest(target);
    const std::string name = std::string("simd (") + target_name + ")";
    const assay_backend backend = assay::simd::make_backend(name.c_str(), target);
    return assay_serve_stdio(&backend);
  }
  std::fprintf(stderr, "this processor lacks %s; it has%s\n", argv[1], available.c_str());
  return 2;
}
