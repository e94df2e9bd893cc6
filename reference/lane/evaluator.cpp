#include "reference/lane/evaluator.h"

#include <algorithm>
#include <memory>
#include <numeric>
#include <optional>
#include <utility>

#include "reference/core/error.h"
#include "reference/lane/columns.h"
#include "reference/lane/floats.h"
#include "reference/lane/intervals.h"
#include "reference/lane/ordinary_singles.h"

namespace assay::frame {
namespace {

constexpr std::size_t kUsualBatch = 256;
constexpr std::size_t kLongestPeriod = 4096;

bool is_shift(const Node& node) {
  return node.operation == Operation::shift_left || node.operation == Operation::shift_right ||
         node.operation == Operation::round_shift;
}

constexpr Interval kRoomy{1 - (Value{1} << 62), (Value{1} << 62) - 1};

// The operations that 64 bits may not be enough for. Intervals overestimate, so they mostly are.
// Nothing if it is not worth trying.
std::optional<std::vector<NodeId>> doubts_about_64_bits(const Program& program,
                                                        const std::vector<bool>& needed,
                                                        const std::vector<Interval>& intervals) {
  std::vector<NodeId> doubtful;
  for (NodeId id = 0; id < program.size(); ++id) {
    const Node& node = program[id];
    const bool shifts_far = is_shift(node) && intervals[node.of[1]].high > 62;
    if (!needed[id] || node.is_alias() || (kRoomy.contains(intervals[id]) && !shifts_far)) continue;
    if (node.operation < Operation::add || node.type.is_float() || node.scope == Scope::term)
      return std::nullopt;
    doubtful.push_back(id);
  }
  return doubtful;
}

// If the node is a term of that input plus a number, the number.
std::optional<std::int64_t> offset_of_term(const Program& program, NodeId id, std::size_t input,
                                           const std::vector<Interval>& intervals) {
  const auto is_term = [&](NodeId one) {
    const Node& node = program[program.behind(one)];
    return node.operation == Operation::term && node.source == input;
  };
  if (!range_of(kI16).contains(intervals[id])) return std::nullopt;
  if (is_term(id)) return 0;
  const Node& node = program[program.behind(id)];
  if (node.operation != Operation::add || !is_term(node.of[0])) return std::nullopt;
  const Interval offset = intervals[node.of[1]];
  if (offset.low != offset.high) return std::nullopt;
  return static_cast<std::int64_t>(offset.low);
}

Column quick_sums(const Program& program, const Node& fold, const Layout& layout,
                  const std::vector<Interval>& intervals) {
  const Node& each = program[program.behind(fold.of[0])];
  if (fold.operation != Operation::sum || each.operation != Operation::multiply) return {};
  const auto x_offset = offset_of_term(program, each.of[0], 0, intervals);
  const auto w_offset = offset_of_term(program, each.of[1], 1, intervals);
  return x_offset && w_offset ? layout.sums_of_products(*x_offset, *w_offset) : Column{};
}

// Takes some more terms into a fold of f32.
template <typename W>
W fold_singles(const Node& fold, std::optional<W> before, std::span<const W> values) {
  if (fold.operation == Operation::greatest) {
    const auto place = [](W single) { return single >> 31 != 0 ? -(single & INT32_MAX) : single; };
    return std::ranges::max(before.value_or(values[0]), std::ranges::max(values, {}, place), {},
                            place);
  }
  auto total = static_cast<std::int64_t>(before.value_or(0));
  for (const W value : values) {
    const auto term = static_cast<std::int64_t>(value);
    if (add_ordinary_singles(total, term)) continue;
    apply_to_floats({.operation = Operation::fadd, .flushes = fold.flushes}, kF32, {&total, 1},
                    &total, &term, nullptr);
  }
  return total;
}

template <typename W>
class Machine {
 public:
  Machine(const Program& program, const Layout& layout, std::vector<bool> needed,
          std::size_t most_lanes, std::vector<NodeId> doubtful = {})
      : program_(program),
        layout_(layout),
        needed_(std::move(needed)),
        doubtful_(std::move(doubtful)),
        column_(needed_.size()),
        term_pitch_(std::clamp<std::size_t>(layout.most_terms, 1, kUsualBatch)) {
    std::size_t period = 1;
    for (const Known& one : program.parameters) {
      if (period <= kLongestPeriod && one.values.size() > 1)
        period = std::lcm(period, one.values.size() * one.stride);
    }
    // A batch of whole periods has the same parameters as the one before.
    steady_ = period <= kLongestPeriod ? Scope::periodic : Scope::uniform;
    pitch_ =
        period <= kLongestPeriod ? std::max(period, kUsualBatch / period * period) : kUsualBatch;
    pitch_ = std::min(pitch_, most_lanes);
    cells_.reset(new W[pitch_ * needed_.size()]);
    sources_.resize(pitch_);
    due_.reserve(needed_.size());
    for (NodeId id = 0; id < program.size(); ++id) {
      column_[id] = program.behind(id);
      if (!needed_[id] || program[id].is_alias() || program[id].scope == Scope::term) continue;
      due_.push_back(id);
      if (program[id].is_fold()) folds_.push_back({id});
    }
  }

  std::size_t pitch() const { return pitch_; }

  void take_shortcuts(const std::vector<Interval>& intervals) {
    for (Fold& fold : folds_)
      fold.quick = quick_sums(program_, program_[fold.id], layout_, intervals);
  }

  // Nothing if a doubtful operation needs more than 64 bits.
  std::optional<Batch> run(std::size_t first, std::size_t size) {
    for (const NodeId id : due_) {
      const bool is_uniform = program_[id].scope == Scope::uniform;
      const std::span out(cells(id), is_uniform ? 1 : size);
      if (doubtful_.empty() || !std::ranges::binary_search(doubtful_, id)) {
        compute(id, first, out);
      } else if (!compute_widely(program_[id], out)) {
        return std::nullopt;
      }
      if (is_uniform) repeat(out[0], {out.data() + 1, size - 1});
    }
    if (first + size < layout_.lanes() && !std::exchange(has_run_, true))
      std::erase_if(due_, [&](NodeId id) { return is_steady(program_[id]); });
    Batch batch{first, size, column_, pitch_};
    if constexpr (std::is_same_v<W, Value>) {
      batch.wide = cells_.get();
    } else {
      batch.narrow = cells_.get();
    }
    return batch;
  }

  // Visits the values that the fold takes in at element i of the batch, some at a time.
  template <typename Visit>
  void for_each_term(NodeId fold, std::size_t first, std::size_t i, Visit visit) {
    const std::vector<NodeId>& steps = steps_inside(fold);
    const std::vector<std::size_t>& inputs = fold_at(fold).inputs;
    for (const std::size_t input : inputs) layout_.terms(input, first + i, terms_[input]);
    const std::size_t count = terms_[inputs[0]].size();
    for (std::size_t done = 0; done < count; done += term_pitch_) {
      const std::size_t size = std::min(term_pitch_, count - done);
      for (const NodeId id : steps) {
        const Node& node = program_[id];
        if (node.scope != Scope::term) {
          repeat(cells(id)[i], {term_cells(id), size});
        } else if (node.operation == Operation::position) {
          std::iota(term_cells(id), term_cells(id) + size, static_cast<W>(done));
        } else if (node.operation == Operation::term) {
          load(layout_.operand(node.source), std::span(terms_[node.source]).subspan(done, size),
               term_cells(id));
        } else {
          apply(program_, node, std::span(term_cells(id), size), term_cells(node.of[0]),
                term_cells(node.of[1]), term_cells(node.of[2]));
        }
      }
      visit(std::span<const W>(term_cells(program_[fold].of[0]), size));
    }
  }

 private:
  struct Fold {
    NodeId id;
    Column quick = {};  // if the layout has a quick way
    std::vector<NodeId> inside = {};
    std::vector<std::size_t> inputs = {};  // whose terms it reads
    std::size_t last_run = SIZE_MAX;
    W last_value = 0;
  };

  bool is_steady(const Node& node) const {
    if (node.operation != Operation::element) return node.scope <= steady_;
    const std::size_t period = layout_.period(node.source);
    return period != 0 && pitch_ % period == 0;
  }

  W* cells(NodeId id) { return id == kNoNode ? nullptr : &cells_[column_[id] * pitch_]; }
  W* term_cells(NodeId id) {
    return id == kNoNode ? nullptr : &term_cells_[column_[id] * term_pitch_];
  }

  Fold& fold_at(NodeId id) { return *std::ranges::find(folds_, id, &Fold::id); }

  // The nodes that change with the term, and those of their operands that change with the element.
  const std::vector<NodeId>& steps_inside(NodeId fold) {
    std::vector<NodeId>& steps = fold_at(fold).inside;
    if (!steps.empty()) return steps;
    if (!term_cells_) term_cells_.reset(new W[term_pitch_ * needed_.size()]);
    std::vector<bool> is_inside(needed_.size());
    is_inside[column_[program_[fold].of[0]]] = true;
    for (NodeId id = fold; id-- > 0;) {
      if (!is_inside[id]) continue;
      const Node& node = program_[id];
      if (node.scope == Scope::uniform && id != column_[program_[fold].of[0]]) {
        repeat(*cells(id), {term_cells(id), term_pitch_});
        continue;
      }
      steps.push_back(id);
      if (node.operation == Operation::term) {
        terms_.resize(std::max(terms_.size(), node.source + 1));
        fold_at(fold).inputs.push_back(node.source);
      }
      for (const NodeId operand : node.of) {
        if (operand != kNoNode && node.scope == Scope::term) is_inside[column_[operand]] = true;
      }
    }
    if (fold_at(fold).inputs.empty()) fold_at(fold).inputs = {0};
    std::ranges::reverse(steps);
    return steps;
  }

  W folded(NodeId id, std::size_t first, std::size_t i) {
    const Node& node = program_[id];
    std::optional<W> total;
    for_each_term(id, first, i, [&](std::span<const W> values) {
      if (node.type.is_float()) {
        total = fold_singles(node, total, values);
      } else if (node.operation == Operation::greatest) {
        total = std::max(total.value_or(values[0]), std::ranges::max(values));
      } else {
        total = std::accumulate(values.begin(), values.end(), total.value_or(0));
      }
    });
    return total.value_or(0);
  }

  void compute_fold(Fold& fold, std::size_t first, std::span<W> out) {
    if (fold.quick) {
      if constexpr (std::is_same_v<W, std::int64_t>) return fold.quick(first, out);
      fold.quick(first, {sources_.data(), out.size()});
      std::copy_n(sources_.begin(), out.size(), out.begin());
      return;
    }
    for (std::size_t i = 0; i < out.size(); ++i) {
      if (const std::size_t run = (first + i) / layout_.run; run != fold.last_run) {
        fold.last_run = run;
        fold.last_value = folded(fold.id, first, i);
      }
      out[i] = fold.last_value;
    }
  }

  bool compute_widely(const Node& node, std::span<W> out) {
    wide_cells_.resize(4 * pitch_);
    const auto column = [&](std::size_t k) { return &wide_cells_[k * pitch_]; };
    for (std::size_t k = 0; k < node.of.size() && node.of[k] != kNoNode; ++k)
      std::copy_n(cells(node.of[k]), out.size(), column(k));
    const std::span results(column(3), out.size());
    apply(program_, node, results, column(0), column(1), column(2));
    std::ranges::transform(results, out.begin(), [](Value one) { return static_cast<W>(one); });
    return std::ranges::all_of(results, [](Value one) { return kRoomy.contains({one, one}); });
  }

  void spread(const Node& parameter, std::size_t first, std::span<W> out) const {
    const Known& known = program_.parameters[parameter.source];
    std::size_t index = first / known.stride % known.values.size();
    for (std::size_t run = known.stride - first % known.stride; !out.empty(); run = known.stride) {
      run = std::min(run, out.size());
      std::fill_n(out.begin(), run,
                  static_cast<W>(wrapped(static_cast<Bits>(known.values[index]), parameter.type)));
      out = out.subspan(run);
      if (++index == known.values.size()) index = 0;
    }
  }

  void compute(NodeId id, std::size_t first, std::span<W> out) {
    const Node& node = program_[id];
    const std::span sources(sources_.data(), out.size());
    switch (node.operation) {
      case Operation::constant: out[0] = static_cast<W>(node.value); break;
      case Operation::parameter: spread(node, first, out); break;
      case Operation::element:
        layout_.locate(node.source, first, sources);
        load(layout_.operand(node.source), sources, out.data());
        break;
      case Operation::inside:
        layout_.locate(node.source, first, sources);
        std::ranges::transform(sources, out.begin(),
                               [](std::int64_t at) { return at != kOutside; });
        break;
      case Operation::count:
        for (std::size_t i = 0; i < out.size(); ++i) {
          layout_.terms(0, first + i, terms_[0]);
          out[i] = std::ssize(terms_[0]);
        }
        break;
      case Operation::sum:
      case Operation::greatest: compute_fold(fold_at(id), first, out); break;
      default: apply(program_, node, out, cells(node.of[0]), cells(node.of[1]), cells(node.of[2]));
    }
  }

  const Program& program_;
  const Layout& layout_;
  std::vector<bool> needed_;
  std::vector<NodeId> doubtful_;
  std::vector<NodeId> column_;
  std::size_t term_pitch_;
  std::size_t pitch_;
  bool has_run_ = false;
  Scope steady_;
  std::vector<NodeId> due_;  // what the next batch computes
  // NOLINTBEGIN(modernize-avoid-c-arrays): a vector would clear every cell first
  std::unique_ptr<W[]> cells_;
  std::unique_ptr<W[]> term_cells_;
  // NOLINTEND(modernize-avoid-c-arrays)
  std::vector<Value> wide_cells_;
  Integers sources_;
  std::vector<Integers> terms_ = std::vector<Integers>(1);
  std::vector<Fold> folds_;
};

// Returns the element at which it stopped.
template <typename W>
std::size_t visit_from(std::size_t first, std::size_t lanes, Machine<W> machine,
                       const std::vector<Interval>& intervals,
                       const std::function<void(const Batch&)>& visit) {
  machine.take_shortcuts(intervals);
  for (; first < lanes; first += machine.pitch()) {
    const std::optional<Batch> batch = machine.run(first, std::min(machine.pitch(), lanes - first));
    if (!batch) break;
    visit(*batch);
  }
  return first;
}

}  // namespace

void Batch::store(NodeId node, Tensor& y) const {
  if (narrow && y.type().width() == 8) {
    store_bytes({narrow + column[node] * pitch, size}, &y.bytes()[first]);
    return;
  }
  for (std::size_t i = 0; i < size; ++i) y.set_bits(first + i, static_cast<Bits>(at(node, i)));
}

void limit_work(const Layout& layout) {
  constexpr Bits kMostTerms = Bits{1} << 32;
  if (Bits{layout.lanes() / layout.run} * layout.most_terms > kMostTerms)
    throw Error(text("a result of shape ", layout.shape, " with ", layout.most_terms,
                     " terms an element is past the limit of 2^32 terms"));
}

void for_each_batch(const Program& program, const Layout& layout, const std::vector<NodeId>& wanted,
                    const std::function<void(const Batch&)>& visit) {
  const std::size_t lanes = layout.lanes();
  if (lanes == 0) return;
  limit_work(layout);
  const std::vector<bool> needed = program.needed_by(wanted);
  const std::vector<Interval> intervals = intervals_in(program, layout);
  std::size_t done = 0;
  if (const auto doubtful = doubts_about_64_bits(program, needed, intervals))
    done = visit_from<std::int64_t>(0, lanes, {program, layout, needed, lanes, *doubtful},
                                    intervals, visit);
  if (done < lanes)
    visit_from<Value>(done, lanes, {program, layout, needed, lanes}, intervals, visit);
}

Snapshot snapshot(const Program& program, const Layout& layout, std::size_t lane) {
  Machine<Value> machine(program, layout, std::vector(program.nodes.size(), true), 1);
  const Batch batch = machine.run(lane, 1).value();
  Snapshot all;
  all.values.resize(program.nodes.size());
  all.terms.resize(program.nodes.size());
  for (NodeId id = 0; id < program.size(); ++id) {
    if (program[id].scope != Scope::term) all.values[id] = batch.at(id, 0);
    if (!program[id].is_fold()) continue;
    machine.for_each_term(id, lane, 0, [&](std::span<const Value> values) {
      all.terms[id].insert(all.terms[id].end(), values.begin(), values.end());
    });
  }
  return all;
}

bool overflows(const Program& program, const Layout& layout) {
  const std::vector<bool> needed = program.needed_by({program.result});
  const std::vector<Interval> intervals = intervals_in(program, layout);
  std::vector<NodeId> doubtful;
  for (NodeId id = 0; id < program.size(); ++id) {
    const Node& node = program[id];
    if (needed[id] && node.operation == Operation::fits && node.scope != Scope::term &&
        !range_of(node.type).contains(intervals[id]))
      doubtful.push_back(id);
  }
  if (doubtful.empty()) return false;
  bool all_fit = true;
  for_each_batch(program, layout, doubtful, [&](const Batch& batch) {
    for (const NodeId id : doubtful) {
      const Interval room = range_of(program[id].type);
      for (std::size_t i = 0; all_fit && i < batch.size; ++i)
        all_fit = room.contains({batch.at(id, i), batch.at(id, i)});
    }
  });
  return !all_fit;
}

}  // namespace assay::frame
