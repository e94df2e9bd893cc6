#include "reference/core/expectation.h"

#include <algorithm>
#include <utility>

#include "reference/core/error.h"
#include "reference/core/text.h"

namespace assay {

void ExpectedTensor::allow(Freedom freedom) {
  if (freedoms_.size() == kMaxFreeLanes) throw Error(kTooManyFreeLanes);
  Bits representative = 0;
  if (freedom.kind == Freedom::Kind::one_of || freedom.kind == Freedom::Kind::within)
    representative = freedom.choices.at(0);
  if (freedom.kind == Freedom::Kind::any_nan) {
    representative = tensor_.type().format().canonical_nan().value();
  }
  tensor_.set_bits(freedom.lane, representative);
  freedoms_.push_back(std::move(freedom));
}

const Freedom* ExpectedTensor::freedom_of(std::size_t lane) const {
  const auto found = std::ranges::lower_bound(freedoms_, lane, {}, &Freedom::lane);
  return found != freedoms_.end() && found->lane == lane ? &*found : nullptr;
}

std::size_t ExpectedTensor::bounded_lanes() const {
  return std::ranges::count(freedoms_, Freedom::Kind::within, &Freedom::kind);
}

bool ExpectedTensor::allows(std::size_t lane, Bits bits) const {
  if (bits == tensor_.bits(lane)) return true;
  const Freedom* freedom = freedom_of(lane);
  if (!freedom) return false;
  if (freedom->kind == Freedom::Kind::anything) return true;
  if (freedom->kind == Freedom::Kind::any_nan) {
    return bits <= tensor_.type().mask() && tensor_.type().format().is_nan(bits);
  }
  if (freedom->kind == Freedom::Kind::within)
    return tensor_.type().format().lies_within(bits, freedom->choices[1], freedom->choices[2]);
  return std::ranges::count(freedom->choices, bits) > 0;
}

std::string ExpectedTensor::describe_lane(std::size_t lane) const {
  const Freedom* freedom = freedom_of(lane);
  if (!freedom) return tensor_.describe_lane(lane);
  if (freedom->kind == Freedom::Kind::anything) return "anything";
  if (freedom->kind == Freedom::Kind::any_nan) return "any NaN";
  if (freedom->kind == Freedom::Kind::within) {
    return text("from ", tensor_.type().describe(freedom->choices[1]), " to ",
                tensor_.type().describe(freedom->choices[2]));
  }
  std::string choices;
  for (const Bits choice : freedom->choices) {
    choices += (choices.empty() ? "" : " or ") + tensor_.type().describe(choice);
  }
  return choices;
}

Expectation expect(ExpectedTensor only_output) {
  ExpectedOutputs outputs;
  outputs.push_back(std::move(only_output));
  return outputs;
}

}  // namespace assay
