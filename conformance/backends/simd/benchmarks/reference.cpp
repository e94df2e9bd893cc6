// The reference's f32 subtraction, against MPFR made to behave as f32.
#include <mpfr.h>

#include <bit>

#include "conformance/backends/simd/benchmarks/contest.h"
#include "reference/random/random.h"
#include "reference/registry/descriptors.h"

namespace assay::simd {
namespace {

constexpr std::int64_t kLanes = 65536;

float lane_of(const Tensor& tensor, std::size_t lane) { return single_of(tensor.bits(lane)); }

Tensor by_mpfr(const Case& test) {
  mpfr_set_emin(-148);
  mpfr_set_emax(128);
  MPFR_DECL_INIT(a, 24);
  MPFR_DECL_INIT(b, 24);
  MPFR_DECL_INIT(difference, 24);
  Tensor y(kF32, {kLanes});
  for (std::size_t lane = 0; lane < kLanes; ++lane) {
    mpfr_set_flt(a, lane_of(*test.inputs[0], lane), MPFR_RNDN);
    mpfr_set_flt(b, lane_of(*test.inputs[1], lane), MPFR_RNDN);
    mpfr_subnormalize(difference, mpfr_sub(difference, a, b, MPFR_RNDN), MPFR_RNDN);
    y.set_bits(lane, std::bit_cast<std::uint32_t>(mpfr_get_flt(difference, MPFR_RNDN)));
  }
  return y;
}

Expectation by_reference(const Case& test) {
  return test.op->evaluate(test, kDefaultProfile, nullptr);
}

// The operands of a lane are random, but for the bits that they share.
Contest contest(const std::string& name, std::uint32_t shared_bits) {
  Random random(0, name);
  Case test(arith::subf::descriptor());
  test.inputs = {Tensor(kF32, {kLanes}), Tensor(kF32, {kLanes})};
  for (std::size_t lane = 0; lane < kLanes; ++lane) {
    const std::uint64_t a = random.next();
    test.inputs[0]->set_bits(lane, a);
    test.inputs[1]->set_bits(lane, a ^ (random.next() & ~shared_bits));
  }
  const ExpectedTensor expected = std::get<ExpectedOutputs>(by_reference(test)).at(0);
  const Tensor y = by_mpfr(test);
  for (std::size_t lane = 0; lane < kLanes; ++lane) {
    if (!expected.allows(lane, y.bits(lane))) stop_for_different_work(name);
  }
  return {"reference/f32/" + name, "MPFR", 1, kLanes, [=] { by_reference(test); },
          [=] { by_mpfr(test); }};
}

}  // namespace

std::vector<Contest> reference_contests() {
  return {contest("random-bits", 0), contest("close-exponents", 0x7e000000)};
}

}  // namespace assay::simd
