// The intrinsics that LLVM has for every target, and the C library's functions on memory.
#include <algorithm>
#include <cstdlib>

#include "conformance/machine/arithmetic.h"
#include "conformance/machine/builtins.h"

namespace assay::machine {
namespace {

Model on_lanes(LaneModel model, bool is_unsigned) {
  return [=](const Call& call) {
    return each_lane(call.result, [&](int i) {
      const std::array both{number_in(call.lane(0, i), is_unsigned),
                            number_in(call.lane(1, i), is_unsigned)};
      return model(both[0], both[1], call.result.lane_bits(), is_unsigned);
    });
  };
}

Bits magnitude(const Call& call) {
  const bool must_fit = call.arguments.size() == 1 || call.number(1) != 0;
  return each_lane(call.result, [&](int i) {
    const Term x = call.lane(0, i).as_signed();
    const int width = call.result.lane_bits();
    if (must_fit) call.state.require(!equal(x, exact::signed_range(width).low), Breach::overflow);
    return Bits(max(x, -x), width);
  });
}

Bits leading_zeros(const Call& call) {
  return each_lane(call.result, [&](int i) {
    const Term x = call.lane(0, i).as_unsigned();
    Term count = 0;
    for (int bit = 0; bit < call.result.lane_bits(); ++bit)
      count = count + less(x, exact::power_of_two(bit));
    return Bits(count, call.result.lane_bits());
  });
}

Bits swapped_bytes(const Call& call) {
  const int bytes = call.result.lane_bits() / 8;
  return each_lane({call.result.bits, call.result.bits / 8}, [&](int i) {
    return call[0].lane(i / bytes * bytes + bytes - 1 - i % bytes, 8);
  });
}

Model funnel_shift(bool goes_left) {
  return [=](const Call& call) {
    const int width = call.result.lane_bits();
    return each_lane(call.result, [&](int i) {
      const auto by = static_cast<int>(
          call.state.the_value_of(call.lane(2, i).as_unsigned(), "a rotation") % width);
      return call.lane(1, i).append(call.lane(0, i)).slice(goes_left ? width - by : by, width);
    });
  };
}

std::int64_t size_in(const Call& call) {
  return static_cast<std::int64_t>(
      std::min<Value>(call.state.the_value_of(call[2].as_unsigned(), "a size"), INT32_MAX));
}

Bits move_bytes(const Call& call) {
  call.state.copy(call[0], call[1], size_in(call));
  return call[0];
}

Bits copy_bytes(const Call& call) {
  const std::optional<Pointer> to = call.state.pointer_in(call[0]);
  const std::optional<Pointer> from = call.state.pointer_in(call[1]);
  if (to && from && to->object == from->object && to->offset != from->offset &&
      std::abs(to->offset - from->offset) < size_in(call))
    call.state.require(0, Breach::undefined, "calls memcpy on bytes that overlap");
  return move_bytes(call);
}

Bits set_bytes(const Call& call) {
  call.state.fill(call[0], call[1].slice(0, 8), size_in(call));
  return call[0];
}

Model on_an_object(void (State::*change)(ObjectId)) {
  return [=](const Call& call) {
    (call.state.*change)(call[0].as_pointer().value().object);
    return Bits();
  };
}

// What was saved is the number of objects.
Bits restore_the_stack(const Call& call) {
  for (auto id = static_cast<ObjectId>(call.number(0)); id < call.state.objects(); ++id) {
    if (call.state.object(id).is_a_local) call.state.end_life(id);
  }
  return {};
}

// clang's own checks see a count before it is narrowed, and constants before they are folded.
Model breach_of(Breach breach, const char* detail = "") {
  return [=](const Call& call) {
    call.state.require(0, breach, detail);
    return Bits();
  };
}

bool is_set(const Call& call, std::size_t mask, int lane) {
  return call.state.the_value_of(call.lane(mask, lane).as_unsigned(), "a mask") != 0;
}

Bits masked_load(const Call& call) {
  const int width = call.result.lane_bits();
  return each_lane(call.result, [&](int i) {
    return is_set(call, 1, i) ? call.state.load(call.state.moved(call[0], i * width / 8), width)
                              : call.lane(2, i);
  });
}

Bits masked_store(const Call& call) {
  for (int i = 0; i < call.types[0].lanes; ++i) {
    if (is_set(call, 2, i))
      call.state.store(call.state.moved(call[1], i * call.types[0].lane_bits() / 8),
                       call.lane(0, i));
  }
  return {};
}

Bits nothing(const Call& /*call*/) { return {}; }

Bits assumed(const Call& call) {
  call.state.require(call[0].as_unsigned(), Breach::undefined, "breaks an assumption of its own");
  return {};
}

// Only the optimizer knows, so the kernel must be right either way.
Bits either_truth(const Call& call) { return {call.state.graph.variable({0, 1}), 1}; }

}  // namespace

const Models& library_models() {
  static const Models models{
      {"sadd.sat", on_lanes(saturating_sum, false)},
      {"uadd.sat", on_lanes(saturating_sum, true)},
      {"ssub.sat", on_lanes(saturating_difference, false)},
      {"usub.sat", on_lanes(saturating_difference, true)},
      {"smax", on_lanes(greater, false)},
      {"umax", on_lanes(greater, true)},
      {"smin", on_lanes(lesser, false)},
      {"umin", on_lanes(lesser, true)},
      {"abs", magnitude},
      {"ctlz", leading_zeros},
      {"bswap", swapped_bytes},
      {"fshl", funnel_shift(true)},
      {"fshr", funnel_shift(false)},
      {"memcpy", copy_bytes},
      {"memmove", move_bytes},
      {"memset", set_bytes},
      {"masked.load", masked_load},
      {"masked.store", masked_store},
      {"lifetime.start", on_an_object(&State::begin_life)},
      {"lifetime.end", on_an_object(&State::end_life)},
      {"prefetch", nothing},
      {"stackrestore", restore_the_stack},
      {"stacksave", [](const Call& call) { return Bits(call.state.objects(), call.result.bits); }},
      {"expect", [](const Call& call) { return call[0]; }},
      {"assume", assumed},
      {"__ubsan_handle_shift_out_of_bounds_minimal", breach_of(Breach::shift)},
      {"__ubsan_handle_divrem_overflow_minimal", breach_of(Breach::division)},
      {"__ubsan_handle_invalid_builtin_minimal",
       breach_of(Breach::undefined, "gives a builtin a value for which it is undefined")},
      {"is.constant", either_truth}};
  return models;
}

}  // namespace assay::machine
