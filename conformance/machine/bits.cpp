#include "conformance/machine/bits.h"

#include <algorithm>
#include <bit>
#include <tuple>

namespace assay::machine {
namespace {

std::int64_t sign_extended(std::int64_t bits, int width) {
  return bits << (Bits::kWidestNumber - width) >> (Bits::kWidestNumber - width);
}

template <typename Owner>
Owner& owner_at(const void* owner) {
  return *static_cast<Owner*>(const_cast<void*>(owner));
}

// A mask or a wrap that keeps these bits changes none of them.
Term without_wrapping(Term x, int width) {
  while (x.kind() == exact::Kind::wrap || x.kind() == exact::Kind::bit_and) {
    const Term by = x.operand(1);
    const Value kept = x.kind() == exact::Kind::wrap
                           ? exact::power_of_two(static_cast<int>(by.number())) - 1
                           : by.number();
    if (!by.is_constant() || (~kept & (exact::power_of_two(width) - 1)) != 0) break;
    if (exact::width_of(x.operand(0).range()) > Bits::kWidestNumber) break;
    x = x.operand(0);
  }
  return x;
}

// The bits at which a constant changes between 0 and 1, unless it does so too often for a mask.
void add_edges_of_a_mask(const Bits& x, std::vector<int>& ends) {
  constexpr int kMostEdges = 4;
  if (!x.is_constant()) return;
  const auto bits = static_cast<std::uint64_t>(x.as_signed().number());
  const auto edges = bits ^ static_cast<std::uint64_t>(static_cast<std::int64_t>(bits) >> 1);
  for (int bit = 1; bit < x.width() && std::popcount(edges) <= kMostEdges; ++bit) {
    if ((edges >> (bit - 1) & 1) != 0) ends.push_back(bit);
  }
}

// Truths stay truths, and a mask of all zeros or all ones leaves nothing to compute.
std::optional<Bits> by_moving(exact::Kind kind, const Bits& a, const Bits& b) {
  if (a.is_constant() && b.is_constant())
    return Bits(make(kind, a.as_signed(), b.as_signed()), a.width());
  for (const auto& [mask, other] : {std::tie(a, b), std::tie(b, a)}) {
    if (!mask.is_constant()) continue;
    const Value value = mask.as_signed().number();
    if (value == (kind == exact::Kind::bit_and ? -1 : 0)) return other;
    if (kind != exact::Kind::bit_xor && (value == 0 || value == -1)) return mask;
  }
  if (a.width() > 1) return std::nullopt;
  const Term first = a.as_unsigned();
  return Bits(make(kind, first, b.as_unsigned()), 1);
}

}  // namespace

Bits::Run Bits::Run::slice(int from, int count) const {
  Run part = *this;
  part.width = static_cast<std::uint8_t>(count);
  if (kind == Kind::constant) part.number = sign_extended(number >> from, count);
  if (kind == Kind::term || kind == Kind::pointer) part.low = static_cast<std::uint8_t>(low + from);
  return part;
}

bool Bits::Run::absorb(const Run& next) {
  if (next.kind != kind || next.id != id || next.owner != owner ||
      width + next.width > kWidestNumber)
    return false;
  if (kind == Kind::constant) {
    number = next.number << width | static_cast<std::int64_t>(number & ((1ULL << width) - 1));
  } else if ((kind == Kind::term || kind == Kind::pointer) &&
             (next.low != low + width || next.number != number)) {
    return false;
  }
  width = static_cast<std::uint8_t>(width + next.width);
  return true;
}

Term Bits::Run::up_to_wrapping() const {
  switch (kind) {
    case Kind::constant: return number;
    case Kind::term:
      return without_wrapping(owner_at<exact::Graph>(owner).at(id), low + width) >> low;
    case Kind::unset: return owner_at<UnsetSource>(owner).any_value(width);
    case Kind::withheld: throw Unmodelled{static_cast<const char*>(owner)};
    case Kind::torn: throw Split{owner_at<exact::Graph>(owner).at(id)};
    case Kind::pointer: break;
  }
  throw Unmodelled{"computes with the bytes of a pointer"};
}

Bits::Bits(const Term& value, int width) {
  if (value.is_constant()) {
    Value rest = value.number();
    for (; width > 0; width -= kWidestNumber, rest >>= kWidestNumber) {
      const int count = std::min(width, kWidestNumber);
      push({.width = static_cast<std::uint8_t>(count),
            .number = sign_extended(static_cast<std::int64_t>(rest), count)});
    }
    return;
  }
  if (width > kWidestNumber) throw Unmodelled{"computes with more than 64 bits"};
  // What is not wrapped grows with each step, and a product of two must still fit a term.
  const Term kept = exact::width_of(value.range()) > kWidestNumber ? wrap(value, width) : value;
  if (kept.is_constant()) {
    *this = Bits(kept, width);
  } else {
    push({Run::Kind::term, 0, static_cast<std::uint8_t>(width), kept.id(), 0, kept.graph()});
  }
}

Bits::Bits(Pointer pointer, int width) {
  push({Run::Kind::pointer, 0, static_cast<std::uint8_t>(width), pointer.object,
        sign_extended(pointer.offset, width)});
}

Bits Bits::repeated(Run run, int width) {
  Bits all;
  for (; width > 0; width -= kWidestNumber) {
    run.width = static_cast<std::uint8_t>(std::min(width, kWidestNumber));
    all.push(run);
  }
  return all;
}

Bits Bits::unset(UnsetSource& source, int width) {
  return repeated({.kind = Run::Kind::unset, .owner = &source}, width);
}

Bits Bits::withheld(const char* what, int width) {
  return repeated({.kind = Run::Kind::withheld, .owner = what}, width);
}

void Bits::push(const Run& run) {
  if (width_ == 0) {
    first_ = run;
  } else if (!(more_.empty() ? first_ : more_.back()).absorb(run)) {
    more_.push_back(run);
  }
  width_ += run.width;
}

Bits& Bits::append(const Bits& high) {
  for (std::size_t i = 0; i < high.runs(); ++i) push(high.run(i));
  return *this;
}

Bits Bits::slice(int low, int width) const {
  Bits part;
  for (std::size_t i = 0; i < runs() && part.width_ < width; low -= run(i++).width) {
    const int from = std::max(low, 0);
    const int left = run(i).width - from;
    if (left > 0) part.push(run(i).slice(from, std::min(left, width - part.width_)));
  }
  return part;
}

Bits Bits::with(int low, const Bits& part) const {
  const int end = low + part.width();
  return slice(0, low).append(part).append(slice(end, width_ - end));
}

Term Bits::up_to_wrapping() const {
  if (more_.empty()) return first_.up_to_wrapping();
  if (width_ > kWidestNumber) throw Unmodelled{"computes with more than 64 bits"};
  Term sum = 0;
  for (int i = 0, low = 0; low < width_; low += run(i++).width) {
    Term part = run(i).up_to_wrapping();
    if (low + run(i).width < width_) {
      part = low_bits(part, run(i).width);
    } else if (low + exact::width_of(part.range()) > kWidestNumber) {
      part = wrap(part, run(i).width);
    }
    sum = sum + part * exact::power_of_two(low);
  }
  return sum;
}

Term Bits::as_signed() const {
  return is_constant() ? first_.number : wrap(up_to_wrapping(), width_);
}
Term Bits::as_unsigned() const { return low_bits(up_to_wrapping(), width_); }

std::optional<Pointer> Bits::as_pointer() const {
  if (!more_.empty() || first_.kind != Run::Kind::pointer || first_.low != 0) return std::nullopt;
  return Pointer{first_.id, first_.number};
}

bool Bits::has_unset_bits() const {
  return first_.kind == Run::Kind::unset ||
         std::ranges::count(more_, Run::Kind::unset, &Run::kind) > 0;
}

bool Bits::is_a_number() const {
  return width_ <= kWidestNumber && first_.is_a_number() &&
         std::ranges::all_of(more_, &Run::is_a_number);
}

std::vector<int> Bits::ends_of(const Bits& a, const Bits& b) {
  std::vector<int> ends;
  for (const Bits* one : {&a, &b}) {
    for (int i = 0, end = 0; end < one->width_; ++i) ends.push_back(end += one->run(i).width);
  }
  std::ranges::sort(ends);
  ends.erase(std::ranges::unique(ends).begin(), ends.end());
  return ends;
}

Bits select(const Term& truth, const Bits& if_true, const Bits& if_false) {
  if (truth.is_constant() || if_true == if_false) return truth.is(0) ? if_false : if_true;
  const std::vector<int> ends = Bits::ends_of(if_true, if_false);
  const bool are_cut_alike = ends.size() == if_true.runs() && ends.size() == if_false.runs();
  if (if_true.is_a_number() && if_false.is_a_number() && (ends.size() == 1 || !are_cut_alike)) {
    const auto number = if_true.width_ == 1 ? &Bits::as_unsigned : &Bits::as_signed;
    const std::array both{(if_true.*number)(), (if_false.*number)()};
    return {select(truth, both[0], both[1]), if_true.width_};
  }
  if (ends.size() == 1) {
    return Bits::repeated({.kind = Bits::Run::Kind::torn, .id = truth.id(), .owner = truth.graph()},
                          if_true.width_);
  }
  Bits whole;
  for (const int end : ends) {
    const int low = whole.width_;
    whole.append(select(truth, if_true.slice(low, end - low), if_false.slice(low, end - low)));
  }
  return whole;
}

Bits bitwise(exact::Kind kind, const Bits& a, const Bits& b) {
  if (!a.is_constant() || !b.is_constant()) {
    std::vector<int> ends = Bits::ends_of(a, b);
    add_edges_of_a_mask(a, ends);
    add_edges_of_a_mask(b, ends);
    std::ranges::sort(ends);
    Bits whole;
    for (const int end : ends) {
      const int low = whole.width_;
      if (end == low) continue;
      const std::optional<Bits> part =
          by_moving(kind, a.slice(low, end - low), b.slice(low, end - low));
      if (!part) break;
      whole.append(*part);
    }
    if (whole.width_ == a.width_) return whole;
  }
  const std::array both{a.as_signed(), b.as_signed()};
  return {make(kind, both[0], both[1]), a.width_};
}

}  // namespace assay::machine
