#include "reference/lane/enclosure.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <stdexcept>

#include "reference/numeric/float_format.h"

namespace assay::frame {
namespace {

float single_in(const Tensor& x, std::int64_t lane) {
  float value = 0;
  std::memcpy(&value, x.bytes().data() + lane * sizeof value, sizeof value);
  return value;
}

Bits code_of(double single) { return std::bit_cast<std::uint32_t>(static_cast<float>(single)); }

// The last rounding has been allowed for, so the ends move inward.
double least_single_from(double low) {
  const auto near = static_cast<float>(low);
  return near >= low ? near : std::nextafter(near, std::numeric_limits<float>::infinity());
}

bool is_computed_once(const Node& node) {
  return node.of[0] == kNoNode || node.operation == Operation::to_float ||
         node.operation == Operation::greatest;
}

}  // namespace

Encloser::Encloser(const Program& program, const Layout& layout)
    : program_(program),
      layout_(layout),
      spans_(program.nodes.size()),
      sums_(program.nodes.size()),
      folds_(program.nodes.size()) {
  const std::vector<bool> needed = program.needed_by({program.result, program.alternative});
  for (NodeId id = 0; id < program.size(); ++id) {
    const Node& node = program[id];
    if (!needed[id] || !node.type.is_float()) continue;
    if (node.scope != Scope::term) due_.push_back(id);
    if (node.operation == Operation::term || node.operation == Operation::element) {
      const std::size_t inputs = std::max(terms_.size(), node.source + 1);
      for (auto* list : {&lows_, &highs_}) list->resize(inputs);
      terms_.resize(inputs);
      const Enclosed* ends = layout.enclosure_of(node.source);
      lows_[node.source] = ends ? &ends->low : layout.operand(node.source);
      highs_[node.source] = ends ? &ends->high : layout.operand(node.source);
    }
    if (node.operation != Operation::sum) continue;
    const std::vector<bool> inside = program.needed_by({node.of[0]});
    for (NodeId step = 0; step < id; ++step) {
      if (inside[step] && program[step].scope == Scope::term) folds_[id].steps.push_back(step);
    }
  }
}

Span Encloser::read(std::size_t input, std::int64_t source) const {
  // An absent bias adds nothing, not even a sign to a zero.
  if (!lows_[input] || source == kOutside) return {0, 0, true};
  if (layout_.most_terms == 0 && !program_[program_.result].flushes)
    return Span::at(single_in(*lows_[input], source));
  return operand_span(single_in(*lows_[input], source), single_in(*highs_[input], source));
}

// A sum that is added to something is open to regrouping with it.
OpenSum Encloser::terms_of(NodeId id) const {
  const NodeId own = program_.behind(id);
  const Operation operation = program_[own].operation;
  if (operation == Operation::sum || operation == Operation::fadd) return sums_[own];
  OpenSum alone;
  alone.add(spans_[id]);
  return alone;
}

void Encloser::take_step(NodeId id) {
  const Node& node = program_[id];
  const auto operand = [&](std::size_t i) { return spans_[node.of[i]]; };
  switch (node.operation) {
    case Operation::step: spans_[id] = operand(0); break;
    case Operation::fmul: spans_[id] = product_of(operand(0), operand(1)); break;
    case Operation::fdiv: spans_[id] = quotient_of(operand(0), operand(1)); break;
    case Operation::fexp: spans_[id] = exponential_of(operand(0)); break;
    case Operation::library:
      spans_[id] = value_within(static_cast<Function>(node.source), operand(0));
      break;
    case Operation::fsqrt: spans_[id] = root_of(operand(0)); break;
    case Operation::fclamp:
      spans_[id] = clamped(operand(0), operand(1).low, operand(2).high);
      break;
    case Operation::fadd:
      sums_[id] = terms_of(node.of[0]);
      sums_[id].add(terms_of(node.of[1]));
      spans_[id] = sums_[id].total();
      break;
    case Operation::fsub: {
      OpenSum both;
      both.add(operand(0));
      both.add(negated(operand(1)));
      spans_[id] = both.total();
      break;
    }
    default: throw std::logic_error("no interval for an operation of an open program");
  }
}

void Encloser::add_up(NodeId id, std::size_t lane) {
  Fold& fold = folds_[id];
  if (std::exchange(fold.last_run, lane / layout_.run) == lane / layout_.run) return;
  std::size_t count = 0;
  for (const NodeId step : fold.steps) {
    const Node& node = program_[step];
    if (node.operation != Operation::term) continue;
    layout_.terms(node.source, lane, terms_[node.source]);
    count = terms_[node.source].size();
  }
  OpenSum all;
  for (std::size_t term = 0; term < count; ++term) {
    for (const NodeId step : fold.steps) {
      const Node& node = program_[step];
      if (node.operation == Operation::term) {
        spans_[step] = read(node.source, terms_[node.source][term]);
      } else {
        take_step(step);
      }
    }
    all.add(spans_[program_[id].of[0]]);
  }
  sums_[id] = all;
  spans_[id] = all.total();
}

Span Encloser::at(const Batch& batch, std::size_t i) {
  const std::size_t lane = batch.first + i;
  for (const NodeId id : due_) {
    const Node& node = program_[id];
    if (node.operation == Operation::element) {
      spans_[id] = read(node.source, layout_.source(node.source, lane));
    } else if (is_computed_once(node)) {
      const float value = single_of(static_cast<Bits>(batch.at(id, i)));
      spans_[id] = operand_span(value, value);
    } else if (node.operation == Operation::select) {
      // No op selects by a value that is open.
      spans_[id] = spans_[node.of[batch.at(node.of[0], i) != 0 ? 1 : 2]];
    } else if (node.operation == Operation::sum) {
      add_up(id, lane);
    } else {
      take_step(id);
    }
  }
  Span y = spans_[program_.result];
  if (program_.alternative != kNoNode) y = hull_of(y, spans_[program_.alternative]);
  if (!y.is_bounded()) return Span::unbounded();
  return {least_single_from(y.low), -least_single_from(-y.high), y.has_either_zero};
}

std::optional<Freedom> Encloser::freedom_at(const Batch& batch, std::size_t i) {
  const std::size_t lane = batch.first + i;
  const auto own = static_cast<Bits>(batch.at(program_.result, i));
  // Without a sum, no order is open that could avoid a NaN or an infinity.
  const bool has_sums = layout_.most_terms > 0;
  if (!has_sums && kSingle.is_nan(own)) return Freedom{lane, Freedom::Kind::any_nan};
  const Span y = at(batch, i);
  if (!y.is_bounded())
    return has_sums ? std::optional(Freedom{lane, Freedom::Kind::anything}) : std::nullopt;
  if (!y.is_a_point())
    return Freedom{lane, Freedom::Kind::within, {own, code_of(y.low), code_of(y.high)}};
  if (!y.has_either_zero) return std::nullopt;
  return Freedom{lane, Freedom::Kind::one_of, {own, own ^ kSingle.sign_mask()}};
}

}  // namespace assay::frame
