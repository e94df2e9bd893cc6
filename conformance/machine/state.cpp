#include "conformance/machine/state.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "reference/core/text.h"

namespace assay::machine {
namespace {

constexpr std::int64_t kLargestObject = 1 << 22;
constexpr Value kMostValuesTried = 16;

const Bits& byte_past_its_life() {
  static const Bits byte = Bits::withheld("uses a variable after its block has ended", 8);
  return byte;
}

}  // namespace

State::State(exact::Graph& terms, int bits_of_a_pointer, std::span<const Term> assumed,
             Excused excused)
    : graph(terms), pointer_bits(bits_of_a_pointer), excused_(std::move(excused)) {
  for (const Term& truth : assumed) {
    known_[truth.id()] = 1;
    if (is_a_negation(truth)) known_[truth.operand(0).id()] = 0;
    if (truth.kind() == exact::Kind::equal && truth.operand(1).is_constant())
      known_[truth.operand(0).id()] = truth.operand(1).number();
  }
  known_.erase(exact::kNoId);
}

Bits State::allocate(Object object, std::int64_t size) {
  if (size < 0 || size > kLargestObject)
    throw Unmodelled{text("needs ", size, " bytes for ", object.name, ", and the limit is 4 MiB")};
  object.bytes.assign(size, Bits::unset(*this, 8));
  objects_.push_back(std::move(object));
  return {Pointer{static_cast<ObjectId>(objects_.size() - 1), 0}, pointer_bits};
}

void State::release(ObjectId id) {
  objects_[id].bytes = std::vector<Bits>();
  objects_[id].is_alive = false;
}

// Both go through the journal, since one arm of a branch may leave the block while the other stays.
void State::begin_life(ObjectId id) {
  for (std::int64_t i = 0; i < std::ssize(objects_[id].bytes); ++i)
    write({id, i}, Bits::unset(*this, 8));
}

void State::end_life(ObjectId id) {
  for (std::int64_t i = 0; i < std::ssize(objects_[id].bytes); ++i)
    write({id, i}, byte_past_its_life());
}

// A choice between two buffers is better split, or their elements would mix in every term.
Bits State::choose(const Term& truth, const Bits& if_true, const Bits& if_false) {
  const std::optional<Pointer> a = if_true.as_pointer();
  const std::optional<Pointer> b = if_false.as_pointer();
  if (truth.is_constant() || !a || !b || if_true == if_false ||
      !(objects_[a->object].is_a_local || objects_[b->object].is_a_local))
    return select(truth, if_true, if_false);
  return allocate({.is_a_local = true, .choice = Choice{truth, if_true, if_false}}, 0);
}

std::optional<Pointer> State::pointer_in(const Bits& address) const {
  const std::optional<Pointer> at = address.as_pointer();
  if (at && objects_[at->object].choice) throw Split{objects_[at->object].choice->truth};
  return at;
}

Term State::any_value(int width) {
  const Term value = graph.variable(exact::signed_range(width));
  unset_values[value.id()] = site;
  return value;
}

void State::require(const Term& truth, Breach breach, const std::string& detail) {
  if (truth.is(1) || is_excused(breach)) return;
  const Term holds = (!path) | settled(truth);
  // Where it is broken for certain, once is enough.
  if (holds.is(0)) excused_.emplace(breach, site);
  if (holds.is(0) || (!holds.is(1) && required_.insert(holds.id()).second))
    obligations.push_back({holds, breach, site, detail});
}

Term State::settled(const Term& truth) const {
  if (known_.empty() || truth.is_constant()) return truth;
  if (const auto found = known_.find(truth.id()); found != known_.end()) return found->second;
  return is_a_negation(truth) ? !settled(truth.operand(0)) : truth;
}

Value State::the_value_of(const Term& term, std::string_view role) {
  if (term.is_constant()) return term.number();
  exact::Replacements placed;
  for (const exact::Id id : graph.cone(term)) {
    const Term own = graph.remade(id, placed);
    placed[id] = known_.contains(id) ? known_.at(id) : settled(own);
  }
  const Term left = placed.at(term.id());
  if (left.is_constant()) return left.number();
  const std::vector<exact::Id> cone = graph.cone(left);
  for (const exact::Id id : std::views::reverse(cone)) {
    if (graph[id].kind == exact::Kind::select) throw Split{graph.at(graph[id].of[0])};
  }
  const auto [low, high] = left.range();
  if (high >= low + kMostValuesTried)
    throw Unmodelled{text("has ", role, " that depends on the data")};
  for (Value value = low; value < high; ++value) {
    const Term is_it = settled(equal(left, value));
    if (!is_it.is_constant()) throw Split{is_it};
    if (is_it.is(1)) return value;
  }
  return high;
}

Bits State::moved(const Bits& address, std::int64_t bytes) const {
  if (const std::optional<Pointer> at = address.as_pointer())
    return {Pointer{at->object, static_cast<std::int64_t>(Value{at->offset} + bytes)},
            pointer_bits};
  return {address.up_to_wrapping() + bytes, pointer_bits};
}

Term State::as_integer(const Bits& address) {
  const std::optional<Pointer> at = pointer_in(address);
  if (!at) return address.as_unsigned();
  Object& own = objects_[at->object];
  if (!own.address) {
    // No object lies at either end of memory.
    const Value last =
        (exact::power_of_two(std::min(pointer_bits, 62)) - Value{2} * kLargestObject) /
        own.alignment;
    Term& units = (*addresses)[{at->object, own.alignment}];
    if (units.is_constant()) units = graph.variable({kLargestObject / own.alignment, last});
    by_address_[units.id()] = at->object;
    own.address = units * own.alignment;
  }
  return *own.address + at->offset;
}

Bits State::as_address(const Bits& integer) {
  if (integer.as_pointer()) return integer;
  const Term number = integer.up_to_wrapping();
  if (number.is_constant()) return {number, pointer_bits};
  for (const exact::Id id : graph.cone(number)) {
    const auto found = by_address_.find(id);
    if (found == by_address_.end()) continue;
    const Term offset = number - *objects_[found->second].address;
    return {Pointer{found->second, static_cast<std::int64_t>(the_value_of(offset, "an address"))},
            pointer_bits};
  }
  throw Unmodelled{"makes a pointer from an integer"};
}

std::optional<Pointer> State::reach(const Bits& address, std::int64_t size, bool writes) {
  const char* const verb = writes ? "writes " : "reads ";
  const std::optional<Pointer> at = pointer_in(address);
  if (!at) {
    const Value number = the_value_of(address.as_signed(), "an address");
    if (number < -kLargestObject || number > kLargestObject)
      throw Unmodelled{"uses a fixed address"};
    require(0, Breach::bounds, text(verb, "through a null pointer"));
    return std::nullopt;
  }
  const Object& own = objects_[at->object];
  if (!own.is_defined) throw Unmodelled{text("uses ", own.name, ", which no source defines")};
  const std::int64_t end =
      std::ssize(own.bytes) + static_cast<std::int64_t>(writes ? 0 : own.slack);
  if (!own.is_alive) {
    require(0, Breach::bounds, text(verb, own.name, " after its function has returned"));
  } else if (at->offset < 0 || at->offset > end - size) {
    require(0, Breach::bounds,
            text(verb, size, size == 1 ? " byte" : " bytes", " at offset ", at->offset, " of ",
                 own.name, ", which has ", own.bytes.size()));
    // The bytes that are inside still count, so that the values can be proved.
    if (at->offset > -size && at->offset < end && !writes) return at;
  } else if (own.is_a_local && size > 0 && own.bytes[at->offset] == byte_past_its_life()) {
    require(0, Breach::bounds, text(verb, own.name, " after its block has ended"));
  } else if (writes && own.is_read_only) {
    require(0, Breach::read_only, text("writes to ", own.name));
  } else {
    return at;
  }
  return std::nullopt;
}

Bits State::read(Pointer at, std::int64_t size) {
  const std::vector<Bits>& bytes = objects_[at.object].bytes;
  Bits value;
  for (std::int64_t i = at.offset; i < at.offset + size; ++i)
    i >= 0 && i < std::ssize(bytes) ? value.append(bytes[i]) : value.append(Bits::unset(*this, 8));
  return value;
}

void State::write(Pointer at, const Bits& value) {
  const int size = value.width() / 8;
  if (!journals_.empty()) journals_.back().push_back({at, read(at, size)});
  Object& own = objects_[at.object];
  own.was_written = true;
  for (int i = 0; i < size; ++i) own.bytes[at.offset + i] = value.lane(i, 8);
}

void State::set(Pointer at, const Bits& value) {
  write(at, value);
  if (const auto marks = objects_[at.object].still_unset)
    write({*marks, at.offset}, {0, value.width()});
}

void State::note_unset_bytes(Pointer at, const Term& truth, const Bits& if_true,
                             const Bits& if_false) {
  Object& own = objects_[at.object];
  if (!own.must_be_set_first || !(if_true.has_unset_bits() || if_false.has_unset_bits())) return;
  if (!own.still_unset) {
    own.still_unset = objects();
    objects_.push_back({.bytes = std::vector(own.bytes.size(), Bits(0, 8))});
  }
  for (int i = 0; i < if_true.width() / 8; ++i) {
    const auto is_unset = [&](const Bits& arm) {
      return Term(arm.lane(i, 8).has_unset_bits() ? 1 : 0);
    };
    const Pointer mark{*own.still_unset, at.offset + i};
    const Term was_marked = !equal(read(mark, 1).as_unsigned(), 0);
    write(mark, {was_marked | select(truth, is_unset(if_true), is_unset(if_false)), 8});
  }
}

void State::require_to_be_set(Pointer at, std::int64_t size) {
  const Object& own = objects_[at.object];
  if (!own.must_be_set_first || at.offset < 0 || at.offset + size > std::ssize(own.bytes)) return;
  for (std::int64_t i = at.offset; i < at.offset + size; ++i) {
    Term is_set = own.bytes[i].has_unset_bits() ? 0 : 1;
    if (own.still_unset && is_set.is(1))
      is_set = equal(objects_[*own.still_unset].bytes[i].as_unsigned(), 0);
    if (!is_set.is(1))
      require(is_set, Breach::unset,
              text("reads offset ", i, " of ", own.name, " before it is set"));
  }
}

Bits State::load(const Bits& address, int bits) {
  if (const std::optional<Pointer> at = address.as_pointer(); at && objects_[at->object].choice) {
    const Choice choice = *objects_[at->object].choice;
    const auto load_if = [&](const Term& truth, const Bits& from) {
      const Term before = std::exchange(path, path & truth);
      Bits own = load(moved(from, at->offset), bits);
      path = before;
      return own;
    };
    const Bits if_true = load_if(choice.truth, choice.if_true);
    return choose(choice.truth, if_true, load_if(!choice.truth, choice.if_false));
  }
  const int size = (bits + 7) / 8;
  const std::optional<Pointer> at = reach(address, size, false);
  if (!at) return Bits::unset(*this, bits);
  require_to_be_set(*at, size);
  const Bits value = read(*at, size);
  return bits % 8 == 0 ? value : value.slice(0, bits);
}

void State::store(const Bits& address, const Bits& value) {
  const int size = (value.width() + 7) / 8;
  if (const std::optional<Pointer> at = reach(address, size, true))
    set(*at, value.width() % 8 == 0 ? value : zero_extended(value, 8 * size));
}

void State::copy(const Bits& to, const Bits& from, std::int64_t size) {
  if (size == 0) return;
  const std::optional<Pointer> source = reach(from, size, false);
  const std::optional<Pointer> target = reach(to, size, true);
  if (source) require_to_be_set(*source, size);
  if (!target) return;
  std::vector<Bits> bytes;
  for (std::int64_t i = 0; i < size; ++i)
    bytes.push_back(source ? read({source->object, source->offset + i}, 1) : Bits::unset(*this, 8));
  for (std::int64_t i = 0; i < size; ++i) set({target->object, target->offset + i}, bytes[i]);
}

void State::fill(const Bits& to, const Bits& byte, std::int64_t size) {
  const std::optional<Pointer> target = size == 0 ? std::nullopt : reach(to, size, true);
  for (std::int64_t i = 0; target && i < size; ++i) set({target->object, target->offset + i}, byte);
}

std::vector<State::Store> State::end_arm() {
  std::vector<Store> journal = std::move(journals_.back());
  journals_.pop_back();
  std::erase_if(journal, [&](const Store& one) { return !objects_[one.at.object].is_alive; });
  std::vector<Store> left;
  for (const auto& [at, old] : journal) left.push_back({at, read(at, old.width() / 8)});
  for (const auto& [at, old] : std::views::reverse(journal)) {
    for (int i = 0; i < old.width() / 8; ++i)
      objects_[at.object].bytes[at.offset + i] = old.lane(i, 8);
  }
  return left;
}

// Each store is merged whole, so that a word stays one term.
void State::join(const Term& truth, const std::vector<Store>& if_true,
                 const std::vector<Store>& if_false) {
  if (if_true.empty() && if_false.empty()) return;
  std::vector<Store> places = if_true;
  places.insert(places.end(), if_false.begin(), if_false.end());
  // The widest go last, and so stand.
  std::ranges::stable_sort(places, {}, [](const Store& one) { return one.bits.width(); });
  const auto after = [&](const std::vector<Store>& stores) {
    begin_arm();
    for (const auto& [at, bits] : stores) write(at, bits);
    std::vector<Bits> values;
    for (const auto& [at, bits] : places) values.push_back(read(at, bits.width() / 8));
    end_arm();
    return values;
  };
  const std::vector<Bits> then = after(if_true);
  const std::vector<Bits> otherwise = after(if_false);
  for (std::size_t i = 0; i < places.size(); ++i)
    write(places[i].at, select(truth, then[i], otherwise[i]));
  for (std::size_t i = 0; i < places.size(); ++i)
    note_unset_bytes(places[i].at, truth, then[i], otherwise[i]);
}

}  // namespace assay::machine
