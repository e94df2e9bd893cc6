#pragma once

#include <mpfr.h>

namespace assay {

// MPFR's functions keep constants such as pi for each thread, and would leak them at its end.
inline void free_mpfr_cache_with_the_thread() {
  struct Cache {
    ~Cache() { mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE); }
  };
  [[maybe_unused]] thread_local const Cache cache;
}

}  // namespace assay
