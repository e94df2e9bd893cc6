#include "vectors/cases/int8/faults/pools.h"

#include "reference/families/int8/output_stage.h"
#include "reference/families/int8/pool.h"
#include "vectors/cases/int8/faults/windows.h"

namespace assay::int8 {

Catalogue pool_faults(std::string_view prefix) {
  Catalogue own(prefix);
  own.add_activation_faults();
  own.add_loop_faults();
  add_window_faults(own, pool_window);
  own.misreads("zero-padding", "padding counts as lanes of 0",
               [](Case& test) { pad_with(test, pool_window(test), 0); });
  return own;
}

Fault::Run pooling(std::int64_t (*reduce)(const Integers& lanes, std::int64_t zero_point)) {
  return [=](const Case& valid, Trace* trace) {
    const OutputStage stage(valid, pool_output(valid));
    return with_lanes(valid, trace, [&](std::size_t lane) {
      return stage.activate(reduce(pooled_lanes(valid, lane), stage.zero_point), nullptr);
    });
  };
}

}  // namespace assay::int8
