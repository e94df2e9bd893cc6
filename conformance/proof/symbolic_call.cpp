#include "conformance/proof/symbolic_call.h"

#include "conformance/kit/src/protocol.h"
#include "conformance/link/packing.h"
#include "conformance/link/request.h"

namespace assay {
namespace {

using machine::Object;
using Held = machine::Bits;

constexpr const char* kReadsAScale =
    "uses a tensor's own scale or zero point, where a proof needs it to take prepared parameters";
constexpr const char* kReadsTheActivation =
    "uses the attribute activation, where a proof needs it to take the prepared bounds";

Held zero_point_in(const std::optional<exact::Term>& term) {
  return term ? Held(*term, 32) : Held::withheld(kReadsAScale, 32);
}

const Tensor& result_in(const ShapeToProve& shape, std::size_t output) {
  return std::get<ExpectedOutputs>(shape.golden->expected)[output].tensor();
}

}  // namespace

SymbolicCall::SymbolicCall(machine::State& state, const layer::Unknowns& unknowns,
                           const ShapeToProve& shape, const Greeting& backend,
                           std::optional<std::size_t> overwritten)
    : state_(state), unknowns_(unknowns), shape_(shape), backend_(backend) {
  const Case& test = shape.golden->test;
  std::vector<Held> data;
  std::vector<Held> zero_points;
  for (std::size_t i = 0; i < test.inputs.size(); ++i) {
    data.push_back(test.input(i) ? place_input(i) : Held(0, state.pointer_bits));
    zero_points.push_back(zero_point_in(unknowns.zero_point_of_input(i)));
  }
  if (overwritten) state.object(data[*overwritten].as_pointer()->object).is_read_only = false;
  for (std::size_t i = 0; i < test.output_count(); ++i) {
    const Tensor& y = result_in(shape, i);
    const Object own{.name = i == 0 ? "the output" : text("output ", i),
                     .alignment = alignment_for(y.type()),
                     .must_be_set_first = true};
    outputs_.push_back(overwritten && i == 0 ? data[*overwritten]
                                             : state.allocate(own, std::ssize(y.bytes())));
    data.push_back(outputs_.back());
    zero_points.push_back(zero_point_in(unknowns.zero_point_of_output()));
  }
  std::vector<Held> request;
  for (const char byte : encode_request(*shape.golden, {shape.admission.entry, std::nullopt}, {}))
    request.emplace_back(byte, 8);
  arguments_ = {holding({"the request"}, request), Held(request.size(), state.pointer_bits),
                place_parameters(), holding({"the buffers"}, data),
                holding({"the zero points"}, zero_points)};
}

std::int64_t SymbolicCall::alignment_for(ElementType type) const {
  return static_cast<std::int64_t>(std::max(type.bytes(), backend_.alignment));
}

Held SymbolicCall::holding(Object object, const std::vector<Held>& items) {
  std::int64_t size = 0;
  for (const Held& item : items) size += item.width() / 8;
  const Held address = state_.allocate(std::move(object), size);
  std::int64_t offset = 0;
  for (const Held& item : items) {
    state_.store(state_.moved(address, offset), item);
    offset += item.width() / 8;
  }
  state_.object(address.as_pointer()->object).is_read_only = true;
  return address;
}

Held SymbolicCall::place_input(std::size_t input) {
  const Case& test = shape_.golden->test;
  const ElementType type = test.input(input)->type();
  const bool packs = is_packed(test, input);
  std::vector<Held> items;
  for (const exact::Term& element : unknowns_.inputs[input]) {
    const Held own(element, type.width());
    if (packs && !items.empty() && items.back().width() < 8) {
      items.back().append(own);
    } else {
      items.push_back(packs ? own : zero_extended(own, static_cast<int>(8 * type.bytes())));
    }
  }
  if (packs && !items.empty()) items.back() = zero_extended(items.back(), 8);
  return holding({.name = "the input " + test.op->input_name(input),
                  .alignment = alignment_for(type),
                  .slack = backend_.over_read},
                 items);
}

Held SymbolicCall::place_parameters() {
  if (!shape_.admission.prepared) return {0, state_.pointer_bits};
  std::vector<Held> numbers;
  for (const auto& [name, values] : *shape_.admission.prepared) {
    const std::span<const exact::Term> unknown = unknowns_.parameter(name);
    numbers.emplace_back(values.size(), 64);
    for (std::size_t i = 0; i < values.size(); ++i)
      numbers.emplace_back(unknown.empty() ? values[i] : unknown[i], 64);
  }
  return holding({"the parameters"}, numbers);
}

machine::Models SymbolicCall::hooks() const {
  const auto allocate = [this](const machine::Call& call) {
    Object own{"memory of the kit", std::max<std::int64_t>(call.number(1, "an alignment"), 1)};
    if (call.number(2) == ASSAY_ROLE_SCRATCH) {
      own.name = "the scratch";
      own.must_be_set_first = true;
    } else if (call.number(2) == ASSAY_ROLE_PARAMETER) {
      own.name = "an array of parameters";
      own.slack = backend_.over_read;
    }
    return call.state.allocate(own, call.number(0, "a size"));
  };
  const auto seal = [](const machine::Call& call) {
    call.state.object(call[0].as_pointer()->object).is_read_only = true;
    return Held();
  };
  const auto withhold = [](const machine::Call& call) {
    const char* why = call.number(2) != 0 ? kReadsTheActivation : kReadsAScale;
    call.state.fill(call[0], Held::withheld(why, 8), call.number(1));
    return Held();
  };
  return {{"assay_proof_allocate", allocate},
          {"assay_proof_seal", seal},
          {"assay_proof_withhold", withhold}};
}

Held SymbolicCall::element(std::size_t output, std::size_t lane) const {
  const std::size_t size = result_in(shape_, output).type().bytes();
  const std::vector<Held>& bytes = state_.object(outputs_[output].as_pointer()->object).bytes;
  Held own;
  for (std::size_t i = 0; i < size; ++i) own.append(bytes[lane * size + i]);
  return own;
}

}  // namespace assay
