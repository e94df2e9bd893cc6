#include "conformance/proof/scout.h"

#include <algorithm>

#include "conformance/kit/src/protocol.h"
#include "conformance/link/interrupt.h"
#include "conformance/link/request.h"

namespace assay {
namespace {

constexpr std::uint64_t kMostWorkScouted = 60'000'000;
constexpr std::size_t kShapesInABatch = 32;
// Each costs a restart, and the tests after the proof will meet it too.
constexpr int kMostBreakdowns = 8;

Route route_in(const Reply& reply) {
  if (reply.status == ASSAY_STATUS_EXCLUDED) return {.is_excluded = true};
  const Integers& bits = reply.trace;
  Route route;
  for (std::size_t step = 0; step < 64 * bits.size(); ++step) {
    if ((bits[step / 64] >> step % 64 & 1) != 0) route.steps.push_back(step);
  }
  return route;
}

// A proof takes both sides of a branch on data at any shape, so those must not tell shapes apart.
Golden with_zeros(const Golden& original) {
  const frame::Computation by(original.test);
  Golden golden = original;
  for (std::size_t i = 0; i < golden.test.inputs.size(); ++i) {
    std::optional<Tensor>& x = golden.test.inputs[i];
    if (x && layer::is_free_input(by, i)) std::ranges::fill(x->bytes(), 0);
  }
  return golden;
}

}  // namespace

std::vector<Route> routes_of(const std::vector<ShapeToProve>& smallest_first,
                             const ChannelFactory& open_scout, Seconds timeout) {
  BackendLives lives;
  Session session(open_scout, timeout, lives);
  std::atomic<int> timeouts = 1;
  std::vector<Route> routes(smallest_first.size());
  std::uint64_t work = 0;
  int breakdowns = 0;
  for (std::size_t next = 0;
       next < routes.size() && work < kMostWorkScouted && breakdowns < kMostBreakdowns;) {
    throw_if_interrupted();
    std::vector<std::size_t> sent;
    std::vector<Request> requests;
    for (; next < routes.size() && sent.size() < kShapesInABatch; ++next) {
      const ShapeToProve& shape = smallest_first[next];
      if (memory_needed(*shape.golden) > session.greeting().memory) continue;
      const Placement aligned = placements_for(shape.golden->test, session.greeting())[kAlignedRun];
      requests.push_back(
          {encode_request(with_zeros(*shape.golden), shape.admission, {aligned}), &timeouts});
      sent.push_back(next);
      work += shape.work;
    }
    const std::vector<Response> responses = session.exchange(requests);
    for (std::size_t i = 0; i < sent.size(); ++i) {
      const auto* reply = std::get_if<Reply>(&responses[i]);
      if (!reply || reply->ends_the_backend()) {
        ++breakdowns;
      } else {
        routes[sent[i]] = route_in(*reply);
      }
    }
  }
  return routes;
}

}  // namespace assay
