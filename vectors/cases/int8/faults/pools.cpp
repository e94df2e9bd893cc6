#include "vectors/cases/int8/faults/pools.h"

#include "reference/patterns/window.h"
#include "reference/patterns/wording.h"
#include "vectors/cases/int8/faults/windows.h"
#include "vectors/cases/int8_steps.h"

namespace assay::int8 {

Catalogue pool_faults(std::string_view prefix) {
  Catalogue own(prefix);
  own.add_activation_faults();
  own.add_loop_faults();
  add_window_faults(own, window_of);
  own.misreads("zero-padding", "padding counts as lanes of 0",
               [](Case& test) { pad_with(test, window_of(test), 0); });
  return own;
}

Fault::Run pooling(std::int64_t (*reduce)(const Integers& lanes, std::int64_t zero_point)) {
  return [=](const Case& valid, Trace* trace) {
    const OutputStage stage(valid);
    return with_lanes(valid, trace, [&](std::size_t lane) {
      return stage.activate(reduce(folded_elements(*layout_of(valid), lane), stage.zero_point));
    });
  };
}

}  // namespace assay::int8
