#include <algorithm>
#include <utility>

#include "vectors/cases/int8/faults/pools.h"

namespace assay::tfl::max_pool_2d {

using namespace int8;

Faults faults() {
  Catalogue own = pool_faults("max");
  own.add("from-zero", "the search starts from 0",
          pooling([](const Integers& lanes, std::int64_t /*zero_point*/) {
            return std::max<std::int64_t>(std::ranges::max(lanes), 0);
          }));
  own.add("unsigned", "lanes are compared as unsigned",
          pooling([](const Integers& lanes, std::int64_t /*zero_point*/) {
            return std::ranges::max(lanes, {}, [](std::int64_t lane) { return lane & 0xff; });
          }));
  own.add("last-tap", "the last tap of a window with more than four is left out",
          pooling([](const Integers& lanes, std::int64_t /*zero_point*/) {
            return *std::max_element(lanes.begin(), lanes.end() - (lanes.size() > 4 ? 1 : 0));
          }));
  return std::move(own).done();
}

}  // namespace assay::tfl::max_pool_2d
